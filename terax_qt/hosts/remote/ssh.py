"""Through the system's `ssh`, so that the user's config, agent, jump hosts and known hosts apply.

Programs share a connection, except on Windows, whose ssh cannot. Servers allow a connection ten
sessions by default, so a further one is made when those are taken.
"""

import contextlib
import os
import shlex
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from terax_qt.hosts import askpass, control_socket
from terax_qt.hosts.base import NO_PIXELS, EnvChanges, Host, Pixels, Process, Pty, PtyStarter
from terax_qt.hosts.remote.channel import new_mark, open_channel
from terax_qt.hosts.remote.transport import Ask, Offline, Transport

# One is left over for a session that has ended here and not yet there.
SESSIONS_PER_CONNECTION = 9
_OPTIONS = (
    "RemoteCommand=none",
    "EscapeChar=none",
    "LogLevel=ERROR",
    "ControlPersist=no",
    "ConnectTimeout=15",
    "ServerAliveInterval=5",
    "ServerAliveCountMax=3",
)
_GUEST = ("ControlMaster=no", "BatchMode=yes", "ClearAllForwardings=yes", "PermitLocalCommand=no")
_NEEDS_USER = ("Permission denied", "Host key verification failed", "authentication failures")


class _Shared:
    """A connection that others use through its control socket."""

    def __init__(self) -> None:
        folder = os.path.dirname(control_socket.default_address())
        self.socket = os.path.join(folder, f"ssh-{new_mark()[:8]}")
        self.master: Process | None = None
        self.sessions: list[Callable[[], bool]] = []  # each says whether it still runs

    def has_room(self) -> bool:
        self.sessions = [runs for runs in self.sessions if runs()]
        alive = self.master and self.master.wait(0) is None
        return bool(alive) and len(self.sessions) < SESSIONS_PER_CONNECTION - 1


class SshTransport(Transport):
    """Starts programs over SSH."""

    # For a far program that is started through a terminal.
    env: ClassVar[EnvChanges] = {"TERM": "xterm-256color"}

    def __init__(self, local: Host, target: str) -> None:
        super().__init__(local, target)
        self._shares = local.system != "windows"
        self._lock = threading.RLock()
        self._shared: list[_Shared] = []
        self._ask: Ask | None = None
        self._login: tuple[Sequence[str], EnvChanges] | None = None  # while `connecting`
        self._first: Process | None = None

    @contextlib.contextmanager
    def connecting(self, ask: Ask | None) -> Iterator[None]:
        def answer(question: str) -> str | None:
            reply = ask(question) if ask else None
            if reply is None and self._first:
                self._first.kill()  # or it would send empty passwords until it is turned away
            return reply

        self._ask = ask or self._ask
        with self._lock, contextlib.ExitStack() as stack:
            asking = askpass.asking(self.local, self.local.home, answer)
            env = stack.enter_context(asking) if ask else {}
            self._login = ([] if env else ["BatchMode=yes"]), env
            try:
                yield
            finally:
                self._login = None

    def spawn(self, argv: Sequence[str]) -> Process:
        with self._lock:
            if self._login:
                return self._log_in(argv, *self._login)
            shared = self._with_room()
            process = self._start(self._words(shared, "-T", argv))
            if shared:
                shared.sessions.append(lambda: process.wait(0) is None)
            return process

    def open_pty(
        self,
        argv: Sequence[str],
        cols: int,
        rows: int,
        pixels: Pixels = NO_PIXELS,
        keep: PtyStarter | None = None,
    ) -> Pty:
        import psutil

        with self._lock:
            shared = self._with_room()
            words = self._words(shared, "-tt", argv)
            pty = self.local.open_pty(words, self.local.home, self.env, cols, rows, pixels, keep)
            if shared:
                with contextlib.suppress(psutil.NoSuchProcess):
                    shared.sessions.append(psutil.Process(pty.pid).is_running)
            return pty

    def dial(self, port: int) -> Process:
        shared = next(iter(self._shared), None)
        return self._start(self._words(shared, f"-Wlocalhost:{port}", ()))

    def close(self) -> None:
        shared, self._shared = self._shared, []
        for process in filter(None, (self._first, *(each.master for each in shared))):
            if process.wait(0) is None:
                process.kill()
        for each in shared:
            with contextlib.suppress(OSError):
                os.unlink(each.socket)
        for each in shared[1:]:  # the first is its connection's to close
            if each.master:
                each.master.close()

    def explain(self, stdout: bytes, stderr: bytes) -> Offline:
        if self._first and self._login and self._first.wait(0) == -9 and not stderr.strip():
            return Offline("The login was cancelled", needs_user=True)
        reason = super().explain(stdout, stderr).strerror or ""
        return Offline(reason, any(words in reason for words in _NEEDS_USER))

    def _log_in(self, argv: Sequence[str], options: Sequence[str], env: EnvChanges) -> Process:
        shared = _Shared() if self._shares else None
        options = [*options, *["ControlMaster=yes"] * self._shares]
        options += ["ClearAllForwardings=yes"] * bool(self._shared)
        self._first = self._start(self._words(shared, "-T", argv, options), env)
        if shared:
            shared.master = self._first
            self._shared.append(shared)
        return self._first

    def _with_room(self) -> _Shared | None:
        if not self._shares:
            return None
        if not self._shared:
            raise Offline("The connection was lost")
        if not (shared := next(filter(_Shared.has_room, self._shared), None)):
            with self.connecting(self._ask):
                open_channel(self, "exec cat")
            shared = self._shared[-1]
        return shared

    def _words(
        self,
        shared: _Shared | None,
        mode: str,
        argv: Sequence[str],
        options: Sequence[str] = _GUEST,
    ) -> list[str]:
        words = ["ssh", mode, *(f"-o{option}" for option in (*options, *_OPTIONS))]
        words += ["-S", shared.socket.replace("%", "%%") if shared else "none"]
        return [*words, "--", self.target, *([f"exec {shlex.join(argv)}"] if argv else [])]

    def _start(self, words: Sequence[str], env: EnvChanges | None = None) -> Process:
        return self.local.spawn(words, self.local.home, env)


def aliases(local: Host) -> list[str]:
    """The hosts that `~/.ssh/config` names, through its `Include` lines too."""
    import glob

    folder = os.path.join(local.home, ".ssh")
    files, names = [os.path.join(folder, "config")], []
    for file in files:
        try:
            lines = local.read_bytes(file, 1 << 22).decode("utf-8-sig", "replace").splitlines()
        except OSError:
            continue
        for line in lines:
            with contextlib.suppress(ValueError):
                keyword, *values = shlex.split(line.replace("=", " ", 1).replace("\\", "/"), True)
                if keyword.lower() == "host":
                    names += [name for name in values if not set(name) & set("*?!")]
                elif keyword.lower() == "include":
                    for pattern in values:
                        found = glob.glob(os.path.join(folder, os.path.expanduser(pattern)))
                        files += sorted(set(map(os.path.realpath, found)) - set(files))
    return list(dict.fromkeys(names))
