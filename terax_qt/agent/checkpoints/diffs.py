"""What a list of steps did to each file, as text that can be compared."""

from collections.abc import Iterable
from typing import NamedTuple

from terax_qt.agent.checkpoints.steps import FILE, PROGRAM, FileStep
from terax_qt.services.files import decode, is_binary


class FileChange(NamedTuple):
    """One file's text before and after a list of steps."""

    path: str
    before: str | None  # None for no file
    after: str | None
    note: str = ""  # for what the text does not show


def net_changes(steps: Iterable[FileStep]) -> list[FileChange]:
    """Each path once, from its first version to its last."""
    merged: dict[str, FileStep] = {}
    for step in steps:
        earlier = merged.get(step.path)
        if earlier and earlier.kind == step.kind == "write":
            step = step._replace(before=earlier.before, before_mode=earlier.before_mode)
        if step.kind in ("write", "rename", "delete"):
            merged[step.path] = step
    return [_describe(step) for step in merged.values()]


def _describe(step: FileStep) -> FileChange:
    if step.kind == "rename":
        return FileChange(step.target, "", "", f"Renamed from {step.path}")
    if step.kind == "delete":
        return FileChange(step.path, "", None, f"Deleted, and kept at {step.target}")
    versions = (step.before, step.after)
    binary = any(is_binary(data) for data in versions if data)
    before, after = (None if it is None else "" if binary else decode(it).text for it in versions)
    modes = {(FILE, PROGRAM): "Made executable", (PROGRAM, FILE): "No longer executable"}
    note = "A binary file" if binary else modes.get((step.before_mode, step.after_mode), "")
    return FileChange(step.path, before, after, note)
