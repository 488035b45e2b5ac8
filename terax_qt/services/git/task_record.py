"""Marks a worktree as an agent's task, and says where it came from. Starts no process."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass

from terax_qt.hosts.base import Host, is_inside

FILE = "terax-task.json"


@dataclass(frozen=True)
class TaskRecord:
    """What is kept about a task, in its worktree's git folder."""

    root: str  # of the worktree
    origin: str  # the checkout that it was started from, and lands in
    branch: str
    base: str  # the branch that was checked out there, or a commit
    title: str = ""
    sources: tuple[str, ...] = ()  # Python's folders to import from
    virtualenv: str = ""  # stands for the one that was active when the task was started

    def variables(self, host: Host, current: Mapping[str, str | None]) -> dict[str, str]:
        """The changes that make a shell use the task's own source and virtualenv."""
        changes, active = import_first(host, self.sources, current), current.get("VIRTUAL_ENV")
        if not self.virtualenv or (active and not is_inside(host.paths, active, self.origin)):
            return changes
        folder, joint = ("Scripts", ";") if host.system == "windows" else ("bin", ":")
        path = filter(None, [host.paths.join(self.virtualenv, folder), current.get("PATH")])
        return changes | {"VIRTUAL_ENV": self.virtualenv, "PATH": joint.join(path)}


def import_first(
    host: Host, folders: tuple[str, ...], current: Mapping[str, str | None]
) -> dict[str, str]:
    """Put folders ahead of an editable install, which would import another checkout's files."""
    known = (current.get("PYTHONPATH") or "").split(
        joint := ";" if host.system == "windows" else ":"
    )
    wanted = dict.fromkeys(filter(None, (*folders, *known)))
    return {"PYTHONPATH": joint.join(wanted)} if folders else {}


def write_task(host: Host, task: TaskRecord) -> None:
    import msgspec

    host.write_bytes(host.paths.join(_git_folder(host, task.root), FILE), msgspec.json.encode(task))


def task_at(host: Host, folder: str) -> TaskRecord | None:
    """Return the task whose worktree holds `folder`. Blocks."""
    paths = host.paths
    with contextlib.suppress(OSError, ValueError):
        while not (marker := host.stat(paths.join(folder, ".git"))):
            if folder == (folder := paths.dirname(folder)):
                return None
        if marker.kind == "file":
            import msgspec  # only here, since every terminal's start comes this way

            own = _git_folder(host, folder)
            task = msgspec.json.decode(host.read_bytes(paths.join(own, FILE)), type=TaskRecord)
            # A folder from elsewhere must not be able to name any project as its origin.
            if _shared(host, own) == _shared(host, _git_folder(host, task.origin)):
                return task if host.resolve(folder) == task.root else None
    return None


def _git_folder(host: Host, root: str) -> str:
    path = host.paths.join(root, ".git")
    if (info := host.stat(path)) and info.kind == "file":
        pointer = host.read_bytes(path).decode(errors="surrogateescape")
        path = host.paths.join(root, pointer.removeprefix("gitdir:").strip())
    return host.resolve(path)


def _shared(host: Host, git_folder: str) -> str:
    above = host.paths.dirname(git_folder)
    return host.paths.dirname(above) if host.paths.basename(above) == "worktrees" else git_folder
