"""A folder as git sees it, whether or not it is in a repository.

A folder that no repository covers becomes the work tree of an empty one that ships with the app.
Git's own walk and ignore rules then apply to it, and nothing is written.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import EnvChanges, Host
from terax_qt.services.git.names import fields
from terax_qt.services.git.runner import GitRunner


class GitView:
    """Runs git over a folder to learn which files are ignored."""

    def __init__(self, host: Host, folder: str, cancel: Cancel) -> None:
        self._host = host
        self._folder = folder
        self._cancel = cancel
        self._empty = host.bundled("empty-repository")
        locale = "en_US.UTF-8" if host.system == "darwin" else "C.UTF-8"
        self._env: EnvChanges = {"GIT_LITERAL_PATHSPECS": None, "LC_ALL": locale}
        self._git = GitRunner(host, folder, env=self._env)
        self.in_repository = self._is_covered()
        if not self.in_repository:
            self._env = {**self._env, "GIT_DIR": self._empty, "GIT_WORK_TREE": folder}
            self._git = GitRunner(host, folder, env=self._env)

    def output(
        self, arguments: Sequence[str], config: Mapping[str, str]
    ) -> Generator[bytes, None, None]:
        git = GitRunner(self._host, self._folder, env=self._env, config=config)
        return git.stream(*arguments, ok=(0, 1), cancel=self._cancel)

    def unignored(self) -> Generator[list[str], None, None]:
        """List the files that are not ignored.

        With no index every file is untracked, so git lists just what is on disk.
        """
        no_index = self._host.paths.join(self._empty, "index")
        git = GitRunner(self._host, self._folder, env={**self._env, "GIT_INDEX_FILE": no_index})
        listing = git.stream("ls-files", "-z", "-o", "--exclude-standard", cancel=self._cancel)
        rest = b""
        with closing(listing):
            for chunk in listing:
                whole, end, rest = (rest + chunk).rpartition(b"\0")
                yield fields(whole + end)

    @contextmanager
    def meanwhile(self, *arguments: str) -> Iterator[Future[bytes]]:
        """The output of a command that runs beside the body, and ends with it."""
        cancel = Cancel()
        with ThreadPoolExecutor(1) as pool, self._cancel.interrupting(cancel.cancel):
            try:
                yield pool.submit(self._git.read, *arguments, cancel=cancel)
            finally:
                cancel.cancel()

    def _is_covered(self) -> bool:
        """Whether a repository covers the folder.

        False in an ignored folder too: whoever opens one wants to see what it holds.
        """
        inside, _, prefix = self._read(
            "rev-parse", "--is-inside-work-tree", "--show-prefix", ok=(0, 128)
        ).partition(b"\n")
        if inside != b"true":
            return False
        return not (prefix.strip() and self._read("check-ignore", "--no-index", ".", ok=(0, 1)))

    def _read(self, *arguments: str, ok: Sequence[int]) -> bytes:
        return self._git.read(*arguments, ok=ok, cancel=self._cancel)
