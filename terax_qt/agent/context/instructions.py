"""The instruction files that a user or a project keeps for agents."""

import re
from collections.abc import Iterator

from terax_qt.agent.workspace import Workspace
from terax_qt.core import paths
from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts import open_host
from terax_qt.hosts.base import Host, absolute
from terax_qt.services.files import read_text
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.execution.output import head_and_tail
from terax_qt.shell.safety.secret_paths import secret_reason

NAMES = ("TERAX.md", "AGENTS.md", "CLAUDE.md", "CLAUDE.local.md")
MAX_BYTES = 1 << 20
MAX_FILES = 30  # for one folder, with those that they import
_NESTED_CHARACTERS = 6000
_CODE = re.compile(r"^```.*?^```|`[^`\n]*`", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]*\w)")


def instructions(workspace: Workspace, folder: str, shown: set[str]) -> list[str]:
    """Read the user's instructions and those from the root to `folder`, as `shown` records."""
    local = open_host("local")
    own = _read_all(local, str(paths.config_dir()), None)
    return [
        *(f"# The user's own {local.paths.basename(path)}\n{text}" for path, text in own),
        *_of_project(workspace, workspace.root),
        *_nested(workspace, folder, shown),
    ]


def folder_instructions(workspace: Workspace, path: str, shown: set[str]) -> list[str]:
    """Read the instruction files between the root and `path` that are not yet in `shown`."""
    found = _nested(workspace, workspace.host.paths.dirname(path), shown)
    return [f"\n{head_and_tail(text, _NESTED_CHARACTERS)}" for text in found]


def _nested(workspace: Workspace, folder: str, shown: set[str]) -> list[str]:
    found: list[str] = []
    while workspace.holds(folder) and folder != workspace.root and folder not in shown:
        shown.add(folder)
        if workspace.host.paths.basename(folder) != ".claude":  # read with the folder above
            found[:0] = _of_project(workspace, folder)
        folder = workspace.host.paths.dirname(folder)
    return found


def _of_project(workspace: Workspace, folder: str) -> list[str]:
    return [
        f"# Project instructions from {workspace.show(path)}\n{text}"
        for path, text in _read_all(workspace.host, folder, workspace)
    ]


def _read_all(host: Host, folder: str, within: Workspace | None) -> list[tuple[str, str]]:
    """Each file's path and text, then those of the files that they import with `@path`."""
    waiting = [*_named_files(host, folder)]
    paths_by_text: dict[str, str] = {}
    for number, path in enumerate(waiting):
        # A repository could link to, or import, any file on the machine.
        allowed = within.locate(path).zone == "inside" if within else not secret_reason(path)
        if not allowed or number >= MAX_FILES:
            continue
        try:
            text = "\n".join(read_text(host, path, limit=MAX_BYTES).text.splitlines()).strip()
        except (TeraxError, OSError) as error:
            text = f"[It could not be read; tell the user. {describe(error)}]"
        paths_by_text.setdefault(redact(text), path)
        for name in _IMPORT.findall(_CODE.sub("", text))[:MAX_FILES]:
            imported = absolute(host, name, host.paths.dirname(path))
            if imported not in waiting and (info := host.stat(imported)) and info.kind == "file":
                waiting.append(imported)
    return [(path, text) for text, path in paths_by_text.items() if text]


def _named_files(host: Host, folder: str) -> Iterator[str]:
    try:
        entries = sorted(host.list_folder(folder))
    except OSError:
        return
    for wanted in NAMES:
        for info in entries:
            if info.kind == "file" and info.name.lower() == wanted.lower():
                yield host.paths.join(folder, info.name)
    if any(info.name == ".claude" and not info.is_link for info in entries):
        yield from _named_files(host, host.paths.join(folder, ".claude"))
