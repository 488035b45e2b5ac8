"""A command that keeps running, with a ring of its latest output. Safe on any thread."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import Process
from terax_qt.shell.execution.launcher import OnOutput, start_reading
from terax_qt.shell.execution.oneshot import shell_status
from terax_qt.shell.execution.output import plain_text

RING_BYTES = 1 << 20
_GRACE_SECONDS = 2


class LogPiece(NamedTuple):
    """Part of a background command's output, and where to read next."""

    text: str
    next_offset: int
    dropped: int  # bytes that left the ring before they were read


class BackgroundShell:
    """Runs a background command and keeps its latest output."""

    def __init__(
        self,
        id: int,
        command: str,
        process: Process,
        on_output: OnOutput,
        on_end: Callable[[], object],
    ) -> None:
        self.id = id
        self.command = command
        self.pid = process.pid
        self.exit_code: int | None = None
        self.read_up_to = 0
        self._process = process
        self._on_output = on_output
        self._ring = bytearray()
        self._start = 0
        self._changed = threading.Condition()
        process.stdin.close()
        self._reader = start_reading(process, self._receive)
        self._waiter = threading.Thread(target=self._wait, args=(on_end,), daemon=True)
        self._waiter.start()

    @property
    def running(self) -> bool:
        return self.exit_code is None

    def log(self, offset: int = 0) -> LogPiece:
        """Offsets count bytes from the start, so any number of readers can follow."""
        with self._changed:
            data = bytes(self._ring[max(0, offset - self._start) :])
            end = self._start + len(self._ring)
            return LogPiece(plain_text(data), end, max(0, self._start - offset))

    def wait_for_output(self, offset: int, seconds: float, cancel: Cancel) -> None:
        def ready() -> bool:
            return self._start + len(self._ring) > offset or not self.running or cancel.cancelled

        with cancel.interrupting(self._wake), self._changed:
            self._changed.wait_for(ready, seconds)
        cancel.check()

    def kill(self) -> None:
        if self.running:
            self._process.kill(_GRACE_SECONDS)
        self._waiter.join()

    def _receive(self, data: bytes) -> None:
        self._on_output(data)
        with self._changed:
            self._ring += data
            if (excess := len(self._ring) - RING_BYTES) > 0:
                del self._ring[:excess]
                self._start += excess
            self._changed.notify_all()

    def _wait(self, on_end: Callable[[], object]) -> None:
        exit_code = shell_status(self._process.wait() or 0)
        self._process.kill()
        self._reader.join(_GRACE_SECONDS)
        try:
            on_end()
        finally:
            self.exit_code = exit_code
            self._wake()

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()
