"""Learns the values in a folder's secret files, so that `redact` masks them. It blocks."""

import contextlib
import threading
import time
import weakref
from collections.abc import Iterable

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import FileInfo, Host, is_inside
from terax_qt.hosts.run import TimedOut, run
from terax_qt.services.files.project import project_folders
from terax_qt.services.project_environment import take_new_variables
from terax_qt.services.secrets.variables import learn_variables
from terax_qt.shell.safety.secret_paths import SECRET_NAME_GLOBS, holds_values
from terax_qt.shell.secrets.contents import MAX_BYTES, learn_contents
from terax_qt.shell.secrets.history import HistoryScanner
from terax_qt.shell.secrets.walk import PRUNED, entries, walk

_SEARCH_SECONDS = 5
_SHALLOW_DEPTH = 3
# A search is repeated after this many times its own duration, or on request if it is quick.
_REST_FACTOR, _MIN_REST_SECONDS, _QUICK_SECONDS = 30, 5.0, 1.0
_MAX_NEIGHBOURS = 200

_lock = threading.Lock()
_scanners: weakref.WeakKeyDictionary[Host, dict[str, "_FolderScanner"]] = (
    weakref.WeakKeyDictionary()
)


def learn_secrets(host: Host, folder: str, search: bool = True) -> None:
    """Learn the host's variables, and the secret files in `folder`, beside it and in its history.

    Files that were found before are read again if they have changed. Without `search`, new files
    in subfolders are looked for only every few seconds.
    """
    _learn_from_terminals()
    with _lock:
        scanner = _scanners.setdefault(host, {}).setdefault(folder, _FolderScanner(folder))
    scanner.update(host, search)


def learn_around(host: Host, folder: str, search: bool = True) -> None:
    """Like `learn_secrets`, for the project that `folder` is in, where no workspace is known."""
    root = project_folders(host, host.paths.join(folder, "file"))[-1]
    if is_inside(host.paths, host.home, root):  # no project, and too large to search
        learn_variables(host.environment())
        learn_folder(host, folder)
    else:
        learn_secrets(host, root, search)


def learn_files(host: Host, paths: Iterable[str]) -> None:
    """Learn the values in those of `paths` that are secret files."""
    for path in filter(holds_values, paths):
        with contextlib.suppress(OSError, ValueError):
            _learn_file(host, path, host.stat(path))


def learn_folder(host: Host, folder: str) -> None:
    """Learn the secret files that lie directly in `folder`."""
    _learn_from_terminals()
    learn_files(host, entries(host, folder))


def _learn_from_terminals() -> None:
    with _lock:
        for variables in take_new_variables():
            learn_variables(variables)


def _learn_file(host: Host, path: str, info: FileInfo | None) -> None:
    if info and info.kind == "file" and info.size:
        learn_contents(host.read_bytes(path, MAX_BYTES), host.paths.basename(path))


class _FolderScanner:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._history = HistoryScanner(folder)
        self._files: set[str] = set()
        self._read: dict[str, FileInfo] = {}
        self._search_took = 0.0
        self._search_due = 0.0

    def update(self, host: Host, search: bool) -> None:
        with self._lock:
            started = time.monotonic()
            search = started >= self._search_due or (search and self._search_took < _QUICK_SECONDS)
            if search:
                learn_variables(host.environment())
                self._files = set(filter(holds_values, self._search(host)))
                self._search_took = time.monotonic() - started
                rest = max(_REST_FACTOR * self._search_took, _MIN_REST_SECONDS)
                self._search_due = time.monotonic() + rest
            top = entries(host, self._folder)
            for path in self._files.union(filter(holds_values, top)):
                with contextlib.suppress(OSError):
                    info = top.get(path) or host.stat(path)
                    if info and info != self._read.get(path):
                        _learn_file(host, path, info)
                        self._read[path] = info
            self._history.update(host, search)

    def _search(self, host: Host) -> list[str]:
        parent = host.paths.dirname(self._folder)
        try:
            inside = _find(host, self._folder)
        except TimedOut:
            inside = _find(host, self._folder, _SHALLOW_DEPTH)
        # Scripts often read the `.env` of the project next door.
        beside = [path for path in _find(host, parent, 2) if ".env" in host.paths.basename(path)]
        return [*inside, *sorted(beside)[:_MAX_NEIGHBOURS]]


def _find(host: Host, folder: str, depth: int = 0) -> list[str]:
    """Paths under `folder` whose names may be secret. Raises `TimedOut` only without `depth`."""
    if host.system == "windows":
        return walk(host, folder, depth or _SHALLOW_DEPTH)
    wanted = [word for glob in SECRET_NAME_GLOBS for word in ("-o", "-iname", glob)][1:]
    limit = ["-maxdepth", str(depth)] if depth else []
    tests = [*PRUNED, "-o", "(", *wanted, ")", "-print0"]
    try:
        argv = ["find", "-H", folder, *limit, *tests]
        found = run(host, argv, folder, env={"LC_ALL": "C"}, timeout=_SEARCH_SECONDS)
    except TimedOut:
        if depth:
            return []
        raise
    except (TeraxError, OSError):  # a container may have no `find`
        return walk(host, folder, depth or _SHALLOW_DEPTH)
    return found.stdout.decode(errors="surrogateescape").split("\0")[:-1]
