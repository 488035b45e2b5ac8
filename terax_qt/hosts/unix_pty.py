"""A program on a pseudo-terminal, on Linux and macOS."""

import contextlib
import errno
import fcntl
import mmap
import os
import select
import shutil
import signal
import struct
import subprocess
import sys
import termios
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial

from terax_qt.hosts import processes
from terax_qt.hosts.base import Pixels

if sys.platform != "win32":
    from terax_qt.hosts.bulk_read import BulkReader, bulk_reader

assert sys.platform != "win32"

READ_BYTES = 1 << 16
# The kernel hands over about 4 KB at a time; a read this full means that more is coming.
FULL_READ_BYTES = 1024
HANGUP_GRACE_SECONDS = 1.0
IUTF8 = 0x4000
# What a parent such as nohup or a script's background job may have left ignored.
_IGNORABLE_SIGNALS = (
    *(signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM),
    *(signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU),
)


class PtyMaster:
    """Our side of a pseudo-terminal. The program on it, `pid`, need not be our child."""

    def __init__(self, descriptor: int, pid: int) -> None:
        self.descriptor, self.pid = descriptor, pid
        self._closing = self._interrupted = False
        self._bulk: BulkReader | None = None
        self._reading, self._writing, self._sizing = (threading.Lock() for _ in range(3))
        os.set_blocking(descriptor, False)
        self._wake_read, self._wake_write = os.pipe()
        # A background job can hold the terminal open after the program itself has ended.
        self._ended = _exit_descriptor(pid)
        self._stops = [self._wake_read] + ([] if self._ended is None else [self._ended])

    def read(
        self, timeout: float | None = None, take: Callable[[], bytes] | None = None
    ) -> bytes | None:
        """As `Pty.read`. `take` gets the bytes, for a caller with its own use of `read_into`."""
        with self._reading:
            stopped = False
            while not self._closing:
                try:
                    return (take or self._take)()
                except BlockingIOError:
                    if stopped:
                        break
                    if not (ready := self._wait(timeout, writing=False)) or self._interrupted:
                        return None
                    stopped = self.descriptor not in ready
                except OSError:
                    break
            return b""

    def read_into(self, buffer: memoryview) -> int:
        """Fill `buffer` with what is waiting, or raise `BlockingIOError`."""
        length = os.readv(self.descriptor, [buffer])
        if FULL_READ_BYTES <= length < len(buffer):
            with contextlib.suppress(OSError):  # out of descriptors, so go on in small reads
                self._bulk = self._bulk or bulk_reader(self.descriptor)
                length += self._bulk.read_into(buffer[length:])
        return length

    @contextlib.contextmanager
    def interrupted(self) -> Iterator[None]:
        """Meanwhile, a `read` that would wait returns None."""
        with self._sizing:
            self._interrupted = not self._closing
            if self._interrupted:
                os.write(self._wake_write, b"x")
        try:
            yield
        finally:
            with self._sizing:
                if self._interrupted and not self._closing:
                    os.read(self._wake_read, 1)
                self._interrupted = False

    def offer(self, data: bytes) -> None:
        """Write what fits without waiting."""
        with self._sizing, contextlib.suppress(OSError):
            if not self._closing:
                os.write(self.descriptor, data)

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        with self._writing:
            while rest and not self._closing:
                try:
                    rest = rest[os.write(self.descriptor, rest) :]
                except BlockingIOError:
                    if self._wait(None, writing=True) != [self.descriptor]:
                        return
                except OSError:
                    return

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None:
        with self._sizing:
            if not self._closing:
                _set_size(self.descriptor, cols, rows, (width_px, height_px))

    def grid(self) -> tuple[int, int]:
        with self._sizing:
            cols, rows = os.get_terminal_size(-1 if self._closing else self.descriptor)
        return cols, rows

    def foreground_job(self) -> str | None:
        import psutil

        with contextlib.suppress(OSError, psutil.Error):
            if not self._closing and (group := os.tcgetpgrp(self.descriptor)) not in (0, self.pid):
                # The first program of a pipeline, which names the group, may have ended.
                members = (pid for pid in self._session() if os.getpgid(pid) == group)
                return psutil.Process(min(members, default=group)).name()
        return None

    def background_job(self) -> str | None:
        import psutil

        for pid in self._session():
            with contextlib.suppress(OSError, psutil.Error):
                process = psutil.Process(pid)
                # A shell gives each job a group. A prompt's helpers have none, or are not its own.
                is_job = process.ppid() == self.pid and os.getpgid(pid) != self.pid
                if is_job and process.status() != psutil.STATUS_ZOMBIE:
                    return process.name()
        return None

    def folder(self) -> str | None:
        return processes.folder_of(self.pid)

    def release(self) -> None:
        """Close our descriptors, which ends any read or write. Idempotent."""
        with self._sizing:
            if self._closing:
                return
            self._closing = True
        os.write(self._wake_write, b"x")
        with self._reading, self._writing:
            if self._bulk:
                self._bulk.close()
            for descriptor in (self.descriptor, self._wake_write, *self._stops):
                os.close(descriptor)

    def end_session(self, is_running: Callable[[], bool]) -> None:
        """Hang up on the program, give it a moment, and kill all that is left of its session."""
        self._signal_session(signal.SIGHUP, signal.SIGCONT)
        self.release()  # before the wait, or a program that writes as it leaves would block
        deadline = time.monotonic() + HANGUP_GRACE_SECONDS
        while is_running() and time.monotonic() < deadline:
            time.sleep(0.005)
        self._signal_session(signal.SIGKILL)

    @cached_property
    def _buffer(self) -> memoryview:
        return memoryview(mmap.mmap(-1, READ_BYTES))  # which takes memory only as it is used

    def _take(self) -> bytes:
        return bytes(self._buffer[: self.read_into(self._buffer)])

    def _wait(self, timeout: float | None, writing: bool) -> list[int]:
        if sys.platform == "darwin":  # where poll does not work on terminals
            reading = self._stops if writing else [*self._stops, self.descriptor]
            readable, writable, _ = select.select(reading, [self.descriptor] * writing, [], timeout)
            return readable + writable
        poller = select.poll()
        poller.register(self.descriptor, select.POLLOUT if writing else select.POLLIN)
        for descriptor in self._stops:
            poller.register(descriptor, select.POLLIN)
        return [ready for ready, _ in poller.poll(None if timeout is None else timeout * 1000)]

    def _session(self) -> list[int]:
        import psutil

        members = []
        for pid in psutil.pids():
            with contextlib.suppress(OSError):
                if os.getsid(pid) == self.pid:
                    members.append(pid)
        return members

    def _signal_session(self, *numbers: int) -> None:
        for pid in self._session():
            with contextlib.suppress(OSError):
                for number in numbers:
                    os.kill(pid, number)


