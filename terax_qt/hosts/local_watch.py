"""Folder watching on this machine. Its threads exist only while something is watched.

All watches share one observer, and watches of one folder share one `WatchedFolder`. A batch that
holds the watched folder itself means that anything in it may have changed.
"""

import errno
import logging
import os
import sys
import threading
import time
from collections.abc import Callable

from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from terax_qt.hosts import watched_folder
from terax_qt.hosts.outer_watches import OuterWatches
from terax_qt.hosts.watched_folder import CHANGES, WatchedFolder

BATCH_SECONDS = 0.1
# watchdog spends a thread on each; further folders are polled.
MAX_SYSTEM_WATCHES = 200
HOLDS_FOLDERS = sys.platform == "win32"

log = logging.getLogger(__name__)
_lock = threading.Lock()
_hub: "_Hub | None" = None


class LocalWatch:
    """Reports changes in local folders."""

    def __init__(
        self, folder: str, on_change: Callable[[set[str]], object], recursive: bool
    ) -> None:
        global _hub
        if not os.path.isdir(folder):
            raise FileNotFoundError(errno.ENOENT, "No such folder", folder)
        self._folder = folder
        self._on_change = on_change
        real_path = os.path.realpath(folder)
        with _lock:
            self._hub = _hub = _hub or _Hub()
            self.source = self._hub.folder(real_path, recursive)
            self._hub.watches.add(self)
        self.source.start()

    def close(self) -> None:
        """Returns at once, so any thread may call it."""
        self._hub.watches.discard(self)
        self._hub.check_now.set()

    def announce(self, changes: set[str]) -> None:
        real_path = self.source.path
        if real_path != self._folder:
            inside = (path[len(real_path) :].lstrip(os.sep) for path in changes)
            changes = {
                os.path.join(self._folder, rest) if rest else self._folder for rest in inside
            }
        try:
            self._on_change(set(changes))
        except Exception:
            log.exception("A listener of %s failed", self._folder)


class _SystemWatches:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._scheduled: dict[WatchedFolder, ObservedWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def add(self, folder: WatchedFolder) -> None:
        with self._lock:
            if len(self._scheduled) >= MAX_SYSTEM_WATCHES:
                raise OSError(
                    errno.ENOSPC,
                    f"the limit of {MAX_SYSTEM_WATCHES} watched folders has been reached",
                )
            self._scheduled[folder] = self._observer.schedule(
                folder, folder.path, recursive=folder.recursive, event_filter=CHANGES
            )

    def remove(self, folder: WatchedFolder) -> None:
        with self._lock:
            if watch := self._scheduled.pop(folder, None):
                self._observer.unschedule(watch)

    def close(self) -> None:
        self._observer.stop()


class _Hub:
    """Serves all local watches.

    One thread delivers batches; another polls, so that a slow poll delays no batch.
    """

    def __init__(self) -> None:
        self.watches: set[LocalWatch] = set()
        self.check_now = threading.Event()
        self._changed = threading.Event()
        self._ended = False
        self._folders: dict[tuple[str, bool], WatchedFolder] = {}
        self._system = OuterWatches(Observer()) if HOLDS_FOLDERS else _SystemWatches()
        threading.Thread(target=self._deliver, name="watch-deliver", daemon=True).start()
        threading.Thread(target=self._supervise, name="watch-poll", daemon=True).start()

    def folder(self, path: str, recursive: bool) -> WatchedFolder:
        if (path, recursive) not in self._folders:
            self._folders[path, recursive] = WatchedFolder(
                path, recursive, self._system, self._changed.set, self.check_now.set
            )
        return self._folders[path, recursive]

    def _deliver(self) -> None:
        while self._changed.wait() and not self._ended:
            time.sleep(BATCH_SECONDS)
            self._changed.clear()
            with _lock:
                if self._ended:
                    return
                watches = list(self.watches)
                changes = {folder: folder.take_changes() for folder in self._folders.values()}
            for watch in watches:
                if changes[watch.source] and watch in self.watches:
                    watch.announce(changes[watch.source])

    def _supervise(self) -> None:
        global _hub
        while not self._ended:
            self.check_now.wait(watched_folder.POLL_SECONDS)
            self.check_now.clear()
            with _lock:
                wanted = {watch.source for watch in list(self.watches)}
                unwanted = [key for key, folder in self._folders.items() if folder not in wanted]
                # Under the lock, or a new watch of the same path would be unscheduled with it.
                for key in unwanted:
                    self._folders.pop(key).stop()
                if not wanted:
                    _hub, self._ended = None, True
            for folder in wanted:
                folder.check()
        self._system.close()
        self._changed.set()
