"""Which servers run: one of each kind per root, from its first file until it has been idle."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from lsprotocol.types import Diagnostic

from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host
from terax_qt.services.files.languages import Language
from terax_qt.services.files.project import nearest_with, project_folders, project_program
from terax_qt.services.lsp.presets import ServerSpec, specs_for
from terax_qt.services.lsp.server import LanguageServer
from terax_qt.services.lsp.typescript import for_version
from terax_qt.services.project_environment import project_environment
from terax_qt.services.store.trust import Trust

MAX_FILE_BYTES = 2 << 20  # the whole text is sent after each pause in typing
_Key = tuple[str, ServerSpec, str]


@dataclass
class Plan:
    """What would serve a file, and what stands in the way."""

    host: Host
    path: str
    language: Language
    project: str = ""
    launches: list[tuple[ServerSpec, str]] = field(default_factory=list)  # each with its root
    missing: list[ServerSpec] = field(default_factory=list)
    untrusted: bool = False


class ServedFile:
    """A file that is open in its servers. No method blocks."""

    def __init__(
        self, plan: Plan, servers: list[LanguageServer], release: Callable[[], None]
    ) -> None:
        self.plan, self.host, self.path = plan, plan.host, plan.path
        self.servers = servers
        self._release = release

    def change(self, text: str) -> None:
        for server in self.servers:
            server.change(self.path, text)

    def saved(self) -> None:
        for server in self.servers:
            server.saved(self.path)

    def diagnostics(self) -> list[Diagnostic]:
        found = (
            each for server in self.servers for each in server.documents[self.path].diagnostics
        )
        return sorted(found, key=lambda each: each.range.start)

    def close(self) -> None:
        servers, self.servers = self.servers, []
        for server in servers:
            server.close(self.path)
        self._release()


class LanguageServers:
    """Starts, shares and stops language servers."""

    def __init__(
        self,
        settings: Settings,
        trust: Trust,
        on_change: Callable[[str | None], object] = lambda _: None,
    ) -> None:
        """`on_change` is called on other threads, with a path, or with None for all paths."""
        self._settings, self._trust, self._on_change = settings, trust, on_change
        self._lock = threading.Lock()
        self._servers: dict[_Key, LanguageServer] = {}
        self._idle: dict[_Key, threading.Timer] = {}
        self._stopping: list[LanguageServer] = []
        self._closed = False

    def plan(self, host: Host, path: str, language: Language, even_if_off: bool = False) -> Plan:
        """Work out which servers would serve a file. Blocks, and starts nothing."""
        plan = Plan(host, path, language)
        specs = specs_for(self._settings, language.id)
        enabled = even_if_off or self._settings[lsp_settings.ENABLED]
        if not (specs and enabled):
            return plan
        folders = project_folders(host, path)
        # Where only a part of the project is trusted, that part is the project.
        trusted = [folder for folder in folders if self._trust.covers(host, folder)]
        folders = trusted or folders
        plan.project = folders[-1]
        which: Callable[[str], str | None] = host.which
        if trusted:
            which = partial(project_environment(host, plan.project).which, host)
        for usual in specs:
            spec = for_version(usual, host, partial(project_program, host, folders), which)
            name, *arguments = spec.command
            if program := project_program(host, folders, name) or which(name):
                root = nearest_with(host, folders, spec.roots) or plan.project
                plan.launches.append((spec._replace(command=(program, *arguments)), root))
            else:
                plan.missing.append(spec)
        if plan.launches and not trusted:
            plan.launches, plan.untrusted = [], True
        return plan

    def open(self, plan: Plan, text: str) -> ServedFile:
        servers = []
        with self._lock:
            for spec, root in () if self._closed else plan.launches:
                key = (plan.host.name, spec, root)
                if timer := self._idle.pop(key, None):
                    timer.cancel()
                if key not in self._servers:
                    self._servers[key] = LanguageServer(plan.host, spec, root, self._on_change)
                servers.append(self._servers[key])
                servers[-1].open(plan.path, plan.language.lsp_id, text)
        return ServedFile(plan, servers, self._note_idle)

    def running(self) -> list[LanguageServer]:
        with self._lock:
            return list(self._servers.values())

    def stop(self, servers: Iterable[LanguageServer]) -> None:
        """Returns at once. The next `open` starts them afresh."""
        doomed = list(servers)
        with self._lock:
            for key in [key for key, server in self._servers.items() if server in doomed]:
                self._retire(key)

    def close(self) -> None:
        self._closed = True
        self.stop(self.running())
        for server in self._stopping:
            server.join()

    def _note_idle(self) -> None:
        with self._lock:
            for key, server in self._servers.items():
                if not server.documents and key not in self._idle:
                    delay = self._settings[lsp_settings.IDLE_SECONDS]
                    timer = self._idle[key] = threading.Timer(delay, self._stop_if_idle, [key])
                    timer.daemon = True
                    timer.start()

    def _stop_if_idle(self, key: _Key) -> None:
        with self._lock:
            if self._idle.get(key) is threading.current_thread():
                self._retire(key)

    def _retire(self, key: _Key) -> None:
        if timer := self._idle.pop(key, None):
            timer.cancel()
        server = self._servers.pop(key)
        server.stop()
        ending = (each for each in self._stopping if each.state not in ("stopped", "failed"))
        self._stopping = [*ending, server]
