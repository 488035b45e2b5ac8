"""A far program that outlasts the link, in a tmux server of its own."""

import contextlib
import threading
import time
from collections.abc import Sequence

from terax_qt.hosts.base import LINK_LOST, EnvChanges, Pixels
from terax_qt.hosts.remote.channel import decode, quote
from terax_qt.hosts.remote.connection import Connection
from terax_qt.hosts.remote.pty import StartedPty

START_SECONDS = 5
# Quitting waits no longer than this on a link that has gone silent.
END_SECONDS = 2


class Servers:
    """Tracks the tmux servers on one host.

    Those that this process has used on one host. Closing ends one; losing the link does not.
    """

    def __init__(self) -> None:
        self.names: set[str] = set()

    def end(self, connection: Connection, name: str) -> None:
        # tmux leaves its socket behind.
        script = 's=$("$@" display -p "#{socket_path}") && "$@" kill-server && rm -f "$s"; :'
        with contextlib.suppress(OSError):
            _tmux(connection, name, script)
            self.names.discard(name)

    def end_all(self, connection: Connection) -> None:
        def end_each() -> None:
            for name in list(self.names):
                self.end(connection, name)

        if self.names:
            with contextlib.suppress(RuntimeError):  # Python is ending
                ending = threading.Thread(target=end_each, name="host-tmux", daemon=True)
                ending.start()
                ending.join(END_SECONDS)


class TmuxPty(StartedPty):
    """Starts `argv` in the server called `name`, or attaches to what runs there already."""

    def __init__(
        self,
        connection: Connection,
        servers: Servers,
        name: str,
        argv: Sequence[str],
        cwd: str,
        env: EnvChanges,
        size: tuple[int, int, Pixels],
    ) -> None:
        self._servers, self._name = servers, name
        config = f"{connection.upload('hosts')}/tmux.conf"
        # tmux gives a lone word to a shell, and takes a final semicolon for its own.
        words = ["env", *(f"{word[:-1]}\\;" if word.endswith(";") else word for word in argv)]
        attach = ["tmux", "-u", "-L", name, "-f", config, "new-session", "-A", "-E", "-s", "main"]
        servers.names.add(name)
        super().__init__(connection, [*attach, *words], cwd, {**env, "TMUX": None}, size)
        try:
            self.pid = self._await_program() or self.pid
        except OSError:
            super().close()
            raise

    def close(self) -> int:
        code = super().close()
        lost = code == LINK_LOST or (self._ended and code)  # ssh may have lost only this one
        if not lost and self._name in self._servers.names:
            self._servers.end(self._connection, self._name)
        return code

    def detach(self) -> None:
        self._servers.names.discard(self._name)
        super().close()

    def _await_program(self) -> int | None:
        """Wait for the program's id, or return None if it has ended already."""
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            said = _tmux(self._connection, self._name, '"$@" display -p "#{pane_pid}"; :').strip()
            if said.isdecimal():
                return int(said)
            if (data := self._pty.read(0.02)) == b"":
                break
            self._hold(self._pty, data)
        return None


def _tmux(connection: Connection, name: str, script: str) -> str:
    """Run a script in which "$@" is tmux."""
    whole = f"{connection.prelude}; set -- tmux -L {quote(name)}; {script}"
    return decode(connection.call("eval", quote(whole)))
