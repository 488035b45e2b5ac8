"""Keeps a host connected: on first use, and again after the connection drops."""

import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Literal

from terax_qt.core.errors import describe
from terax_qt.hosts.askpass import ask_on_terminal
from terax_qt.hosts.remote.connection import Connection
from terax_qt.hosts.remote.transport import Ask, Offline, Transport

# "retrying" comes back by itself. "down" waits for `connect`.
State = Literal["idle", "connecting", "up", "retrying", "down"]
RETRY_SECONDS = (0.5, 1, 2, 4, 8, 15)


class Link:
    """Holds the connection to a remote host."""

    def __init__(self, name: str, transport: Transport) -> None:
        self.name, self.transport = name, transport
        self.state: State = "idle"
        self.problem = ""
        self.ask: Ask | None = ask_on_terminal if sys.stdin and sys.stdin.isatty() else None
        self._needs_user = False
        self.on_change: Callable[[], object] = lambda: None  # on any thread
        self.latest: Connection | None = None  # kept after its end, for what it knows of the host
        self._attempt = threading.Lock()
        self._failures = 0
        self._closed = threading.Event()

    def connection(self) -> Connection:
        """Waits for a first connection. While the link is lost it fails at once."""
        if self.state in ("idle", "connecting"):
            self.connect()
        if self.state != "up" or not self.latest:
            raise self._offline()
        return self.latest

    def connect(self) -> None:
        """Connect, asking the user if need be.

        Callers who come during an attempt share its outcome.
        """
        failures, shared = self._failures, self.state == "connecting"
        with self._attempt:
            if self.state == "up":
                return
            if not (shared and failures != self._failures):
                if self.state == "idle":
                    self._closed = threading.Event()
                retrying = self.state == "retrying"
                self._enter("connecting")
                self._try(self.ask, retrying)
        if self.problem:
            raise self._offline()

    def connect_or_leave_to_window(self) -> None:
        """Connect during a launch. With no terminal to ask on, leave the password to the window."""
        try:
            self.connect()
        except Offline as error:
            if self.ask or not error.needs_user:
                raise
            self.close()

    def close(self) -> None:
        """Disconnect. The next use connects again."""
        self._closed.set()
        if self.latest:
            self.latest.close()
        self.transport.close()
        self._enter("idle")

    def _try(self, ask: Ask | None, keep_trying: bool) -> None:
        connection, closed = None, self._closed
        self.transport.close()
        try:
            with self.transport.connecting(ask):
                connection = Connection(self.transport, self._ended)
            connection.learn_environment()
            connection.check()
        except OSError as error:
            self._failures += 1
            if connection:
                connection.close()
            self._needs_user = isinstance(error, Offline) and error.needs_user
            state: State = "retrying" if keep_trying and not self._needs_user else "down"
            self._enter("idle" if closed.is_set() else state, describe(error))
            return
        self.latest = connection
        self._enter("up")
        if closed.is_set():
            self.close()

    def _ended(self, connection: Connection, reason: str) -> None:
        if connection is self.latest and not self._closed.is_set():
            self._enter("retrying", reason)
            with contextlib.suppress(RuntimeError):  # Python is ending
                threading.Thread(target=self._retry, name="host-retry", daemon=True).start()

    def _retry(self) -> None:
        lost, closed, waits = self.latest, self._closed, list(RETRY_SECONDS)
        while not closed.wait(waits.pop(0) if waits[1:] else waits[0]):
            with self._attempt:
                if self.state != "retrying" or self.latest is not lost:
                    return
                self._try(None, keep_trying=True)

    def _enter(self, state: State, problem: str = "") -> None:
        changed = (state, problem) != (self.state, self.problem)
        self.problem, self.state = problem, state
        if changed:
            self.on_change()

    def _offline(self) -> Offline:
        return Offline(f"{self.name} cannot be reached. {self.problem}".strip(), self._needs_user)
