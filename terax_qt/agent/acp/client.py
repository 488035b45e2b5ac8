"""Our side of the protocol: the methods that an outside agent calls, on the event loop."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import anyio
import anyio.to_thread
from acp import RequestError, schema

from terax_qt.agent.acp.access import Access
from terax_qt.agent.acp.recorder import Recorder
from terax_qt.core.errors import Cancelled, TeraxError, describe
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.execution.background import BackgroundShell

T = TypeVar("T")
CAPABILITIES = schema.ClientCapabilities(
    fs=schema.FileSystemCapabilities(read_text_file=True, write_text_file=True), terminal=True
)
_INTERNAL_ERROR = -32603
_POLL_SECONDS = 0.02


class Client:
    """Serves an outside agent's requests for files, terminals and permission."""

    def __init__(self) -> None:
        self.prompt: tuple[Recorder, Access] | None = None  # between prompts, it may do nothing
        self.commands: dict[str, str] = {}  # its slash commands, described
        self._terminals: dict[str, tuple[BackgroundShell, int | None]] = {}

    def output_of(self, terminal_id: str) -> str:
        found = self._terminals.get(terminal_id)
        return redact(found[0].log().text) if found else ""

    async def session_update(self, session_id: str, update: object, **_: Any) -> None:
        if isinstance(update, schema.AvailableCommandsUpdate):
            self.commands = {it.name: it.description for it in update.available_commands}
        elif self.prompt:
            self.prompt[0].record(update)

    async def request_permission(
        self,
        session_id: str,
        tool_call: schema.ToolCallUpdate,
        options: list[schema.PermissionOption],
        **_: Any,
    ) -> schema.RequestPermissionResponse:
        """Answer the agent's request to use a tool.

        Never "always": the agent would store that, and stop putting its calls to our policy.
        """
        recorder, access = self._running()
        call, wanted = recorder.track(tool_call, asking=True), "allow_once"
        try:
            await anyio.to_thread.run_sync(access.permit, call)
        except (TeraxError, OSError) as error:
            call.denial, wanted = describe(error), "reject_once"
        except Cancelled:
            wanted = ""
        chosen = next((each.option_id for each in options if each.kind == wanted), None)
        return schema.RequestPermissionResponse(
            outcome=schema.DeniedOutcome(outcome="cancelled")
            if chosen is None
            else schema.AllowedOutcome(outcome="selected", option_id=chosen)
        )

    async def read_text_file(
        self,
        session_id: str,
        path: str,
        line: int | None = None,
        limit: int | None = None,
        **_: Any,
    ) -> schema.ReadTextFileResponse:
        text = await _aside(partial(self._running()[1].read, path, line, limit))
        return schema.ReadTextFileResponse(content=text)

    async def write_text_file(self, session_id: str, path: str, content: str, **_: Any) -> None:
        await _aside(partial(self._running()[1].write, path, content))

    async def create_terminal(
        self,
        session_id: str,
        command: str,
        args: list[str] | None = None,
        env: list[schema.EnvVariable] | None = None,
        cwd: str | None = None,
        output_byte_limit: int | None = None,
        **_: Any,
    ) -> schema.CreateTerminalResponse:
        variables = {each.name: each.value for each in env or ()}
        shell = await _aside(partial(self._running()[1].spawn, command, args or (), variables, cwd))
        self._terminals[str(shell.id)] = shell, output_byte_limit
        return schema.CreateTerminalResponse(terminal_id=str(shell.id))

    async def terminal_output(
        self, session_id: str, terminal_id: str, **_: Any
    ) -> schema.TerminalOutputResponse:
        shell, limit = self._terminal(terminal_id)
        code, whole = shell.exit_code, self.output_of(terminal_id).encode()
        kept = whole[max(0, len(whole) - limit) :] if limit is not None else whole
        return schema.TerminalOutputResponse(
            output=kept.decode(errors="ignore"),
            truncated=len(kept) < len(whole) or shell.log().dropped > 0,
            exit_status=None if code is None else schema.TerminalExitStatus(exit_code=code),
        )

    async def wait_for_terminal_exit(
        self, session_id: str, terminal_id: str, **_: Any
    ) -> schema.WaitForTerminalExitResponse:
        shell = self._terminal(terminal_id)[0]
        while shell.running:
            await anyio.sleep(_POLL_SECONDS)
        return schema.WaitForTerminalExitResponse(exit_code=shell.exit_code)

    async def kill_terminal(self, session_id: str, terminal_id: str, **_: Any) -> None:
        await _aside(self._terminal(terminal_id)[0].kill)

    async def release_terminal(self, session_id: str, terminal_id: str, **_: Any) -> None:
        """End a terminal. Its output is kept until the prompt ends, for the row that shows it."""
        await self.kill_terminal(session_id, terminal_id)

    def end_terminals(self, running_too: bool) -> None:
        """End every command that the agent started. Blocks."""
        for terminal_id, (shell, _) in [*self._terminals.items()]:
            if running_too or not shell.running:
                shell.kill()
                del self._terminals[terminal_id]

    def _running(self) -> tuple[Recorder, Access]:
        if self.prompt is None:
            raise RequestError(_INTERNAL_ERROR, "No prompt is being answered")
        return self.prompt

    def _terminal(self, terminal_id: str) -> tuple[BackgroundShell, int | None]:
        if terminal_id not in self._terminals:
            raise RequestError.resource_not_found(terminal_id)
        return self._terminals[terminal_id]


async def _aside(work: Callable[[], T]) -> T:
    try:
        return await anyio.to_thread.run_sync(work)
    except Cancelled:
        raise RequestError.request_cancelled() from None
    except FileNotFoundError as error:
        raise RequestError.resource_not_found(error.filename) from None
    except (TeraxError, OSError) as error:
        raise RequestError(_INTERNAL_ERROR, describe(error)) from None
