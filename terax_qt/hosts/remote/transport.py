"""How programs on another machine are started. The rest of a remote host is built on this."""

import errno
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import ClassVar

from terax_qt.hosts.base import NO_PIXELS, EnvChanges, Host, Pixels, Process, Pty, PtyStarter

# Answers a question of ssh's, such as for a password; None gives up. It may block.
Ask = Callable[[str], str | None]


class Offline(ConnectionError):
    """The host cannot be reached."""

    def __init__(self, reason: str, needs_user: bool = False) -> None:
        super().__init__(errno.ENOTCONN, reason)
        self.needs_user = needs_user  # trying again unattended would be of no use


class Transport:
    """The base of the ways to start a program on another machine."""

    env: ClassVar[EnvChanges] = {}
    # Whether programs there expect the PATH that a login sets up.
    logs_in = True
    # Whether a program there is hung up on when its terminal here closes.
    hangs_up = True

    def __init__(self, local: Host, target: str) -> None:
        self.local, self.target = local, target

    def command(self, argv: Sequence[str], terminal: bool) -> list[str]:
        """What runs `argv` there."""
        raise NotImplementedError

    def connecting(self, ask: Ask | None) -> AbstractContextManager[object]:
        """Surrounds the start of a link's first program. Without `ask` nobody is there to ask."""
        return nullcontext()

    def close(self) -> None:
        """Release what the ended link used. It may be connected again."""

    def spawn(self, argv: Sequence[str]) -> Process:
        return self.local.spawn(self.command(argv, False), self.local.home, self.env)

    def open_pty(
        self,
        argv: Sequence[str],
        cols: int,
        rows: int,
        pixels: Pixels = NO_PIXELS,
        keep: PtyStarter | None = None,
    ) -> Pty:
        words = self.command(argv, True)
        return self.local.open_pty(words, self.local.home, self.env, cols, rows, pixels, keep)

    def dial(self, port: int) -> Process:
        """A process whose pipes are a connection to that port of the far `localhost`."""
        raise NotImplementedError

    def explain(self, stdout: bytes, stderr: bytes) -> Offline:
        """Why the far shell did not start, from what was printed."""
        lines = (stderr.strip() or stdout.strip()).decode(errors="replace").splitlines()
        return Offline(" ".join(lines[-3:]) or "It closed the connection")
