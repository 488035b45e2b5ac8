"""The gateway child process: started on first use, again after a crash, ended when idle."""

import contextlib
import itertools
import logging
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import terax_qt
from terax_qt.core.cancel import Cancel
from terax_qt.hosts.environment import child_environment
from terax_qt.hosts.local_process import LocalProcess
from terax_qt.services.models import wire
from terax_qt.services.models.types import ModelError
from terax_qt.services.secrets.redact import redact

log = logging.getLogger(__name__)
_Inbox = queue.SimpleQueue[wire.Response | None]


class _Child:
    """One run of the gateway, with a thread on each of its pipes so that no caller blocks."""

    def __init__(self) -> None:
        argv = [sys.executable, "-P", "-m", "terax_qt.services.models.gateway"]
        # Never the project's folder, whose `.env` or modules a library might pick up.
        folder = str(Path(terax_qt.__file__).parent.parent)
        self.process = LocalProcess(argv, folder, child_environment(), merge_stderr=False)
        self.inboxes: dict[int, _Inbox] = {}
        self.outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.ended: wire.Failed | None = None
        self._last_words = ""
        self._logger = self._start(self._log)
        self._start(self._write)
        self._start(self._read)

    def _start(self, work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=work, name="model gateway", daemon=True)
        thread.start()
        return thread

    def _write(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            while data := self.outbox.get():
                self.process.stdin.write(data)
                self.process.stdin.flush()
            self.process.stdin.close()

    def _log(self) -> None:
        with contextlib.suppress(ValueError):
            for line in self.process.stderr or ():
                if text := redact(line.decode(errors="replace").strip()):
                    self._last_words = text
                    log.info("%s", text)

    def _read(self) -> None:
        while data := wire.read_frame(self.process.stdout):
            number, response = wire.responses.decode(data)
            if inbox := self.inboxes.get(number):
                inbox.put(response)
        code = self.process.wait(5)
        self._logger.join(1)
        cause = f": {self._last_words}" if code == 1 else ""
        message = f"The model gateway stopped (exit code {code}{cause}). Try again."
        self.ended = wire.Failed(message, "other")
        for inbox in list(self.inboxes.values()):
            inbox.put(self.ended)
        self.outbox.put(None)
        self.process.close()


class GatewayProcess:
    """Starts the gateway on demand and exchanges messages with it. Safe on any thread."""

    def __init__(self, idle_seconds: Callable[[], float]) -> None:
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._child: _Child | None = None
        self._idle_timer: threading.Timer | None = None

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.process.pid if child and not child.ended else None

    def exchange(self, request: wire.Request, cancel: Cancel) -> Iterator[wire.Response]:
        """The responses, `Done` last. Leaving the loop early aborts the request."""
        cancel.check()
        number, inbox = next(self._numbers), _Inbox()
        data = wire.frame(number, request)
        child = self._enter(number, inbox)
        try:
            child.outbox.put(data)
            with cancel.interrupting(lambda: inbox.put(None)):
                while response := inbox.get():
                    cancel.check()
                    if isinstance(response, wire.Failed):
                        raise ModelError(response.message, response.kind)
                    yield response
                    if isinstance(response, wire.Done):
                        return
            cancel.check()
        finally:
            child.outbox.put(wire.frame(number, wire.Abort()))
            self._leave(child, number)

    def close(self) -> None:
        with self._lock:
            self._stop_timer()
            child, self._child = self._child, None
        if child:
            child.outbox.put(None)
            if child.process.wait(2) is None:
                child.process.kill()

    def _enter(self, number: int, inbox: _Inbox) -> _Child:
        with self._lock:
            self._stop_timer()
            child = self._child
            if child is None or child.process.wait(0) is not None:
                child = self._child = _Child()
            child.inboxes[number] = inbox
            if child.ended:
                inbox.put(child.ended)
            return child

    def _leave(self, child: _Child, number: int) -> None:
        # No lock: the collector may finalise an abandoned stream on a thread that holds it.
        del child.inboxes[number]
        if not child.inboxes and child is self._child:
            self._stop_timer()
            timer = threading.Timer(self._idle_seconds(), self._end_if_idle, [child])
            timer.daemon = True
            self._idle_timer = timer
            timer.start()

    def _stop_timer(self) -> None:
        if timer := self._idle_timer:
            timer.cancel()

    def _end_if_idle(self, child: _Child) -> None:
        with self._lock:
            if child is self._child and not child.inboxes:
                self._child = None
                child.outbox.put(None)
