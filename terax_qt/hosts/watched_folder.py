"""One watched folder: reported by the system where it can be, polled where it cannot.

It is polled while the system is out of watches, while the folder is missing, and during a storm
of events, which would otherwise keep the interpreter busy. It goes back by itself afterwards.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from typing import Protocol

from watchdog import events

from terax_qt.hosts.snapshots import Snapshot, differences, take_snapshot

POLL_SECONDS = 1.0
# A poll waits this many times as long as the last one took.
POLL_REST = 20
RETRY_SECONDS = 30.0
STORM_EVENTS_PER_SECOND = 1500
# Opening or reading a file is an event too; a listener that reads would never rest.
CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]

log = logging.getLogger(__name__)


class SystemWatches(Protocol):
    """The operating system's file notifications."""

    def add(self, folder: "WatchedFolder") -> None: ...
    def remove(self, folder: "WatchedFolder") -> None: ...


class WatchedFolder(events.FileSystemEventHandler):
    """Collects the changes in one folder."""

    def __init__(
        self,
        path: str,
        recursive: bool,
        system: SystemWatches,
        on_changes: Callable[[], object],
        on_trouble: Callable[[], object],
    ) -> None:
        self.path = path
        self.recursive = recursive
        self._system = system
        self._on_changes = on_changes
        self._on_trouble = on_trouble
        self._changes_lock = threading.Lock()
        self._changes: set[str] = set()
        self._mode_lock = threading.Lock()
        self._started = False
        self._identity: tuple[int, int] | None = None
        self._snapshot: Snapshot | None = None  # set while polled
        self._unreliable = False
        self._poll_at = self._retry_at = self._counted_since = 0.0
        self._count = 0

    @property
    def polled(self) -> bool:
        return self._snapshot is not None

    def start(self) -> None:
        with self._mode_lock:
            if not self._started and not self._listen():
                self._snapshot = self._scan()
            self._started = True

    def stop(self) -> None:
        with self._mode_lock:
            self._system.remove(self)

    def take_changes(self) -> set[str]:
        with self._changes_lock:
            changes, self._changes = self._changes, set()
        return changes

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if self._unreliable:
            return
        paths = {os.fsdecode(path) for path in (event.src_path, event.dest_path) if path}
        self._report(paths)
        now = time.monotonic()
        if now - self._counted_since > 1:
            self._counted_since, self._count = now, 0
        self._count += 1
        if self._count > STORM_EVENTS_PER_SECOND or self.path in paths:
            self._unreliable = True
            self._on_trouble()

    def check(self) -> None:
        """Poll if that is due, or notice that the system's reports can no longer be trusted."""
        if not self._started:
            return
        with self._mode_lock:
            if self._snapshot is None:
                if self._unreliable or _identity(self.path) != self._identity:
                    self._system.remove(self)
                    self._snapshot = self._scan()
                    self._report({self.path, *self._snapshot})
            elif time.monotonic() >= self._poll_at:
                self._poll(self._snapshot)

    def _poll(self, old: Snapshot) -> None:
        self._snapshot = new = self._scan()
        if changes := differences(old, new):
            self._report(changes)
        elif new and time.monotonic() >= self._retry_at and self._listen():
            self._report(differences(new, self._scan()))
            self._snapshot = None

    def _listen(self) -> bool:
        self._unreliable = False
        self._identity = _identity(self.path)
        try:
            self._system.add(self)
        except OSError as error:
            if not self._retry_at:
                log.info("Polling %s: %s", self.path, error)
            self._retry_at = time.monotonic() + RETRY_SECONDS
            return False
        return True

    def _scan(self) -> Snapshot:
        started = time.thread_time()
        snapshot = take_snapshot(self.path, self.recursive)
        rest = max(POLL_SECONDS / 2, POLL_REST * (time.thread_time() - started))
        self._poll_at = time.monotonic() + rest
        return snapshot

    def _report(self, paths: set[str]) -> None:
        if paths:
            with self._changes_lock:
                self._changes |= paths
            self._on_changes()


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino
