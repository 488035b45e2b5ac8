"""Commands in a session, and streams."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct

from terax_qt.agent.masking import learn_workspace, mask_result
from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.mcp.server.sessions import Busy
from terax_qt.agent.mcp.server.tools.base import OUTPUT_LIMIT, Output, Served
from terax_qt.agent.needs import Command
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import AgentRuntime, Denied
from terax_qt.agent.tools.commands import MAX_SECONDS, Seconds, Text
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import agent as options
from terax_qt.shell.execution.output import Outcome, head_and_tail
from terax_qt.shell.failures import classify

ErrorType = Literal[
    "network_error",
    "permission_error",
    "command_not_found",
    "package_not_found",
    "port_in_use",
    "timeout",
    "syntax_error",
    "command_failed",
    "denied",
    "session_busy",
]
_TYPES: dict[str, ErrorType] = {
    "network": "network_error",
    "permission": "permission_error",
    "command_not_found": "command_not_found",
    "package_not_found": "package_not_found",
    "port_in_use": "port_in_use",
    "timeout": "timeout",
}
_NO_STATE = "This connection has no session id. Name a session to keep state between commands."
MAX_WAIT_SECONDS = 300


class CommandResult(Output):
    """The output and exit code of a command."""

    output: str
    exit_code: int | None
    cwd: str
    truncated: bool
    error_type: ErrorType | None
    notes: list[str]

    @property
    def outcome(self) -> str:
        return f"exit {self.exit_code}" if self.exit_code is not None else str(self.error_type)

    @property
    def failed(self) -> bool:
        return self.exit_code is None


class _InSession(Served):
    changes_things = True
    command: Text
    session: Annotated[str, Meta(max_length=100)] = ""
    outside_sandbox: bool = False

    @contextmanager
    def prepared(self, runtime: AgentRuntime, cancel: Cancel) -> Iterator[Command]:
        assert isinstance(cancel, ClientCall)
        with cancel.sessions.using(cancel, self.session, self._seconds(runtime)) as session:
            cancel.session, session.command = session, self.command
            yield runtime.commands.need(self.command, self.outside_sandbox, session.shell)

    def _seconds(self, runtime: AgentRuntime) -> float:
        seconds: float = getattr(self, "timeout", 0) or runtime.settings[options.COMMAND_TIMEOUT]
        return min(seconds, MAX_SECONDS)


class ExecuteCommand(_InSession):
    """Run a command, exactly as written, in a long-lived bash that starts at the project's root and
    keeps its folder, variables and functions. `session` names a separate shell, which other clients
    can share by that name. There is no terminal and no input. `timeout` is in seconds; for what
    keeps running, use start_stream. Set `outside_sandbox` only when a note in a result says so."""

    name = "execute_command"
    output = CommandResult
    timeout: Seconds = 0

    def refusal(self, call: ClientCall, error: Exception) -> CommandResult | None:
        if not isinstance(error, Denied | Busy):
            return None
        cwd = call.session.shell.cwd if call.session else call.runtime.workspace.root
        kind: ErrorType = "denied" if isinstance(error, Denied) else "session_busy"
        return CommandResult("", None, cwd, False, kind, [str(error)])

    def serve(self, call: ClientCall, need: Command, decision: Decision) -> CommandResult:
        assert call.session
        runtime, seconds = call.runtime, self._seconds(call.runtime)
        outcome = runtime.commands.run(need, decision, seconds, call, session=call.session.shell)
        notes = [*outcome.notes]
        if outcome.exit_code is None:
            notes.append(
                f"It was stopped after {seconds:g} s. Use start_stream for long-running commands."
            )
        notes += [] if self.session or call.client else [_NO_STATE]
        text = mask_result(
            runtime.workspace, outcome.output, may_have_written=not decision.only_reads
        )
        return CommandResult(
            head_and_tail(text, OUTPUT_LIMIT),
            outcome.exit_code,
            outcome.cwd,
            outcome.truncated or len(text) > OUTPUT_LIMIT,
            self._error_type(outcome),
            notes,
        )

    def _error_type(self, outcome: Outcome) -> ErrorType | None:
        code = outcome.exit_code
        if code == 0:
            return None
        if failure := classify(self.command, code, outcome.output, timed_out=code is None):
            return _TYPES[failure.kind]
        words = outcome.output[-2000:]
        is_syntax = code == 2 and ("syntax error" in words or "unexpected EOF" in words)
        return "syntax_error" if is_syntax else "command_failed"


class Started(Output):
    """A stream has started."""

    stream_id: int
    sandboxed: bool


class StartStream(_InSession):
    """Start a command that keeps running, such as `tail -f` or a server, in the folder and with the
    variables of a session. Follow it with read_stream. Only other sandboxed commands
    can reach a server in the sandbox; for anything else, start it with `outside_sandbox`."""

    name = "start_stream"
    output = Started

    def serve(self, call: ClientCall, need: Command, decision: Decision) -> Started:
        assert call.session
        start = partial(call.runtime.commands.spawn, need, decision, call.session.shell)
        id = call.streams.start(start, call.name, need.cwd)
        return Started(id, decision.confinement != "none")


class Chunk(Struct):
    """One numbered line of a stream."""

    number: int
    text: str


class Chunks(Output):
    """A stream's new lines."""

    chunks: list[Chunk]
    is_last: bool
    exit_code: int | None
    dropped: int


class ReadStream(Served):
    """A stream's lines, as chunks numbered from 1: those after the number `after`, by default after
    the last that you read. It waits up to `wait` seconds for one. `is_last` says that the command
    has ended and nothing follows; `dropped` counts lines that were too old to be kept."""

    name = "read_stream"
    output = Chunks
    stream_id: int
    after: Annotated[int, Meta(ge=-1, le=1 << 53)] = -1
    wait: Seconds = 2

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def serve(self, call: ClientCall, need: None, decision: Decision) -> Chunks:
        stream = call.streams.find(self.stream_id)
        after = stream.read_up_to.get(call.client, 0) if self.after < 0 else self.after
        deadline = time.monotonic() + min(self.wait, MAX_WAIT_SECONDS)
        while True:
            exit_code, seen = stream.shell.exit_code, stream.lines.bytes_seen
            found, newest = stream.lines.after(after, OUTPUT_LIMIT)
            if found or exit_code is not None or (left := deadline - time.monotonic()) <= 0:
                break
            stream.shell.wait_for_output(seen, left, call)
        stream.read_up_to[call.client] = last = found[-1][0] if found else after
        is_last = exit_code is not None and last >= newest
        dropped = found[0][0] - after - 1 if found else 0
        learn_workspace(call.runtime.workspace, search=False)  # it may have written a secret
        return Chunks([Chunk(*each) for each in found], is_last, exit_code, dropped)


class Stopped(Output):
    """A stream has ended."""

    exit_code: int | None


class StopStream(Served):
    """End a stream and all that it started. Its lines can still be read."""

    name = "stop_stream"
    output = Stopped
    changes_things = True
    stream_id: int

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def serve(self, call: ClientCall, need: None, decision: Decision) -> Stopped:
        shell = call.streams.find(self.stream_id).shell
        shell.kill()
        return Stopped(shell.exit_code)
