"""One long-lived bash that takes commands on its standard input. For one caller at a time."""

import contextlib
import os
import queue
import shlex
import threading
import time
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import Process
from terax_qt.hosts.pipes import read_some
from terax_qt.shell.execution.launcher import OnOutput
from terax_qt.shell.execution.oneshot import shell_status
from terax_qt.shell.execution.output import Capture
from terax_qt.shell.execution.state import REPORT, State, parse_report

# Output goes to 61 and reports to 62, so that neither `exec >file` nor `set -x` can disturb them.
_SETUP = "\\exec 61>&1 62>&2 2>/dev/null; \\builtin shopt -s expand_aliases\n"
_POLL_SECONDS = 0.1
_DRAIN_SECONDS = 1
_MAX_REPORT_BYTES = 16 << 20


class BashReply(NamedTuple):
    """A command's output and exit code, and the shell's state after it."""

    capture: Capture
    exit_code: int | None  # None when the time ran out
    state: State | None  # None when the shell is gone


class BashProcess:
    """Runs commands one after another in the same bash."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._mark = b"\0" + os.urandom(12).hex().encode()
        self._capture = Capture()
        self._on_output: OnOutput | None = None
        self._reports: queue.SimpleQueue[tuple[Capture, bytes]] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, name="agent-session", daemon=True)
        self._reader.start()
        self._send(_SETUP)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.wait(0) is None

    def run(
        self, command: str, timeout: float, cancel: Cancel, on_output: OnOutput | None = None
    ) -> BashReply:
        mark = "\\000" + self._mark[1:].decode()
        self._on_output = on_output
        # The report has its own line because some errors abandon the rest of theirs.
        self._send(
            f"\\builtin eval -- {shlex.quote(command)} </dev/null >&61 2>&61 61>&- 62>&-\n"
            f"{{ \\builtin printf '{mark}%d\\000' $?; \\builtin printf '{mark}' >&61; "
            f"{REPORT}; \\builtin printf '{mark}'; }} >&62\n"
        )
        deadline = time.monotonic() + timeout
        with cancel.interrupting(self._process.kill):
            while time.monotonic() < deadline:
                try:
                    capture, report = self._reports.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    if self.alive:
                        continue
                    break
                self._on_output = None
                status, _, rest = report.decode(errors="surrogateescape").partition("\0")
                state = parse_report(rest)
                if not (state and status.isdecimal()):
                    self.close()
                    return BashReply(capture, 1, None)
                return BashReply(capture, int(status), state)
        exit_code = self._process.wait(0)
        self.close()
        cancel.check()
        return BashReply(
            self._capture, None if exit_code is None else shell_status(exit_code), None
        )

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._reader.join(_DRAIN_SECONDS)

    def _send(self, script: str) -> None:
        # A shell that has ended is noticed by whoever waits for its answer.
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(script.encode(errors="surrogateescape"))
            self._process.stdin.flush()

    def _read(self) -> None:
        assert self._process.stderr
        with contextlib.suppress(OSError), self._process.stdout, self._process.stderr:
            held = b""
            while data := read_some(self._process.stdout):
                output, marked, held = (held + data).partition(self._mark)
                if not marked:
                    output, held = self._hold_back_partial_mark(output)
                self._receive(output)
                if marked and (report := self._read_report()) is not None:
                    capture, self._capture = self._capture, Capture()
                    self._reports.put((capture, report))
            self._receive(held)
            # Why the sandbox or the shell did not start, if that is what happened.
            self._receive(read_some(self._process.stderr))

    def _hold_back_partial_mark(self, data: bytes) -> tuple[bytes, bytes]:
        start = data.rfind(b"\0", -len(self._mark))
        if start >= 0 and self._mark.startswith(data[start:]):
            return data[:start], data[start:]
        return data, b""

    def _receive(self, data: bytes) -> None:
        self._capture.add(data)
        if data and (on_output := self._on_output):
            on_output(data)

    def _read_report(self) -> bytes | None:
        assert self._process.stderr
        report = bytearray()
        while not report.endswith(self._mark):
            if not (data := read_some(self._process.stderr)):
                return None
            report += data
            if len(report) > _MAX_REPORT_BYTES:
                return b""
        return bytes(report[: -len(self._mark)].rpartition(self._mark)[2])
