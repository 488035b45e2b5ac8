"""Sorts a project's files into those that a copy holds, links to, or goes without."""

import contextlib
import posixpath
from typing import NamedTuple

from terax_qt.agent.workspace import Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import FileInfo, Host
from terax_qt.services.search.files import list_files
from terax_qt.shell.safety.secret_paths import secret_reason
from terax_qt.shell.worktrees.placing import locate

MAX_FILES = 200_000
MAX_BYTES = 4 << 30
_MAX_IGNORED_BYTES = 10 << 20
# Tools make these again, and must be able to write to them.
_CACHES = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache")
_OUTPUTS = (
    "target",
    "build",
    "dist",
    "out",
    "coverage",
    "tmp",
    ".next",
    ".cache",
    ".gradle",
    ".tox",
)
_INSTALLED = ("node_modules", ".venv")


class Inventory(NamedTuple):
    """A project's files, grouped by how a working copy treats them."""

    own: dict[str, FileInfo]  # the project itself
    ignored: list[str]  # small ignored files, such as generated code: copied, never brought back
    linked: list[str]  # installed packages, large ignored files and secrets


def take_inventory(workspace: Workspace, cancel: Cancel) -> Inventory:
    host = workspace.host
    listed = [name for batch in list_files(host, workspace.root, cancel) for name in batch]
    names = {name for name in listed if not _is_generated(name)}
    if len(names) > MAX_FILES:
        raise TeraxError(f"A team copies the project, which may have at most {MAX_FILES:,} files")
    folders = {""}
    for name in names:
        while (name := posixpath.dirname(name)) not in folders:
            folders.add(name)
    found = Inventory({}, [], [])
    for folder in sorted(folders):
        cancel.check()
        for info in _entries(host, locate(host, workspace.root, folder)):
            name = posixpath.join(folder, info.name)
            if name in folders or info.name in (".git", *_CACHES):
                continue
            if secret_reason(locate(host, workspace.root, name)):
                found.linked.append(name)
            elif name in names:
                found.own[name] = info
            elif info.kind == "file" and info.size <= _MAX_IGNORED_BYTES:
                found.ignored.append(name)
            elif info.kind != "other" and info.name not in _OUTPUTS:
                found.linked.append(name)
    if sum(info.size for info in found.own.values() if not info.is_link) > MAX_BYTES:
        raise TeraxError(
            f"A team copies the project, which may be at most {MAX_BYTES >> 30} GB. "
            "List large data in .gitignore; it is then linked instead"
        )
    return found


def _is_generated(name: str) -> bool:
    """Whether the path is build output, even where no ignore file says so."""
    return not {*_CACHES, *_INSTALLED}.isdisjoint(name.split("/"))


def _entries(host: Host, folder: str) -> list[FileInfo]:
    with contextlib.suppress(FileNotFoundError):
        return host.list_folder(folder)
    return []
