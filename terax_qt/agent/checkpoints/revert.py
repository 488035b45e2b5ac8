"""Takes a checkpoint's steps back. Steps that touch the same paths go back together or not at all.

What it does is recorded as a new checkpoint, so reverting that one is a redo.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from terax_qt.agent.checkpoints.disk import Conflict, Disk, Version
from terax_qt.agent.checkpoints.steps import FILE, LINK, FileStep, Journal, State, new_checkpoint
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.diff.merge import Overlap, merge
from terax_qt.services.files.bin import new_place_in_bin
from terax_qt.services.files.project import folders_above
from terax_qt.services.git.names import printable

_FOLDER_KINDS = ("folder", "remove_folder")


class Reverted(NamedTuple):
    """Which paths an undo restored, and which it left alone."""

    restored: tuple[str, ...]
    kept: tuple[str, ...]  # left alone, because they have changed since
    copies: tuple[tuple[str, str], ...]  # for those: where an earlier version of each now lies
    declined: tuple[str, ...]  # left alone, because the user said that the change was theirs


class Reverter:
    """Undoes the steps of one checkpoint."""

    def __init__(self, host: Host, journal: Journal, state: State) -> None:
        """`state` is the state of the checkpoint that the revert itself records."""
        self._host, self._journal, self._state = host, journal, state
        self._checkpoint = new_checkpoint()
        self._made: list[tuple[int, FileStep]] = []  # for the group in hand
        self._disk = Disk(host, self._recording)

    def revert(self, steps: Sequence[FileStep], left_alone: Sequence[FileStep] = ()) -> Reverted:
        """Undo the steps, but for the paths of those that the user wants `left_alone`."""
        declined = {step.path for step in left_alone}
        groups, folders = _group(self._host, steps)
        restored: set[str] = set()
        kept: set[str] = set()
        copies: list[tuple[str, str]] = []
        for group in reversed(groups):
            paths = {step.path for step in group if step.kind not in _FOLDER_KINDS}
            if paths & declined:
                declined |= paths
            elif self._revert_group(group):
                restored |= paths
            else:
                kept |= paths
                copies += self._keep_earlier_versions(group)
        for step in reversed(folders):
            self._revert_group([step])
            if not groups:
                is_gone = self._host.stat(step.path) is None
                (restored if is_gone == (step.kind == "folder") else kept).add(step.path)
        named = tuple((printable(path), printable(copy)) for path, copy in copies)
        return Reverted(_listed(restored), _listed(kept), named, _listed(declined))

    def _revert_group(self, group: Sequence[FileStep]) -> bool:
        self._made = []
        try:
            for step in reversed(group):
                _revert(self._disk, step)
        except (TeraxError, OSError):
            unrecorded = Disk(self._host, lambda _: contextlib.nullcontext())
            for id, step in reversed(self._made):
                _revert(unrecorded, step)
                self._journal.forget([id])
            return False
        return True

    def _keep_earlier_versions(self, group: Sequence[FileStep]) -> Iterator[tuple[str, str]]:
        """Each version that a step replaced, unless an earlier step of the group had made it."""
        host, made = self._host, set()
        for step in group:
            if step.kind == "delete" and host.stat(step.target):
                yield step.path, step.target
            elif step.kind == "write":
                if step.before is not None and step.before not in made:
                    host.make_folder(folder := new_place_in_bin(host))
                    copy = host.paths.join(folder, host.paths.basename(step.path))
                    host.write_bytes(copy, step.before)
                    yield step.path, copy
                made |= {step.before, step.after}

    @contextlib.contextmanager
    def _recording(self, step: FileStep) -> Iterator[None]:
        [id] = self._journal.add(self._checkpoint, [step], self._state)
        try:
            yield
        except (OSError, TeraxError):
            self._journal.forget([id])
            raise
        self._made.append((id, step))


def _listed(paths: set[str]) -> tuple[str, ...]:
    return tuple(sorted(map(printable, paths)))


def _revert(disk: Disk, step: FileStep) -> None:
    match step.kind:
        case "folder":
            disk.remove_empty_folder(step.path)
        case "remove_folder":
            disk.make_folder(step.path)
        case "rename":
            disk.rename(step.target, step.path)
        case "delete":
            disk.restore(step.path, step.target)
        case "restore":
            disk.delete(step.path, step.target)
        case "write":
            now = disk.read(step.path)
            if (wanted := _without(step, now)) != now:
                disk.replace(step.path, now, wanted)


def _without(step: FileStep, now: Version) -> Version:
    """The file as it is now, less that step. Changes made since to other lines are kept."""
    before, after = Version(step.before, step.before_mode), Version(step.after, step.after_mode)
    if LINK in (before.mode, after.mode, now.mode):
        if now not in (before, after):
            raise Conflict(step.path)
        return before
    try:
        data = merge(after.data, before.data, now.data)
    except Overlap:
        raise Conflict(step.path) from None
    if data is None:
        return Version(None)
    return Version(data, (before.mode if now.mode == after.mode else 0) or now.mode or FILE)


def _group(host: Host, steps: Sequence[FileStep]) -> tuple[list[list[FileStep]], list[FileStep]]:
    """Join the steps whose paths are the same, lie in one another, or are two ends of a rename.

    A folder that was only made to hold files belongs to no group, and comes back second.
    """
    links = [(step.path, step.target) for step in steps if step.kind == "rename"]
    parents = {step.path: step.path for step in steps if step.kind not in _FOLDER_KINDS}
    parents |= {target: target for _, target in links}
    links += [(path, up) for path in parents for up in folders_above(host, path) if up in parents]

    def leader(path: str) -> str:
        while parents[path] != path:
            parents[path] = parents[parents[path]]
            path = parents[path]
        return path

    for first, second in links:
        parents[leader(first)] = leader(second)
    groups: dict[str, list[FileStep]] = {}
    folders = []
    for step in steps:
        known = (path for path in (step.path, *folders_above(host, step.path)) if path in parents)
        if path := next(known, None):
            groups.setdefault(leader(path), []).append(step)
        else:
            folders.append(step)
    return list(groups.values()), folders
