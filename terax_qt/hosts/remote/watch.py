"""Watching far folders. They are listed and compared there, so only changes cross the link."""

import contextlib
import logging
import posixpath
import threading
import time
from collections.abc import Callable

from terax_qt.hosts.remote.channel import decode, new_mark, quote_path
from terax_qt.hosts.remote.connection import Connection
from terax_qt.hosts.remote.link import Link

POLL_SECONDS = 1.0
# After a listing comes a rest of this many times its length, to spare the host.
REST = 8
log = logging.getLogger(__name__)


class RemoteWatch:
    """Reports changes in remote folders."""

    def __init__(
        self, poller: "Poller", folder: str, on_change: Callable[[set[str]], object], deep: bool
    ) -> None:
        self.id, self.folder, self.deep = new_mark(), folder, deep
        self.words = f"{self.id} {'deep' if deep else 'flat'} {quote_path(folder)}"
        self.connection: Connection | None = None  # the one that has its last listing
        self._poller, self._on_change = poller, on_change

    def close(self) -> None:
        self._poller.remove(self)

    def announce(self, paths: set[str]) -> None:
        try:
            self._on_change(paths)
        except Exception:
            log.exception("A listener of %s failed", self.folder)


class Poller:
    """Polls the watched remote folders. Its thread exists only while something is watched."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._lock = threading.Lock()
        self._watches: dict[str, RemoteWatch] = {}
        self._closed: list[RemoteWatch] = []
        self._running = False

    def add(self, folder: str, on_change: Callable[[set[str]], object], deep: bool) -> RemoteWatch:
        watch = RemoteWatch(self, folder, on_change, deep)
        watch.connection = self._link.connection()
        watch.connection.call("begin_watch", watch.words, path=folder)
        with self._lock:
            self._watches[watch.id] = watch
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="host-watch", daemon=True).start()
        return watch

    def remove(self, watch: RemoteWatch) -> None:
        with self._lock:
            if self._watches.pop(watch.id, None):
                self._closed.append(watch)

    def _run(self) -> None:
        due = {False: 0.0, True: 0.0}
        while True:
            time.sleep(POLL_SECONDS)
            with self._lock:
                watches, closed, self._closed = list(self._watches.values()), self._closed, []
                self._running = bool(watches)
            if self._link.state == "up" and (connection := self._link.latest):
                with contextlib.suppress(OSError):
                    if closed:
                        connection.call("end_watch", *(watch.id for watch in closed))
                    for deep in (False, True):
                        if (started := time.monotonic()) >= due[deep]:
                            self._poll(connection, [w for w in watches if w.deep == deep])
                            due[deep] = started + REST * (time.monotonic() - started)
            if not watches:
                return

    def _poll(self, connection: Connection, watches: list[RemoteWatch]) -> None:
        if not watches:
            return
        answer = decode(connection.call("changes", *(watch.words for watch in watches)))
        parts = (part.partition("\n") for part in answer.split("\0"))
        changes = {name: lines for name, _, lines in parts}
        for watch in watches:
            names = (line.partition("|")[2] for line in changes.get(watch.id, "").split("\n"))
            joined = (posixpath.join(watch.folder, name) for name in names if name)
            paths = set(map(posixpath.normpath, joined))
            if watch.connection is not connection:  # anything may have changed meanwhile
                watch.connection, paths = connection, {watch.folder}
            if paths and watch.id in self._watches:
                watch.announce(paths)
