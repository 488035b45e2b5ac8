"""Child processes on this machine, and ending them with their descendants."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import IO, TypeVar

T = TypeVar("T")


class LocalProcess:
    """A child process on this machine."""

    def __init__(
        self, argv: Sequence[str], cwd: str, env: Mapping[str, str], merge_stderr: bool
    ) -> None:
        self._popen = subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merge_stderr else subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._popen.stdin and self._popen.stdout
        self.pid = self._popen.pid
        self.stdin: IO[bytes] = self._popen.stdin
        self.stdout: IO[bytes] = self._popen.stdout
        self.stderr: IO[bytes] | None = self._popen.stderr
        self._let_go: Callable[[], object] | None = None

    def wait(self, timeout: float | None = None) -> int | None:
        try:
            return self._popen.wait(timeout)
        except subprocess.TimeoutExpired:
            return None

    def communicate(self, data: bytes, timeout: float | None) -> tuple[bytes, bytes]:
        try:
            stdout, stderr = self._popen.communicate(data, timeout)
        except subprocess.TimeoutExpired:
            raise TimeoutError from None
        return stdout, stderr or b""

    def kill(self, grace: float = 0) -> None:
        import psutil

        descendants: list[psutil.Process] = []
        if self._popen.returncode is None:
            with contextlib.suppress(psutil.Error):
                descendants = psutil.Process(self.pid).children(recursive=True)
        if sys.platform == "win32":
            self._popen.kill()
        else:
            if grace:
                self._signal_group(signal.SIGTERM)
                self.wait(grace)
            self._signal_group(signal.SIGKILL)
        for descendant in descendants:
            with contextlib.suppress(psutil.Error):
                descendant.kill()
        self._untether()

    def close(self) -> None:
        if self._popen.poll() is None:
            self.kill()
            self._popen.wait()
        self._untether()
        for pipe in filter(None, (self.stdin, self.stdout, self.stderr)):
            with contextlib.suppress(OSError):
                pipe.close()

    def tether(self) -> None:
        from terax_qt.hosts import lifeline

        self._let_go = lifeline.attach(self.pid)

    def _untether(self) -> None:
        let_go, self._let_go = self._let_go, None
        if let_go:
            let_go()

    def _signal_group(self, number: int) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, number)


def tethered(process: T) -> T:
    """Tie a process to the app's life.

    It ends even if the app is killed. One on another host ends with its connection.
    """
    if isinstance(process, LocalProcess):
        process.tether()
    return process
