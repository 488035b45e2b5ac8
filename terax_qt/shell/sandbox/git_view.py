"""Keeps git truthful in a sandbox that hides tracked files, such as a project's `.npmrc`.

Git would find a hidden file modified and then fail to read it. So the sandbox gets a copy of the
index that vouches for the unchanged ones, and an empty file in place of each changed one.
"""

import posixpath
from collections.abc import Sequence

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.hosts.run import run
from terax_qt.services.git.names import decode, encode
from terax_qt.services.git.runner import GitRunner
from terax_qt.shell.sandbox.profiles import Mount

_QUIET = {"core.hooksPath": "/dev/null", "core.splitIndex": "false", "core.fsmonitor": "false"}


class IndexOverlay:
    """Keeps hidden files from showing as changed in the sandbox.

    One thread at a time may call it.
    """

    def __init__(self, host: Host, root: str) -> None:
        self._host, self._root = host, root
        self._index = ""
        self._state: object = None
        self._mounts: list[Mount] = []
        self._copies: list[str] = []

    def mounts(self, hidden: Sequence[str], private_folder: str) -> list[Mount]:
        """What to mount over the `hidden` files and the index."""
        if not hidden:
            return []
        host = self._host
        try:
            self._index = self._index or self._find_index()
            state = private_folder, [(path, host.stat(path)) for path in (self._index, *hidden)]
            if state != self._state:
                self._mounts, self._state = self._prepare(hidden, private_folder), state
        except (TeraxError, OSError):  # no repository, or no index yet
            return []
        return self._mounts

    def _find_index(self) -> str:
        found = GitRunner(self._host, self._root).read("rev-parse", "--git-path", "index")
        return self._host.resolve(posixpath.join(self._root, decode(found).removesuffix("\n")))

    def _prepare(self, hidden: Sequence[str], folder: str) -> list[Mount]:
        host, git = self._host, GitRunner(self._host, self._root)
        names = [posixpath.relpath(path, self._root) for path in hidden]
        if not (tracked := _names(git.read("ls-files", "-z", "--", *names))):
            return []
        # Unlike --name-only, this compares the contents.
        counts = git.read("diff", "--numstat", "-z", "--no-renames", "--relative", "--", *tracked)
        changed = {line.split("\t", 2)[2] for line in _names(counts)}
        self._copies.append(copy := f"{folder}/index-{len(self._copies)}")
        if len(self._copies) > 2:  # a command may be starting with the one before
            host.remove(self._copies[-3])
        # With its date, by which git knows the files that may have changed in the same second.
        run(host, ["cp", "-p", self._index, copy], "/")
        host.write_bytes(empty := f"{folder}/empty", b"")
        unchanged = b"".join(encode(name) + b"\0" for name in tracked - changed)
        writer = GitRunner(host, self._root, env={"GIT_INDEX_FILE": copy}, config=_QUIET)
        writer.read("update-index", "--assume-unchanged", "-z", "--stdin", stdin=unchanged)
        covers = [Mount(f"{self._root}/{name}", "hidden_file", empty) for name in sorted(changed)]
        return [Mount(self._index, "read_only", copy), *covers]


def _names(listing: bytes) -> set[str]:
    return set(decode(listing).split("\0")[:-1])
