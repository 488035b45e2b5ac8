"""Watches folders through their outermost one, for Windows.

There a watch holds its folder open, and nothing above an open folder can be renamed or deleted.
"""

import os
import threading

from watchdog import events
from watchdog.observers.api import BaseObserver, ObservedWatch

from terax_qt.hosts.watched_folder import CHANGES, WatchedFolder


class OuterWatches(events.FileSystemEventHandler):
    """Implements `SystemWatches` with one recursive watch for each tree of watched folders."""

    def __init__(self, observer: BaseObserver) -> None:
        self._observer, self._lock = observer, threading.Lock()
        self._folders: dict[str, tuple[WatchedFolder, ...]] = {}  # replaced, never changed
        self._roots: dict[str, ObservedWatch] = {}
        observer.start()

    def add(self, folder: WatchedFolder) -> None:
        os.stat(folder.path)
        with self._lock:
            here = (*self._folders.get(folder.path, ()), folder)
            self._follow(self._folders | {folder.path: here})

    def remove(self, folder: WatchedFolder) -> None:
        with self._lock:
            others = tuple(it for it in self._folders.get(folder.path, ()) if it is not folder)
            folders = self._folders | {folder.path: others}
            self._follow({path: each for path, each in folders.items() if each}, strict=False)

    def close(self) -> None:
        self._observer.stop()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        folders, told = self._folders, set[WatchedFolder]()
        if isinstance(event, events.EventsLostEvent):
            for folder in (each for here in folders.values() for each in here):
                folder.dispatch(events.EventsLostEvent(folder.path))
            return
        for path in filter(None, map(os.fsdecode, (event.src_path, event.dest_path))):
            for depth, above in enumerate(_upwards(path)):
                told.update(it for it in folders.get(above, ()) if depth < 2 or it.recursive)
        for folder in told:
            folder.dispatch(event)

    def _follow(self, folders: dict[str, tuple[WatchedFolder, ...]], strict: bool = True) -> None:
        wanted = {path for path in folders if folders.keys().isdisjoint(_upwards(path)[1:])}
        for path in wanted - self._roots.keys():
            if strict or os.path.isdir(path):
                self._roots[path] = self._observer.schedule(
                    self, path, recursive=True, event_filter=CHANGES
                )
        self._folders = folders
        for path in self._roots.keys() - wanted:
            self._observer.unschedule(self._roots.pop(path))


def _upwards(path: str) -> list[str]:
    """The path, and each folder above it."""
    found = [path]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found
