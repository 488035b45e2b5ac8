"""The open folders of one explorer: their entries, loaded on demand and kept up to date."""

import contextlib
import threading
import time
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.hosts.base import Host, Watch, is_inside
from terax_qt.services.search.listing import TreeEntry, list_entries
from terax_qt.ui.tasks import Tasks

# A folder that keeps changing is listed again only after this many times the last listing's time,
# waits included: the busier the machine, the longer the rest.
REST = 10
LONGEST_REST_SECONDS = 1.0
# Listings that run at once. More would only take the processor from the window.
LANES = 3
# All entries, those that are not hidden, the folders by path, and the seconds it took.
_Listing = tuple[list[TreeEntry], list[TreeEntry], dict[str, TreeEntry], float]


class Folders(QObject):
    """Loads and watches the folders that the tree shows."""

    changed = Signal()

    def __init__(self, parent: QObject, tasks: Tasks, host: Host, root: str) -> None:
        super().__init__(parent)
        self.host, self.root = host, root
        self.tasks = tasks
        self.show_hidden = True
        self._expanded: set[str] = set()
        self._open: dict[str, _Folder] = {}
        self._active = False
        self._announcement = QTimer(self, singleShot=True, interval=10)
        self._announcement.timeout.connect(self.changed)
        self.destroyed.connect(partial(_close_all, self._open))

    @property
    def settled(self) -> bool:
        return not any(folder.busy for folder in self._open.values())

    def problem(self, path: str) -> str:
        return self._open[path].problem if path in self._open else ""

    def is_expanded(self, path: str) -> bool:
        return path in self._expanded

    def set_root(self, host: Host, root: str) -> None:
        if (host, root) != (self.host, self.root):
            _close_all(self._open)
            if host is not self.host:
                self._expanded.clear()
            self.host, self.root = host, root
            self.sync()

    def set_active(self, active: bool) -> None:
        """Watch the folders only while the explorer is in sight."""
        self._active = active
        for folder in self._open.values():
            folder.reload() if active else folder.watcher.stop()
        self.sync()

    def set_expanded(self, path: str, expanded: bool) -> None:
        (self._expanded.add if expanded else self._expanded.discard)(path)
        self.sync()

    def expand_to(self, folder: str) -> None:
        while folder != self.root and is_inside(self.host.paths, folder, self.root):
            self._expanded.add(folder)
            folder = self.host.paths.dirname(folder)
        self.sync()

    def follow_move(self, old: str, new: str) -> None:
        moved = {path for path in self._expanded if is_inside(self.host.paths, path, old)}
        self._expanded = self._expanded - moved | {new + path[len(old) :] for path in moved}

    def collapse_all(self) -> None:
        self._expanded.clear()
        self.sync()

    def refresh(self, under: str | None = None, ignore_rules: bool = True) -> None:
        for path, folder in self._open.items():
            if is_inside(self.host.paths, path, under or self.root):
                folder.reload(ignore_rules)

    def refresh_now(self) -> None:
        """List every folder for a user who asked, with no rest and no wait for an older listing."""
        for folder in self._open.values():
            folder.interrupt()
        self.refresh()

    def rows(self, path: str | None = None) -> list[TreeEntry]:
        folder = self._open.get(path or self.root)
        if not folder:
            return []
        entries = folder.entries if self.show_hidden else folder.unhidden
        rows: list[TreeEntry] = []
        for number, entry in enumerate(entries):
            if not entry.is_folder:
                return rows + entries[number:]
            rows.append(entry)
            if entry.path in self._expanded:
                rows += self.rows(entry.path)
        return rows

    def sync(self) -> None:
        """Keep open exactly the expanded folders that can be reached from the root."""
        wanted = [TreeEntry(self.root, "", is_folder=True)]
        for entry in wanted:
            if folder := self._open.get(entry.path):
                folder.update(entry)
                wanted += map(
                    folder.subfolders.__getitem__, folder.subfolders.keys() & self._expanded
                )
            elif self._active:
                self._open[entry.path] = _Folder(self, entry)
        for path in self._open.keys() - {entry.path for entry in wanted}:
            self._open.pop(path).close()
        if not self._announcement.isActive():
            self._announcement.start()


