"""The folder that a chat works in, and where any other path stands in relation to it."""

from typing import Literal, NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host, is_inside, shorten
from terax_qt.services.git.task_record import task_at
from terax_qt.shell.safety.secret_paths import secret_reason
from terax_qt.shell.sandbox.survey import GUARDED_NAMES, app_folders

# `borrowed`: in the user's workspace, seen from a team's copy of it.
Zone = Literal["inside", "outside", "guarded", "secret", "borrowed"]
MAX_PATH = 4096


class Place(NamedTuple):
    """A resolved path, and whether it is inside the workspace, outside it or secret."""

    path: str  # with links followed: what would really be read or written
    zone: Zone
    reason: str = ""


def find_root(host: Host, cwd: str, opened: str | None = None) -> str:
    """The opened folder, else the top of the git worktree, else `cwd`."""
    start = host.resolve(opened or cwd)
    info = host.stat(start)
    if not info or info.kind != "folder":
        raise TeraxError(f"There is no folder {opened or cwd}")
    folder, home = start, host.resolve(host.home)
    # A repository of dotfiles in the home folder is not the project of all that lies below it.
    while not opened and folder not in (home, host.paths.dirname(folder)):
        if host.stat(host.paths.join(folder, ".git")):
            return folder
        folder = host.paths.dirname(folder)
    return start


class Workspace:
    """Resolves paths against a chat's folder and classifies them."""

    def __init__(self, host: Host, root: str, origin: str = "") -> None:
        """With `origin`, `root` is a copy of that folder."""
        self.host = host
        self.origin = origin
        self.root = find_root(host, root, opened=root)
        self.holds_home = is_inside(host.paths, host.resolve(host.home), self.root)
        self.task = None if origin else task_at(host, self.root)
        # The checkout that this one's dependencies link to.
        self.lender = origin or (self.task.origin if self.task else "")
        self._app_folders = app_folders(host)

    def locate(self, path: str, follow: bool = True) -> Place:
        """Resolve and classify a path.

        Without `follow`, a link is taken as itself, as renaming or deleting it does.
        """
        host, paths = self.host, self.host.paths
        if "\0" in path or len(path) > MAX_PATH:
            raise TeraxError(
                f"A path cannot contain a NUL character or be longer than {MAX_PATH} characters"
            )
        if path == "~" or path.startswith(("~/", "~" + paths.sep)):
            path = host.home + path[1:]
        written = paths.join(self.root, path)
        named = paths.normpath(written)
        if follow:
            real = host.resolve(written)
        else:
            real = paths.join(host.resolve(paths.dirname(named)), paths.basename(named))
        for candidate in (real, named):
            if reason := secret_reason(candidate):
                return Place(real, "secret", f"{self.show(candidate)} is {reason}")
        for candidate in (real, named):
            if reason := self._guard_reason(candidate):
                return Place(real, "guarded", reason)
        if self.lender and is_inside(paths, real, self.lender):
            return Place(real, "borrowed", f"{self.show(named)} is not part of this task's copy")
        if not self.holds(real):
            return Place(real, "outside", f"{self.show(real)} is outside the workspace")
        return Place(real, "inside")

    def holds(self, path: str) -> bool:
        return is_inside(self.host.paths, path, self.root)

    def show(self, path: str) -> str:
        if self.holds(path):
            return self.host.paths.relpath(path, self.root)
        return shorten(self.host, path)

    def is_open(self, path: str) -> bool:
        """Whether a search may show what it found at `path`. It touches no disk."""
        return not (secret_reason(path) or self._guard_reason(path))

    def _guard_reason(self, path: str) -> str | None:
        if any(is_inside(self.host.paths, path, folder) for folder in self._app_folders):
            return f"{self.show(path)} belongs to Terax Qt itself"
        below = path[len(self.root) :] if self.holds(path) else path
        for part in below.split(self.host.paths.sep):
            if part.lower().rstrip(". ") in GUARDED_NAMES:
                return f"{part} can make other programs run commands"
        return None
