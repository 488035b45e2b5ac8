"""Finds the files under a folder that an agent may not read, or may not change unasked."""

import contextlib
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

from terax_qt.core import paths
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host, is_inside
from terax_qt.hosts.run import TimedOut, run
from terax_qt.services.files.bin import data_folder
from terax_qt.shell.safety.secret_paths import secret_globs, secret_reason
from terax_qt.shell.secrets.walk import PRUNED, walk

# Other programs run what these hold, outside any sandbox.
GUARDED_NAMES = (".git", ".envrc", ".mcp.json")
_SECONDS = 5
_SHALLOW = ("-maxdepth", "3")
# Around the workspace, hidden folders and these hold toolchains and caches, not projects.
_NOT_ENTERED_AROUND = (".*", "node_modules", "site-packages", "Library", "pkg", "target")
MAX_AROUND = 400  # each costs every command a mount
_REST_FACTOR = 50  # a search is repeated after this many times its own duration
_KINDS = 'for it; do [ -d "$it" ] && printf d || { [ -e "$it" ] && printf f; } || printf n; done'


class Survey(NamedTuple):
    """The secret and guarded files under a folder."""

    secret: tuple[str, ...]
    guarded: tuple[str, ...]


def app_folders(host: Host) -> list[str]:
    """Our settings, database, logs and keeper's socket, or what we keep on another host."""
    if host.local_path(host.home) != host.home:
        return [data_folder(host)]
    folders: list[object] = [
        paths.config_dir(),
        paths.data_dir(),
        paths.cache_dir(),
        paths.log_dir(),
    ]
    if sys.platform != "win32":
        from terax_qt.hosts.keeper import unix

        with contextlib.suppress(TeraxError, OSError):  # then no keeper listens there
            folders.append(unix.folder())
    return sorted({host.resolve(str(folder)) for folder in folders})


def existing(host: Host, candidates: Sequence[str]) -> dict[str, bool]:
    """Those of the paths that exist, each with whether it is a folder. One trip to a far host."""
    if not candidates:
        return {}
    argv = ["sh", "-c", _KINDS, "sh", *candidates]
    kinds = run(host, argv, "/", timeout=_SECONDS * 4).stdout.decode()
    return {path: kind == "d" for path, kind in zip(candidates, kinds, strict=True) if kind != "n"}


class Surveyor:
    """Finds secret and guarded files.

    Remembers its verdict on each path, so that a second look costs only the listing.
    """

    def __init__(self, host: Host) -> None:
        self._host = host
        self._plain: set[str] = set()
        self._around: dict[str, tuple[float, list[str]]] = {}  # each with when it is due again

    def survey(self, folder: str) -> Survey:
        secret, guarded = [], []
        for path in sorted(set(self._list(folder)) - self._plain):
            if self._host.paths.basename(path).lower() in GUARDED_NAMES:
                guarded.append(path)
            elif secret_reason(path):
                secret.append(path)
            else:
                self._plain.add(path)
        return Survey(tuple(secret), tuple(guarded))

    def secrets_around(self, root: str) -> list[str]:
        """The secret files in the folders beside `root` and in the home folder, nearest first."""
        host = self._host
        home, parent = host.resolve(host.home), host.paths.dirname(root)
        found = [*self._search(parent, 4), *self._search(home, 6)]
        outside = (path for path in found if not is_inside(host.paths, path, root))
        return list(dict.fromkeys(outside))[:MAX_AROUND]

    def _search(self, folder: str, depth: int) -> list[str]:
        due, found = self._around.get(folder, (0.0, []))
        if (started := time.monotonic()) < due:
            return found
        skipped = [word for name in _NOT_ENTERED_AROUND for word in ("-o", "-name", name)][1:]
        names = (glob for glob in secret_globs() if "/" not in glob)
        wanted = [word for name in names for word in ("-o", "-iname", name)][1:]
        tests = ["-type", "f", "(", *wanted, ")", "-print0", "-o", "(", *skipped, ")", "-prune"]
        for limit in (depth, 3, 2):
            with contextlib.suppress(TimedOut):
                argv = ["find", folder, "-xdev", "-mindepth", "1", "-maxdepth", str(limit), *tests]
                listed = run(self._host, argv, "/", env={"LC_ALL": "C"}, timeout=_SECONDS).stdout
                paths = filter(secret_reason, listed.decode(errors="surrogateescape").split("\0"))
                found = sorted(paths, key=lambda path: (path.count("/"), path))
                break
        now = time.monotonic()
        self._around[folder] = now + (now - started) * _REST_FACTOR, found
        return found

    def _list(self, folder: str) -> list[str]:
        if self._host.system == "windows":
            return walk(self._host, folder, int(_SHALLOW[1]))
        tests = ["-print0", *PRUNED]
        try:
            found = run(self._host, ["find", folder, *tests], folder, timeout=_SECONDS)
        except TimedOut:
            found = run(self._host, ["find", folder, *_SHALLOW, *tests], folder, timeout=_SECONDS)
        return found.stdout.decode(errors="surrogateescape").split("\0")[1:-1]
