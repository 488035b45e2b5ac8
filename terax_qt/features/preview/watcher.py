"""Keeps the list of dev servers: ports that the panes' programs opened, or named in output."""

import contextlib
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.servers.addresses import Announcements
from terax_qt.services.servers.ports import Lineages, Ports
from terax_qt.ui.pane import Pane
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.workbench import Workbench

# Looks follow output, ever further apart, and end once all is quiet and nothing listens.
FIRST_LOOK_MS, SERVER_LOOK_MS, LAST_LOOK_MS = 500, 2000, 64_000
MAX_ANNOUNCED = 64


class DevServer(NamedTuple):
    """A server that was started from a terminal."""

    host: Host
    port: int
    url: str
    label: str


class Source:
    """A pane or a background command. `feed` runs on its reader's thread."""

    def __init__(
        self,
        host: Host,
        pid: Callable[[], int | None],
        label: Callable[[], str],
        wake: Callable[[], object],
    ) -> None:
        self.host, self.pid, self.label = host, pid, label
        self.announced: dict[int, str] = {}
        self.awake = False
        self._wake, self._announcements = wake, Announcements()

    def feed(self, data: bytes) -> None:
        if found := self._announcements.feed(data):
            self.announced = dict([*(self.announced | found).items()][-MAX_ANNOUNCED:])
        if not self.awake:
            self.awake = True
            self._wake()


class Watcher(QObject):
    """Finds the dev servers that terminals start."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self.servers: list[DevServer] = []
        self._workbench = workbench
        self._sources: dict[object, Source] = {}
        self._ports: dict[Host, Ports] = {}
        self._looking, self._looked_at, self._gap = False, 0.0, FIRST_LOOK_MS
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look)
        self._wake = partial(workbench.tasks.post, self._look_soon, self)
        workbench.pane_opened.connect(self._watch)
        for pane in workbench.panes():
            self._watch(pane)

    def follow(
        self, host: Host, pid: int, label: str
    ) -> tuple[Callable[[bytes], None], Callable[[], None]]:
        """Watch a background command for servers.

        From any thread. Returns what takes a command's output, and what hears of its end.
        """
        source, post = (
            Source(host, lambda: pid, lambda: label, self._wake),
            self._workbench.tasks.post,
        )
        post(partial(self._add, source, source), self)
        return source.feed, lambda: post(partial(self._drop, source), self)

    def _watch(self, pane: Pane) -> None:
        if isinstance(pane, ShellPane) and not pane.private and pane not in self._sources:
            source = Source(pane.host, pane.pid, pane.title, self._wake)
            pane.closed.connect(pane.tap_output(source.feed))
            pane.closed.connect(partial(self._drop, pane))
            source.feed(pane.text().encode(errors="replace"))  # what came before this watcher
            self._add(pane, source)

    def _add(self, key: object, source: Source) -> None:
        self._sources[key] = source
        self._look_soon()

    def _drop(self, key: object) -> None:
        self._sources.pop(key, None)
        self._look_soon()

    def _look_soon(self) -> None:
        self._gap = FIRST_LOOK_MS
        # A look costs the kernel milliseconds, so steady output gets them no oftener than this.
        since = round((time.monotonic() - self._looked_at) * 1000)
        delay = max(FIRST_LOOK_MS, SERVER_LOOK_MS - since)
        if not 0 <= self._timer.remainingTime() <= delay:
            self._timer.start(delay)

    def _look(self) -> None:
        if self._looking:
            self._timer.start(FIRST_LOOK_MS)
            return
        self._looking, self._looked_at = True, time.monotonic()
        for source in self._sources.values():
            source.awake = False
        hosts = {source.host for source in self._sources.values() if source.pid()}
        self._ports = {host: self._ports.get(host) or Ports(host) for host in hosts}
        self._workbench.tasks.run(partial(_read_tables, self._ports), self._found, owner=self)

    def _found(self, tables: dict[Host, Lineages]) -> None:
        self._looking = False
        servers: dict[tuple[Host, int], DevServer] = {}
        known = {(server.host, server.port): server.url for server in self.servers}
        for source in self._sources.values():
            pid = source.pid()
            for port, lineage in tables.get(source.host, {}).items():
                key, plain = (source.host, port), f"http://localhost:{port}/"
                announced = source.announced.get(port)
                if pid in lineage or (announced and key not in servers):
                    # Once a server has named its address, its log of requests does not change it.
                    url = known[key] if known.get(key, plain) != plain else announced or plain
                    servers[key] = DevServer(*key, url, source.label())
        self._publish(sorted(servers.values(), key=lambda server: server.port))
        self._gap = SERVER_LOOK_MS if servers else max(self._gap * 2, SERVER_LOOK_MS)
        if self._gap <= LAST_LOOK_MS and not self._timer.isActive():
            self._timer.start(self._gap)

    def _publish(self, servers: list[DevServer]) -> None:
        if servers != self.servers:
            self.servers = servers
            self._workbench.servers = [server.url for server in servers]
            self._workbench.servers_changed.emit()


def _read_tables(ports: dict[Host, Ports], _cancel: object) -> dict[Host, Lineages]:
    tables = {}
    for host, table in ports.items():
        with contextlib.suppress(OSError, TeraxError):  # its panes show a lost connection
            tables[host] = table.listening()
    return tables