class _Watcher:
    """Watches the open folders.

    Started on a worker and stopped on the GUI thread, in either order.
    """

    def __init__(self) -> None:
        self.wanted = False
        self._lock = threading.Lock()
        self._watch: Watch | None = None

    @property
    def running(self) -> bool:
        return self._watch is not None

    def adopt(self, watch: Watch) -> None:
        with self._lock:
            self._watch = watch
        if not self.wanted:
            self.stop()

    def stop(self) -> None:
        with self._lock:
            self.wanted, watch, self._watch = False, self._watch, None
        if watch:
            watch.close()


class _Folder:
    def __init__(self, folders: Folders, entry: TreeEntry) -> None:
        self.entries: list[TreeEntry] = []
        self.unhidden: list[TreeEntry] = []
        self.subfolders: dict[str, TreeEntry] = {}
        self.problem = ""
        self.busy = False
        self.watcher = _Watcher()
        self._folders, self._entry, self._path = folders, entry, entry.path
        self._stale = self._rules_changed = self._closed = self._resting = False
        self._task: Cancel | None = None
        self.reload()

    def close(self) -> None:
        self._closed = True
        self.watcher.stop()
        self.interrupt()

    def interrupt(self) -> None:
        """Give up the listing that runs, or the rest after it."""
        if self._task:
            self._task.cancel()
        self.busy = self._resting = False

    def update(self, entry: TreeEntry) -> None:
        was, self._entry = self._entry, entry
        if was.ignored != entry.ignored:
            self.reload()

    def reload(self, ignore_rules: bool = True) -> None:
        self._stale = self.watcher.wanted = True
        self._rules_changed |= ignore_rules
        if self._resting:
            self.busy = True
        elif not self.busy:
            self._start()

    def _start(self) -> None:
        self._resting = False
        self.busy = self._stale and not self._closed
        if self.busy:
            folders, known = self._folders, [] if self._rules_changed else self.entries
            self._stale = self._rules_changed = False
            work = partial(self._list, folders.host, folders.root, known)
            lane = (folders, folders.host.name, hash(self._path) % LANES)
            self._task = folders.tasks.run(
                work, self._listed, self._failed, owner=folders, lane=lane
            )

    def _list(self, host: Host, root: str, known: list[TreeEntry], cancel: Cancel) -> _Listing:
        started = time.monotonic()
        if not self.watcher.running:
            with contextlib.suppress(OSError):  # the listing names the cause
                self.watcher.adopt(host.watch(self._path, self._on_change))
        entries = list_entries(host, root, self._entry, cancel, known)
        unhidden = [entry for entry in entries if entry.name[0] != "."]
        subfolders = {entry.path: entry for entry in entries if entry.is_folder}
        return entries, unhidden, subfolders, time.monotonic() - started

    def _listed(self, result: _Listing) -> None:
        self.entries, self.unhidden, self.subfolders, seconds = result
        self.problem = ""
        self._finish(min(seconds * REST, LONGEST_REST_SECONDS))

    def _failed(self, error: Exception) -> None:
        self.entries, self.unhidden, self.subfolders = [], [], {}
        self.problem = describe(error)
        self._finish(0)

    def _finish(self, rest: float) -> None:
        self.busy, self._resting = self._stale, True
        QTimer.singleShot(round(rest * 1000), self._folders, partial(self._end_rest, self._task))
        self._folders.sync()

    def _end_rest(self, listing: Cancel | None) -> None:
        if listing is self._task:
            self._start()

    def _on_change(self, paths: set[str]) -> None:
        folders = self._folders
        rules = folders.host.paths.join(self._path, ".gitignore") in paths
        folders.tasks.post(partial(self._changed, rules), folders)

    def _changed(self, rules: bool) -> None:
        if self.watcher.wanted and rules:
            self._folders.refresh(self._path)
        elif self.watcher.wanted:
            self.reload(ignore_rules=False)


def _close_all(folders: dict[str, _Folder]) -> None:
    while folders:
        folders.popitem()[1].close()
