"""A far program on a terminal: `ssh -t` or its like, on a pseudo-terminal of this machine."""

import contextlib
import threading
from collections.abc import Sequence

from terax_qt.hosts.base import LINK_LOST, EnvChanges, Pixels
from terax_qt.hosts.remote.channel import decode, encode, new_mark, quote
from terax_qt.hosts.remote.connection import Connection, write_command
from terax_qt.hosts.remote.process import check_started, family, preparation

# The window asks for the foreground job before it closes a tab, and must not wait long.
JOB_SECONDS = 0.5
_START_POLL_SECONDS = 0.02


class RemotePty:
    """A remote program's terminal."""

    def __init__(
        self,
        connection: Connection,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges,
        cols: int,
        rows: int,
        pixels: Pixels,
    ) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._exit_code: int | None = None
        self._ended = False
        mark = new_mark()
        script, self._record = (f"{connection.folder}/{kind}-{mark}" for kind in ("start", "pid"))
        text = (
            f"rm -f {quote(script)}; exec 3>&1 >{quote(self._record)}\n"
            f'{preparation(connection, argv, cwd, env)}\necho $$; exec "$@" >&3 3>&-\n'
        )
        connection.call("eval", quote(write_command(encode(text), script)), path=script)
        self._pty = connection.transport.open_pty(["sh", script], cols, rows, pixels)
        self._early = b""
        try:
            self.pid = self._leader = check_started(self._await_start(), argv, cwd)
        except OSError:
            self._pty.close()
            raise

    def read(self, timeout: float | None = None) -> bytes | None:
        if self._early:
            early, self._early = self._early, b""
            return early
        while True:
            data = self._pty.read(1 if timeout is None else timeout)
            if data is None and self._connection.ended.is_set():
                data = b""
            self._ended |= data == b""
            if data is not None or timeout is not None:
                return data

    def write(self, data: bytes) -> None:
        self._pty.write(data)

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None:
        self._pty.resize(cols, rows, width_px, height_px)

    def foreground_job(self) -> str | None:
        names: list[str] = []
        asking = threading.Thread(
            target=lambda: names.extend(self._ask("foreground_of").splitlines()), daemon=True
        )
        asking.start()
        asking.join(JOB_SECONDS)
        return names[0].strip() if names else None

    def folder(self) -> str | None:
        return self._ask("folder_of") or None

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
            targets = family(self._connection, self._leader) if running else [f"-{self._leader}"]
            ids = " ".join(targets)
            insist = f"(trap '' HUP; sleep 1; signal KILL {ids}) >/dev/null 2>&1 &"
            script = f"signal HUP {ids}; rm -f {quote(self._record)}; {insist}"
            self._connection.call("eval", quote(script))
        except OSError:
            return False
        return True

    def _await_start(self) -> str:
        while True:
            data = self._pty.read(_START_POLL_SECONDS)
            self._early += data or b""
            read = quote(f"cat {quote(self._record)} 2>/dev/null; :")
            if answer := decode(self._connection.call("eval", read)).strip():
                return answer
            if data == b"":
                raise self._connection.transport.explain(self._early, b"")

    def _ask(self, function: str) -> str:
        with contextlib.suppress(OSError):
            return decode(self._connection.call(function, str(self.pid)))
        return ""
