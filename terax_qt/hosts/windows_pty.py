"""A program on a Windows pseudo-console."""

import _winapi
import contextlib
import errno
import os
import queue
import shutil
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence

from terax_qt.hosts import processes
from terax_qt.hosts.base import Pixels

assert sys.platform == "win32"

from terax_qt.hosts import conpty  # noqa: E402
from terax_qt.hosts.windows_job import Job  # noqa: E402

READ_BYTES = 1 << 16
# A full queue slows the program down, as a full PTY does on Unix.
QUEUED_READS = 16
# The console goes on sending for a moment after its program has ended.
DRAIN_SECONDS = 0.1
HANGUP_GRACE_SECONDS = 1.0


class WindowsPty:
    """A Windows pseudo-console and the program on it."""

    def __init__(
        self,
        argv: Sequence[str],
        cwd: str,
        env: Mapping[str, str],
        cols: int,
        rows: int,
        pixels: Pixels,
    ) -> None:
        if not os.path.isdir(cwd):
            raise FileNotFoundError(errno.ENOENT, "No such folder", cwd)
        if not (program := shutil.which(argv[0], path=env.get("PATH"))):
            raise FileNotFoundError(errno.ENOENT, "No such program", argv[0])
        line = subprocess.list2cmdline([program, *argv[1:]])
        if cwd.startswith("\\\\") and not argv[1:] and program.lower().endswith("\\cmd.exe"):
            # cmd cannot start in a UNC path. Its `pushd` gives the share a drive letter.
            env, cwd = {**env, "TERAX_QT_SHARE": cwd}, os.path.dirname(program)
            line += ' /k pushd "%TERAX_QT_SHARE%"'
        self._output = queue.Queue[bytes](QUEUED_READS)
        self._hanging_up, self._writing, self._ending = (threading.Lock() for _ in range(3))
        self._closing, self._exited = threading.Event(), threading.Event()
        self._has_hung_up = self._is_drained = False
        self._exit_code = 0
        self._console = conpty.PseudoConsole(cols, rows)
        # A pipe cannot be read with a timeout.
        threading.Thread(target=self._pump, name="console-reader", daemon=True).start()
        try:
            self._process, thread, self.pid = self._console.start_suspended(program, line, cwd, env)
        except OSError:
            self._closing.set()
            self._hang_up()
            raise
        self._job = Job(self.pid)  # before it runs, so that no child escapes
        conpty.resume(thread)
        threading.Thread(target=self._await_end, name="console-waiter", daemon=True).start()

    def read(self, timeout: float | None = None) -> bytes | None:
        if self._closing.is_set() or self._is_drained:
            return b""
        try:
            data = self._output.get(timeout=timeout)
        except queue.Empty:
            return None
        self._is_drained = not data
        return data

    def write(self, data: bytes) -> None:
        with self._writing, contextlib.suppress(OSError):
            if not self._has_hung_up:
                _winapi.WriteFile(self._console.input, data)

    def offer(self, data: bytes) -> None:
        """Write without waiting for the program: the console queues any amount of input."""
        self.write(data)

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None:
        with self._hanging_up:
            if not self._has_hung_up:
                self._console.resize(cols, rows)

    def foreground_job(self) -> str | None:
        return processes.newest_child(self.pid)

    def background_job(self) -> str | None:
        return None

    def folder(self) -> str | None:
        return processes.folder_of(self.pid)

    def close(self) -> int:
        with self._ending:
            self._closing.set()
            with contextlib.suppress(queue.Full):  # then the reader is not asleep
                self._output.put_nowait(b"")
            threading.Thread(target=self._hang_up, name="console-close", daemon=True).start()
            self._exited.wait(HANGUP_GRACE_SECONDS)
            self._job.close()
            self._exited.wait(5)
            return self._exit_code

    def _hang_up(self) -> None:
        with self._hanging_up:
            was_done, self._has_hung_up = self._has_hung_up, True
        if not was_done:
            self._console.close()
            with self._writing:
                _winapi.CloseHandle(self._console.input)

    def _pump(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                if data := _winapi.ReadFile(self._console.output, READ_BYTES)[0]:
                    self._queue(data)
        _winapi.CloseHandle(self._console.output)
        self._queue(b"")

    def _queue(self, data: bytes) -> None:
        while not self._closing.is_set():
            with contextlib.suppress(queue.Full):
                return self._output.put(data, timeout=0.1)
        return None

    def _await_end(self) -> None:
        _winapi.WaitForSingleObject(self._process, _winapi.INFINITE)
        self._exit_code = _winapi.GetExitCodeProcess(self._process)
        _winapi.CloseHandle(self._process)
        self._exited.set()
        self._closing.wait(DRAIN_SECONDS)
        threading.Thread(target=self._hang_up, name="console-close", daemon=True).start()
        # That ends the output, unless another process still holds the console.
        while not self._closing.wait(HANGUP_GRACE_SECONDS) and not self._output.empty():
            pass
        self._queue(b"")
