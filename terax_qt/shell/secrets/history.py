"""Learns the values in every version of a secret file that git has: commits, stashes and index."""

import contextlib
import io
import posixpath
import re
import threading

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import FileInfo, Host
from terax_qt.services.git.runner import GitRunner
from terax_qt.shell.safety.secret_paths import SECRET_NAME_GLOBS, holds_values
from terax_qt.shell.secrets.contents import MAX_BYTES, learn_contents

# How long a caller waits for a scan. That of a long history goes on in the background.
WAIT_SECONDS = 10.0
_MAX_SECONDS = 600
_BATCH = 200
_PATHSPECS = [f":(top,glob,icase)**/{glob}" for glob in SECRET_NAME_GLOBS]
_LOG = ("log", "--stdin", "--full-history", "--format=", "--raw", "-z", "--no-abbrev", "--root")
_LOG_OPTIONS = ("--no-renames", "--no-relative", "--no-color", "--diff-merges=first-parent")
_CHANGED = re.compile(r":\d+ 100\d+ \w+ (\w+) \w\0([^\0]+)\0")
_STAGED = re.compile(r"100\d+ (\w+) \d\t([^\0]+)\0")


class HistoryScanner:
    """Finds secret values in git's history, reading each commit once. For one thread at a time."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._git_folders: set[str] = set()
        self._state: list[FileInfo] = []
        self._tips: set[str] = set()
        self._blobs: set[str] = set()
        self._worker: threading.Thread | None = None

    def update(self, host: Host, find_repository: bool) -> None:
        if self._worker and self._worker.is_alive():
            return
        git = GitRunner(host, self._folder, env={"GIT_LITERAL_PATHSPECS": None})
        try:
            if find_repository and not self._git_folders:
                names = _text(git.read("rev-parse", "--git-dir", "--git-common-dir")).splitlines()
                self._git_folders = {host.paths.join(self._folder, name) for name in names}
            # Whatever brings new objects rewrites the index, FETCH_HEAD or a file beside them.
            state = sorted(info for each in self._git_folders for info in host.list_folder(each))
        except (TeraxError, OSError):
            self._git_folders = set()
            return
        if state != self._state:
            self._state = state
            self._worker = threading.Thread(
                target=self._scan, args=(git,), name="secrets in git", daemon=True
            )
            self._worker.start()
            self._worker.join(WAIT_SECONDS)

    def _scan(self, git: GitRunner) -> None:
        with contextlib.suppress(TeraxError, OSError):
            staged = git.read("ls-files", "--stage", "-z", "--full-name", "--", *_PATHSPECS)
            self._learn(git, _STAGED.findall(_text(staged)))
        with contextlib.suppress(TeraxError, OSError):
            tips = set(_text(git.read("rev-list", "--no-walk", "--all", "--reflog")).split())
            if new := tips - self._tips:
                wanted = "\n".join([*new, *(f"^{old}" for old in self._tips & tips), ""]).encode()
                arguments = (*_LOG, *_LOG_OPTIONS, "--", *_PATHSPECS)
                changes = git.read(*arguments, stdin=wanted, timeout=_MAX_SECONDS)
                self._learn(git, _CHANGED.findall(_text(changes)))
            self._tips = tips

    def _learn(self, git: GitRunner, versions: list[tuple[str, str]]) -> None:
        paths = {id: path for id, path in versions if id not in self._blobs and holds_values(path)}
        if not paths:
            return
        sizes = git.read("cat-file", "--batch-check", stdin="\n".join([*paths, ""]).encode())
        found = re.findall(r"(\w+) blob (\d+)", _text(sizes))
        ids = [id for id, size in found if int(size) <= MAX_BYTES]
        for start in range(0, len(ids), _BATCH):
            batch = ids[start : start + _BATCH]
            asked = "\n".join([*batch, ""]).encode()
            output = io.BytesIO(git.read("cat-file", "--batch", stdin=asked))
            for id in batch:
                size = int(output.readline().split()[2])
                learn_contents(output.read(size + 1)[:-1], posixpath.basename(paths[id]))
        self._blobs.update(paths)


def _text(output: bytes) -> str:
    return output.decode(errors="replace")
