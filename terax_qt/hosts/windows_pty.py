"""A program on a Windows pseudo-console, through pywinpty."""

import codecs
import contextlib
import errno
import os
import queue
import shutil
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence

assert sys.platform == "win32"

import psutil  # noqa: E402
import winpty  # noqa: E402

from terax_qt.hosts import processes  # noqa: E402
from terax_qt.hosts.base import Pixels  # noqa: E402
from terax_qt.hosts.windows_job import Job  # noqa: E402

# A full queue slows the program down, as a full PTY does on Unix.
QUEUED_READS = 16
# The console goes on sending for a moment after its program has ended.
DRAIN_SECONDS = 0.3
# Pseudo-consoles that start at the same time can stall each other's pipes.
_spawning = threading.Lock()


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
        block = "".join(f"{name}={value}\0" for name, value in env.items())
        arguments = f" {subprocess.list2cmdline(argv[1:])}" if argv[1:] else None
        if cwd.startswith("\\\\") and not arguments and program.lower().endswith("\\cmd.exe"):
            # cmd cannot start in a UNC path. Its `pushd` gives the share a drive letter.
            block += f"TERAX_QT_SHARE={cwd}\0"
            arguments, cwd = ' /k pushd "%TERAX_QT_SHARE%"', os.path.dirname(program)
        try:
            with _spawning:
                self._console = winpty.PTY(cols, rows)
                self._console.spawn(program, cmdline=arguments, cwd=cwd, env=block)
        except winpty.WinptyError as error:
            raise OSError(errno.EIO, str(error), program) from None
        self.pid: int = self._console.pid
        self._job = Job(self.pid)
        self._input = codecs.getincrementaldecoder("utf-8")("replace")
        self._output: queue.Queue[bytes] = queue.Queue(QUEUED_READS)
        self._ended = threading.Event()
        self._closing = False
        # pywinpty reads either without a timeout or without waiting.
        threading.Thread(target=self._pump, name="console-reader", daemon=True).start()
        threading.Thread(target=self._await_end, name="console-waiter", daemon=True).start()

    def read(self, timeout: float | None = None) -> bytes | None:
        while not self._closing:
            ended = self._ended.is_set()
            try:
                if data := self._output.get(timeout=DRAIN_SECONDS if ended else timeout):
                    return data
            except queue.Empty:
                return b"" if ended else None
        return b""

    def write(self, data: bytes) -> None:
        if (text := self._input.decode(data)) and not self._ended.is_set():
            with contextlib.suppress(winpty.WinptyError):
                self._console.write(text)

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None:
        with contextlib.suppress(winpty.WinptyError):
            self._console.set_size(cols, rows)

    def offer(self, data: bytes) -> None:
        """Write without waiting: a console takes any amount of input."""
        self.write(data)

    def foreground_job(self) -> str | None:
        return processes.newest_child(self.pid)

    def background_job(self) -> str | None:
        return None

    def folder(self) -> str | None:
        return processes.folder_of(self.pid)

    def close(self) -> int:
        self._closing = True
        self._job.close()
        self._ended.wait(5)
        with contextlib.suppress(winpty.WinptyError):
            self._console.cancel_io()
        return int(self._console.get_exitstatus() or 0)

    def _pump(self) -> None:
        with contextlib.suppress(winpty.WinptyError):
            while not self._closing:
                data = self._console.read(blocking=True).encode(errors="replace")
                while data and not self._closing:
                    with contextlib.suppress(queue.Full):
                        self._output.put(data, timeout=1)
                        data = b""

    def _await_end(self) -> None:
        with contextlib.suppress(psutil.Error):
            psutil.Process(self.pid).wait()
        self._ended.set()
        with contextlib.suppress(queue.Full):  # then the reader is not asleep
            self._output.put_nowait(b"")
