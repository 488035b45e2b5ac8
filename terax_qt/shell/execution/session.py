"""A shell whose folder, variables, functions and aliases last from one command to the next."""

import shlex
import threading
import time

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.shell.execution.bash_process import BashProcess
from terax_qt.shell.execution.launcher import Launcher, OnOutput, RunOptions, check_command
from terax_qt.shell.execution.output import Outcome
from terax_qt.shell.execution.state import State

_START_SECONDS = 30
# How long a sandboxed shell goes on before the workspace is searched for new secret files.
_RECHECK_SECONDS = 2.0
_REPLACED = "The shell ended. The next command gets a new one, with the state from before this one."


class ShellSession:
    """A shell that keeps its state between commands.

    Hold `lock` from judging a command until it has run, so that `cwd` cannot move between.
    """

    def __init__(self, launcher: Launcher, root: str) -> None:
        self.lock = threading.RLock()
        self._launcher = launcher
        self._root = root
        self._state = self._fresh = State(root, {}, {}, {})
        self._bash: BashProcess | None = None
        self._launch: RunOptions | None = None
        self._view: object = None
        self._checked_at = 0.0
        self._altered = False

    @property
    def cwd(self) -> str:
        return self._state.cwd

    @property
    def pid(self) -> int | None:
        return self._bash.pid if self._bash else None

    def meaning_changes(self) -> list[str]:
        return self._state.meaning_changes() or (["shell settings"] if self._altered else [])

    def mark_altered(self) -> None:
        """Note a change that no report shows, such as a trap or `hash -p`."""
        self._altered = True

    def words_for(self, command: str) -> list[str]:
        """Return the words that run a command beside this shell, with its folder and variables."""
        state = self._state
        script = (
            f"{state.restoring_script()}\n[[ . -ef {shlex.quote(self.cwd)} ]] || exit\n{command}"
        )
        check_command(script)
        return [*self._bash_words(), "-O", "expand_aliases", "-c", script]

    def run(
        self,
        command: str,
        launch: RunOptions,
        timeout: float,
        cancel: Cancel,
        on_output: OnOutput | None = None,
    ) -> Outcome:
        check_command(command)
        with self.lock:
            bash = self._ready(launch._replace(cwd=self._root), cancel)
            reply = bash.run(command, timeout, cancel, on_output)
            if reply.state:
                self._state = reply.state.since(self._fresh)._replace(
                    cwd=reply.state.cwd or self.cwd
                )
            notes = () if reply.state else (_REPLACED,)
            capture = reply.capture
            return Outcome(capture.text(), reply.exit_code, self.cwd, capture.truncated, notes)

    def close(self) -> None:
        bash, self._bash = self._bash, None
        if bash:
            bash.close()

    def _bash_words(self) -> list[str]:
        return ["/usr/bin/env", *self._state.function_imports(), self._launcher.program]

    def _ready(self, launch: RunOptions, cancel: Cancel) -> BashProcess:
        """Return the running shell, or a new one with its state if `launch` is another."""
        bash = self._bash if self._bash and self._bash.alive and launch == self._launch else None
        recent = time.monotonic() - self._checked_at < _RECHECK_SECONDS
        if bash and recent:
            return bash
        host, mounts = self._launcher.host, self._launcher.mounts(launch)
        # Saving a hidden file by renaming over it lifts its cover, so its date is part of the view.
        view = [
            (mount, mount.access == "hidden_file" and host.stat(mount.path))
            for mount in mounts or ()
        ]
        self._checked_at, self._launch = time.monotonic(), launch
        if bash and view == self._view:
            return bash
        self.close()
        argv = [*self._bash_words(), "--noprofile", "--norc", "-s"]
        bash = BashProcess(self._launcher.spawn(argv, launch, mounts, merge_stderr=False))
        self._bash, self._view = bash, view
        fresh = bash.run("", _START_SECONDS, cancel)
        if not fresh.state:
            raise TeraxError(f"The shell did not start: {fresh.capture.text().strip()}")
        self._fresh = fresh.state
        restored = bash.run(self._state.restoring_script(), _START_SECONDS, cancel).state
        if restored and restored.cwd != self.cwd:
            lost, self._state = self.cwd, self._state._replace(cwd=restored.cwd)
            raise TeraxError(
                f"The shell's folder {lost} is gone or hidden by the sandbox, so the command was "
                f"not run. The shell is now in {self.cwd}."
            )
        return bash
