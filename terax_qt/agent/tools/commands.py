"""Tools that run commands: in a fresh shell, a persistent one, or the background."""

import contextlib
import time
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from terax_qt.agent.events import Status, ToolOutput
from terax_qt.agent.needs import Command
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Result, Tool
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import agent as options
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.execution.background import BackgroundShell
from terax_qt.shell.execution.output import plain_text
from terax_qt.shell.execution.session import ShellSession

Text = Annotated[str, Meta(min_length=1)]
Seconds = Annotated[float, Meta(ge=0)]
MAX_SECONDS = 3600
_LIVE_SECONDS = 0.1
_LIVE_BYTES = 8000
_FIRST_OUTPUT_SECONDS = 1.5


class _LiveOutput:
    """Passes on a running command's output, no faster than a person can follow it."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._pending = b""
        self._budget = float(_LIVE_BYTES)
        self._refilled_at = time.monotonic()

    def __call__(self, data: bytes) -> None:
        now = time.monotonic()
        earned = (now - self._refilled_at) / _LIVE_SECONDS * _LIVE_BYTES
        self._budget, self._refilled_at = min(self._budget + earned, _LIVE_BYTES), now
        self._pending = (self._pending + data)[-_LIVE_BYTES:]
        lines, newline, rest = self._pending.rpartition(b"\n")
        if newline and self._budget > 0:
            self._pending = rest
            self._budget -= max(len(lines), _LIVE_BYTES / 8)
            self._call.context.emit(ToolOutput(self._call.id, redact(plain_text(lines)) + "\n"))


class RunCommand(Tool):
    """Run a shell command in the workspace root, with the user's environment, and wait for it.
    The user's own last command runs in the folder where they ran it. There is no terminal and no
    input, and nothing lasts to the next call. `timeout` is in seconds. Set `outside_sandbox` only
    for a command that needs the internet or secrets, or must write outside the workspace or to
    .git; the user is then asked."""

    name = "run_command"
    command: Text
    timeout: Seconds = 0
    outside_sandbox: bool = False

    def need(self, runtime: AgentRuntime) -> Command:
        return runtime.commands.need(self.command, self.outside_sandbox, self._session(runtime))

    def run(self, call: Call, need: Command) -> Result:
        runtime, seconds = call.context.runtime, self._seconds(call)
        session = self._session(runtime)
        outcome = runtime.commands.run(
            need, call.decision, seconds, call.cancel, _LiveOutput(call), session
        )
        notes = [f"Exit code {outcome.exit_code}"]
        if outcome.exit_code is None:
            notes = [f"Timed out after {seconds:g} s, and was ended."]
            notes.append("Use shell_bg_spawn for what keeps running.")
        if outcome.cwd != runtime.workspace.root:
            notes.append(
                f"The shell is in {outcome.cwd}" if session else f"It ran in {outcome.cwd}"
            )
        lines = [outcome.output.rstrip("\n") or "(no output)"]
        lines += [f"[{note}]" for note in (*notes, *outcome.notes)]
        status: Status = "ok" if outcome.exit_code == 0 and not outcome.blocked else "error"
        return Result("\n".join(lines), status, (), outcome.exit_code is None, outcome.exit_code)

    def _session(self, runtime: AgentRuntime) -> ShellSession | None:
        return None

    def _seconds(self, call: Call) -> float:
        default = call.context.runtime.settings[options.COMMAND_TIMEOUT]
        return min(self.timeout or default, MAX_SECONDS)


class ShellSessionRun(RunCommand):
    """As run_command, but in a named shell where cd, export, functions and an activated virtual
    environment last to the next call. Sessions are apart from one another."""

    name = "shell_session_run"
    session: Annotated[str, Meta(max_length=100)] = "default"

    @contextlib.contextmanager
    def prepared(self, runtime: AgentRuntime, cancel: Cancel) -> Iterator[Command]:
        with self._session(runtime).lock:
            yield self.need(runtime)

    def _session(self, runtime: AgentRuntime) -> ShellSession:
        return runtime.shells.session(self.session or "default")


class ShellBgSpawn(Tool):
    """Start a command that keeps running, such as a dev server or a watcher. Your other
    commands and the user's preview can reach a server at its localhost address."""

    name = "shell_bg_spawn"
    changes_things = True
    command: Text
    outside_sandbox: bool = False

    def need(self, runtime: AgentRuntime) -> Command:
        return runtime.commands.need(self.command, self.outside_sandbox)

    def run(self, call: Call, need: Command) -> str:
        shell = call.context.runtime.commands.spawn(need, call.decision)
        shell.wait_for_output(0, _FIRST_OUTPUT_SECONDS, call.cancel)
        where = "" if call.decision.confinement == "none" else " in the sandbox"
        return f"Started{where}.\n{_new_output(call, shell)}"


class ShellBgLogs(Tool):
    """A background command's output since you last read it. `wait` is how many seconds to wait if
    there is none yet."""

    name = "shell_bg_logs"
    id: int
    wait: Seconds = 2

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def run(self, call: Call, need: None) -> str:
        shell = call.context.runtime.shells.find(self.id)
        shell.wait_for_output(shell.read_up_to, min(self.wait, MAX_SECONDS), call.cancel)
        return _new_output(call, shell)


class ShellBgList(Tool):
    """List the background commands."""

    name = "shell_bg_list"

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def run(self, call: Call, need: None) -> str:
        shells = call.context.runtime.shells.background()
        return (
            "\n".join(f"{_state(shell)} {shell.command}" for shell in shells) or "There are none."
        )


class ShellBgKill(Tool):
    """End a background command and all that it started."""

    name = "shell_bg_kill"
    id: int

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def run(self, call: Call, need: None) -> str:
        call.context.runtime.shells.kill(self.id)
        return _new_output(call, call.context.runtime.shells.find(self.id))


def _state(shell: BackgroundShell) -> str:
    state = "running" if shell.running else f"ended with exit code {shell.exit_code}"
    return f"[id {shell.id}: {state}]"


def _new_output(call: Call, shell: BackgroundShell) -> str:
    state, piece = _state(shell), shell.log(shell.read_up_to)
    shell.read_up_to = piece.next_offset
    dropped = f"[… {piece.dropped:,} earlier bytes are gone …]\n" if piece.dropped else ""
    return f"{dropped}{piece.text.rstrip() or '(no new output)'}\n{state}"
