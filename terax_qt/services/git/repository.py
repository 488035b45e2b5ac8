"""One worktree of a repository: where it is, and the runner for it."""

from collections.abc import Callable

from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.git.names import decode
from terax_qt.services.git.runner import GitRunner, top_level


class Repository:
    """One worktree of a git repository.

    Names of files are as git has them: relative to `root`, with `/`.
    """

    def __init__(self, host: Host, folder: str, is_trusted: Callable[[str], bool]) -> None:
        self.host = host
        self.root = top_level(host, folder)
        self.git = GitRunner(host, self.root, is_trusted(self.root))
        found = self.line("rev-parse", "--git-dir", "--git-common-dir").split("\n")
        # A linked worktree has its own index and HEAD, and shares the refs.
        self.git_dir, self.common_dir = (self.path(name) for name in found)

    def path(self, name: str) -> str:
        return self.host.paths.normpath(self.host.paths.join(self.root, name))

    def name(self, path: str) -> str | None:
        """Return git's name for a path, or None outside the worktree. Never blocks."""
        paths = self.host.paths
        if not is_inside(paths, path, self.root):
            return None
        return paths.relpath(path, self.root).replace(paths.sep, "/")

    def line(self, *arguments: str, ok: tuple[int, ...] = (0,)) -> str:
        return decode(self.git.read(*arguments, ok=ok)).removesuffix("\n")

    def config(self, key: str) -> str:
        return self.line("config", "--get", key, ok=(0, 1))

    def state_file(self, *parts: str) -> str | None:
        """The text of a file in the git folder, such as MERGE_MSG."""
        try:
            return decode(self.host.read_bytes(self.host.paths.join(self.git_dir, *parts))).strip()
        except OSError:
            return None
