"""A far program on a terminal: `ssh -t` or its like, on a pseudo-terminal of this machine."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from typing import Any

from terax_qt.hosts.base import (
    DEVICE_ATTRIBUTES,
    LINK_LOST,
    UNKNOWN_JOB,
    Detachable,
    EnvChanges,
    Pixels,
    Pty,
    PtyStarter,
)
from terax_qt.hosts.remote.channel import decode, encode, new_mark, quote
from terax_qt.hosts.remote.connection import Connection, write_command
from terax_qt.hosts.remote.process import check_started, family, preparation

# The window asks for the jobs before it closes a terminal, and must not wait long.
JOB_SECONDS = 0.5
_START_POLL_SECONDS = 0.02
_WHAT_TERMINAL = b"\x1b[c"


class RemotePty:
    """A remote program's terminal. `client` runs here, and `record` is a file there with `pid`."""

    def __init__(self, connect: Callable[[], Connection], client: Pty, pid: int, record: str):
        self._connect, self._pty, self._record = connect, client, record
        self.pid = self._leader = pid
        self._lock = threading.Lock()
        self._exit_code: int | None = None
        self._ended = False

    def read(self, timeout: float | None = None) -> bytes | None:
        data = self._pty.read(timeout)
        self._ended |= data == b""
        return data

    def write(self, data: bytes) -> None:
        self._pty.write(data)

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None:
        self._pty.resize(cols, rows, width_px, height_px)

    def foreground_job(self) -> str | None:
        return self._job("foreground_of")

    def background_job(self) -> str | None:
        return self._job("jobs_of")

    def folder(self) -> str | None:
        return self._ask("folder_of") or None

    def detach(self) -> None:
        """Let go of a kept program, and leave it running. `close` then does nothing."""
        with self._lock:
            if self._exit_code is None and isinstance(self._pty, Detachable):
                self._exit_code = 0
                self._pty.detach()

    def close(self) -> int:
        with self._lock:
            if self._exit_code is None:
                hung_up = not self._ended
                reachable = self.hang_up(running=hung_up)
                code = self._pty.close()
                self._exit_code = code if reachable or hung_up else LINK_LOST
            return self._exit_code

    def hang_up(self, running: bool) -> bool:
        """End the remote program.

        Docker leaves a program running when its client goes. False if the link is lost.
        """
        try:
            connection = self._connect()
            targets = family(connection, self._leader) if running else [f"-{self._leader}"]
            ids = " ".join(targets)
            insist = f"(trap '' HUP; sleep 1; signal KILL {ids}) >/dev/null 2>&1 &"
            script = f"signal HUP {ids}; rm -f {quote(self._record)}; {insist}"
            connection.call("eval", quote(script))
        except OSError:
            return False
        return True

    def _job(self, function: str) -> str | None:
        names: list[str] = []
        asking = threading.Thread(
            target=lambda: names.extend(self._ask(function).splitlines()), daemon=True
        )
        asking.start()
        asking.join(JOB_SECONDS)
        if asking.is_alive():  # to call it idle would end its job without a question
            return UNKNOWN_JOB
        return names[0].strip() if names else None

    def _ask(self, function: str) -> str:
        with contextlib.suppress(OSError):
            return decode(self._connect().call(function, str(self.pid)))
        return ""


class StartedPty(RemotePty):
    """Starts a remote program on a terminal, over a connection of this process."""

    def __init__(
        self,
        connection: Connection,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges,
        size: tuple[int, int, Pixels],
        keep: PtyStarter | None = None,
    ) -> None:
        self._connection, self._early = connection, b""
        mark, kinds = new_mark(), ("start", "kept" if keep else "pid")
        script, record = (f"{connection.folder}/{kind}-{mark}" for kind in kinds)
        text = (
            f"rm -f {quote(script)}; exec 3>&1 >{quote(record)}\n"
            f'{preparation(connection, argv, cwd, env)}\necho $$; exec "$@" >&3 3>&-\n'
        )
        connection.call("eval", quote(write_command(encode(text), script)), path=script)
        client = connection.transport.open_pty(["sh", script], *size, keep)
        try:
            pid = check_started(self._await_start(client, record), argv, cwd)
        except OSError:
            client.close()
            raise
        super().__init__(lambda: connection, client, pid, record)

    def identity(self) -> dict[str, Any]:
        """What `RemoteHost.reattach` needs, and what the keeper must run to end the program."""
        identity, transport = {"pid": self.pid, "record": self._record}, self._connection.transport
        if transport.hangs_up:
            return {"remote": identity}
        script = f"{self._connection.library}; end_kept {quote(self._record)}"
        return {"remote": identity, "end_command": transport.command(["sh", "-c", script], False)}

    def read(self, timeout: float | None = None) -> bytes | None:
        if self._early:
            early, self._early = self._early, b""
            return early
        while True:
            data = super().read(1 if timeout is None else timeout)
            if data is None and self._connection.ended.is_set():
                self._ended, data = True, b""
            if data is not None or timeout is not None:
                return data

    def detach(self) -> None:
        self._connection.is_needed = True  # over SSH, its client shares this connection
        super().detach()

    def _hold(self, client: Pty, data: bytes | None) -> None:
        """Keep output for the reader. Windows' console starts nothing until it has its answer."""
        self._early += data or b""
        if _WHAT_TERMINAL in self._early:
            self._early = self._early.replace(_WHAT_TERMINAL, b"", 1)
            client.write(DEVICE_ATTRIBUTES)

    def _await_start(self, client: Pty, record: str) -> str:
        while True:
            data = client.read(_START_POLL_SECONDS)
            self._hold(client, data)
            read = quote(f"cat {quote(record)} 2>/dev/null; :")
            if answer := decode(self._connection.call("eval", read)).strip():
                return answer
            if data == b"":
                raise self._connection.transport.explain(self._early, b"")