class UnixPty(PtyMaster):
    """A Unix pseudo-terminal and the program that we start on it."""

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
        ours, program_side = os.openpty()
        try:
            _set_size(ours, cols, rows, pixels)
            self._process = _spawn(argv, cwd, env, program_side)
        except BaseException:
            os.close(ours)
            raise
        finally:
            os.close(program_side)
        super().__init__(ours, self._process.pid)
        self._ending = threading.Lock()
        self._exit_code: int | None = None

    def close(self) -> int:
        with self._ending:
            if self._exit_code is None:
                self.end_session(lambda: self._process.poll() is None)
                self._exit_code = self._process.wait()
            return self._exit_code


def _set_size(terminal: int, cols: int, rows: int, pixels: Pixels) -> None:
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", rows, cols, *pixels))


def _spawn(
    argv: Sequence[str], cwd: str, env: Mapping[str, str], terminal: int
) -> "subprocess.Popen[bytes]":
    if os.sep not in argv[0] and not shutil.which(argv[0], path=env.get("PATH")):
        raise FileNotFoundError(errno.ENOENT, "No such program", argv[0])
    attributes = termios.tcgetattr(terminal)
    attributes[0] |= IUTF8  # so that Backspace takes back a whole character
    termios.tcsetattr(terminal, termios.TCSANOW, attributes)
    start: partial[subprocess.Popen[bytes]] = partial(
        subprocess.Popen, cwd=cwd, env=env, stdin=terminal, stdout=terminal, stderr=terminal
    )
    if setsid := _setsid_for(argv[0], cwd):
        return start([setsid, "-c", "--", *argv])
    return start(argv, start_new_session=True, preexec_fn=_become_foreground)


def _setsid_for(program: str, cwd: str) -> str | None:
    """Find a `setsid` program to start the child with.

    It spares a fork, which stalls the window by 4 ms for each 100 MB that the app holds.

    It cannot reset ignored signals, or raise the reason why a program does not start.
    """
    if sys.platform != "linux" or signal.SIG_IGN in map(signal.getsignal, _IGNORABLE_SIGNALS):
        return None
    if os.sep in program and not shutil.which(os.path.join(cwd, program)):
        return None
    return shutil.which("setsid", path=os.defpath)


def _become_foreground() -> None:
    """Runs between fork and exec, so it must take no lock and import nothing."""
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for number in _IGNORABLE_SIGNALS:
        signal.signal(number, signal.SIG_DFL)


def _exit_descriptor(pid: int) -> int | None:
    """Readable once the process has ended. On macOS the terminal itself closes then."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError, AttributeError):  # an old kernel or Python build
            return os.pidfd_open(pid)
    return None
