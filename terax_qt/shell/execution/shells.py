"""All the shells of one chat or MCP client. Safe on any thread."""

import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import EnvChanges, Host, Process
from terax_qt.shell.execution.background import BackgroundShell
from terax_qt.shell.execution.launcher import Confinement, Follower, Launcher, OnOutput, RunOptions
from terax_qt.shell.execution.oneshot import run_once
from terax_qt.shell.execution.output import Outcome
from terax_qt.shell.execution.plain_session import PlainSession
from terax_qt.shell.execution.session import ShellSession
from terax_qt.shell.sandbox.profiles import Mount
from terax_qt.shell.sandbox.sandbox import Sandbox

MAX_SESSIONS = 128
MAX_BACKGROUND = 64


class Shells:
    """Runs one-shot, persistent and background commands."""

    def __init__(self, host: Host, root: str, settings: Settings, origin: str = "") -> None:
        """With `origin`, `root` is a copy that links to folders there."""
        self.sandbox = Sandbox(host, root, settings, origin)
        # Given the pid and text of each background command, to watch it for servers.
        self.follow: Callable[[int, str], Follower] | None = None
        self._launcher = Launcher(host, self.sandbox)
        self._root = root
        self._lock = threading.Lock()
        self._sessions: dict[str, ShellSession] = {}
        self._background: dict[int, BackgroundShell] = {}
        self._ids = itertools.count(1)

    @property
    def shell(self) -> str:
        return self._launcher.shell

    def session(self, name: str) -> ShellSession:
        with self._lock:
            if name not in self._sessions:
                if len(self._sessions) >= MAX_SESSIONS:
                    raise TeraxError(f"There are {MAX_SESSIONS} sessions already; use one of them")
                kind = ShellSession if self.shell == "bash" else PlainSession
                self._sessions[name] = kind(self._launcher, self._root)
            return self._sessions[name]

    def forget_session(self, name: str) -> None:
        """Remove a session, for the caller to close. The next use of the name starts afresh."""
        with self._lock:
            self._sessions.pop(name, None)

    def sessions(self) -> dict[str, ShellSession]:
        with self._lock:
            return dict(self._sessions)

    def run(
        self,
        command: str,
        launch: RunOptions,
        session: ShellSession | None,
        timeout: float,
        cancel: Cancel,
        on_output: OnOutput,
    ) -> Outcome:
        with self._disarming(launch.confinement) as notes:
            if session:
                outcome = session.run(command, launch, timeout, cancel, on_output)
            else:
                outcome = run_once(self._launcher, command, launch, timeout, cancel, on_output)
        return outcome._replace(notes=(*outcome.notes, *notes), blocked=bool(notes))

    def words(self, command: str) -> list[str]:
        """What starts `command` in a fresh shell."""
        return self._launcher.shell_words(command)

    def spawn(
        self, command: str, words: list[str], launch: RunOptions, follower: Follower | None = None
    ) -> BackgroundShell:
        """Start `words` in the background. `command` is what lists show of it."""
        finished = [shell for shell in self.background() if not shell.running]
        if len(self.background()) - len(finished) >= MAX_BACKGROUND:
            raise TeraxError(
                f"{MAX_BACKGROUND} background commands are already running; end one first"
            )
        launcher = self._launcher
        absent = self.sandbox.absent_guarded() if launch.confinement == "workspace" else []
        process = launcher.spawn(words, launch, launcher.mounts(launch))
        watched = self.follow(process.pid, command) if self.follow else None
        feed, end = follower or watched or (len, lambda: None)

        def ended() -> None:
            end()
            self.sandbox.disarm(absent, in_place=True)

        with self._lock:
            for old in finished[:-MAX_BACKGROUND]:
                self._background.pop(old.id, None)
            shell = BackgroundShell(next(self._ids), command, process, feed, ended)
            self._background[shell.id] = shell
        return shell

    def start_agent(self, argv: list[str], env: EnvChanges, mounts: list[Mount] | None) -> Process:
        """Start an outside agent, which has the network. The caller ends it."""
        return self._launcher.start_agent(argv, self._root, env, mounts)

    def background(self) -> list[BackgroundShell]:
        with self._lock:
            return list(self._background.values())

    def find(self, id: int) -> BackgroundShell:
        if shell := self._background.get(id):
            return shell
        raise TeraxError(f"There is no background command with the id {id}")

    def kill(self, id: int) -> None:
        self.find(id).kill()

    def close(self) -> None:
        for shell in self.background():
            shell.kill()
        for session in self.sessions().values():
            session.close()
        self._launcher.close()
        self.sandbox.close()

    @contextmanager
    def _disarming(self, confinement: Confinement) -> Iterator[list[str]]:
        absent = self.sandbox.absent_guarded() if confinement == "workspace" else []
        notes: list[str] = []
        try:
            yield notes
        finally:
            notes += self.sandbox.disarm(absent)
