"""The clients' shells. A named one is shared; each client also has one of its own."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from terax_qt.agent.mcp.server.caller import Caller
from terax_qt.agent.mcp.server.messages import Activity
from terax_qt.core.errors import TeraxError
from terax_qt.shell.execution.session import ShellSession
from terax_qt.shell.execution.shells import MAX_SESSIONS, Shells

_POLL_SECONDS = 0.1


class Busy(TeraxError):
    """The session is already running a command."""


@dataclass
class ClientShell:
    """A persistent shell, and who used it last."""

    id: str
    name: str  # empty for a client's own
    shell: ShellSession
    client: str = ""
    command: str = ""
    user: Caller | None = None
    used_at: float = 0


class Sessions:
    """Lends persistent shells to clients, one command at a time."""

    def __init__(self, shells: Shells, changed: Callable[[], object]) -> None:
        self._shells, self._changed = shells, changed
        self._lock = threading.Lock()
        self._held: dict[str, ClientShell] = {}

    @contextmanager
    def using(self, call: Caller, name: str, patience: float) -> Iterator[ClientShell]:
        """Hold a session for one call, from when it is judged to its end."""
        id = f"named:{name}" if name else f"own:{call.client or os.urandom(8).hex()}"
        held = self._take(id, name, call, time.monotonic() + patience)
        try:
            held.client, held.used_at = call.name, time.monotonic()
            self._changed()
            yield held
        finally:
            held.user = None
            if not (name or call.client):
                self.end(id)
            if self._held.get(id) is not held:
                held.shell.close()  # it may have started after it was ended
            held.shell.lock.release()
            self._changed()

    def end(self, id: str) -> None:
        with self._lock:
            held = self._held.pop(id, None)
            self._shells.forget_session(id)
        if held:
            if user := held.user:
                user.cancel()
            held.shell.close()
            self._changed()

    def client_left(self, client: str) -> None:
        self.end(f"own:{client}")

    def activities(self) -> list[Activity]:
        return [
            Activity(id, False, it.name, it.client, it.shell.cwd, it.command, bool(it.user))
            for id, it in list(self._held.items())
        ]

    def _take(self, id: str, name: str, call: Caller, deadline: float) -> ClientShell:
        while True:
            self._make_room(id)
            with self._lock:
                if id not in self._held:
                    self._held[id] = ClientShell(id, name, self._shells.session(id))
                held = self._held[id]
            if held.shell.lock.acquire(timeout=_POLL_SECONDS):
                held.user = call
                if self._held.get(id) is held:
                    return held
                held.shell.lock.release()
            call.check()
            if time.monotonic() > deadline:
                raise Busy("The session is still running another command, so this one was not run.")

    def _make_room(self, id: str) -> None:
        """Clients over HTTP often leave without a word, and their own shells stay behind."""
        if id not in self._held and len(self._held) >= MAX_SESSIONS:
            idle = [it for it in list(self._held.values()) if not (it.name or it.user)]
            if idle:
                self.end(min(idle, key=lambda it: it.used_at).id)
