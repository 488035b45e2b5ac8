"""Tools that need a window: the user's terminal and the preview."""

import time
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from terax_qt.agent.context.attachments import describe_block
from terax_qt.agent.masking import SCREEN_COMMANDS, mask_blocks, mask_screen
from terax_qt.agent.needs import Typing, Visit
from terax_qt.agent.runtime import AgentRuntime, Denied
from terax_qt.agent.tools.base import Call, Context, Result, Tool
from terax_qt.agent.window import Preview, TerminalState
from terax_qt.core.errors import TeraxError
from terax_qt.services.models.types import Image
from terax_qt.shell.safety import check, visible

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.5


class _TerminalTool(Tool):
    @classmethod
    def available(cls, context: Context) -> bool:
        return context.runtime.window is not None

    def need(self, runtime: AgentRuntime) -> Typing | None:
        return None

    @staticmethod
    def _terminal(runtime: AgentRuntime, commands: int = 1) -> TerminalState:
        if state := runtime.window and runtime.window.terminal(commands):
            return state
        raise TeraxError("No terminal is open, or it is private")

    def _screen(self, runtime: AgentRuntime) -> str:
        state = self._terminal(runtime, SCREEN_COMMANDS)
        return mask_screen(runtime.workspace, state).rstrip()


class GetTerminalOutput(_TerminalTool):
    """The last `commands` that the user ran in their terminal, with folder, output and exit code;
    with 0, what is on its screen."""

    name = "get_terminal_output"
    parallel = True
    commands: Annotated[int, Meta(ge=0)] = 3

    def summary(self) -> str:
        return ""

    def run(self, call: Call, need: None) -> str:
        runtime = call.context.runtime
        state = self._terminal(runtime, self.commands)
        if not (blocks := state.blocks[-self.commands :] if self.commands else []):
            return f"The screen, in {state.cwd}:\n{self._screen(runtime)}"
        limit = call.context.output_limit // len(blocks)
        masked = mask_blocks(runtime.workspace, blocks, state.shell, limit)
        return "\n\n".join(map(describe_block, masked))


class SuggestCommand(_TerminalTool):
    """Put a one-line command on the user's prompt without running it, for them to check and run."""

    name = "suggest_command"
    command: Annotated[str, Meta(min_length=1)]

    def run(self, call: Call, need: None) -> str:
        runtime, command = call.context.runtime, self.command.strip()
        state = self._terminal(runtime)
        if not command.isprintable() or visible(command) != command:
            raise TeraxError("A suggestion is one line, with no control characters")
        judgement = check(command, shell=state.shell, cwd=state.cwd, home=runtime.host.home)
        if judgement.verdict == "block" or judgement.secret:
            raise Denied(f"Refused: {'; '.join(judgement.reasons)}.")
        assert runtime.window
        runtime.window.suggest_command(command)
        return "It is on the user's prompt, and has not run."


class SendTerminalInput(_TerminalTool):
    """Type into the user's visible terminal, to drive a REPL, a debugger or a prompt, then return
    its screen. Enter follows unless `enter` is false. The user is asked each time. `wait` is the
    most seconds to wait for the screen to settle."""

    name = "send_terminal_input"
    changes_things = True
    text: Annotated[str, Meta(max_length=20_000)]
    enter: bool = True
    wait: Annotated[float, Meta(ge=0, le=600)] = 5

    def need(self, runtime: AgentRuntime) -> Typing:
        state = self._terminal(runtime)
        text = self.text.replace("\r\n", "\n").replace("\r", "\n") + "\n" * self.enter
        return Typing(text, state.cwd, state.shell)

    def run(self, call: Call, need: Typing) -> str:
        runtime = call.context.runtime
        before = self._terminal(runtime)
        if (before.cwd, before.shell) != (need.cwd, need.shell):
            raise TeraxError("The terminal changed while the user was asked, so nothing was typed")
        assert runtime.window
        runtime.window.type_in_terminal(need.text.replace("\n", "\r"))
        screen, deadline = before.screen, time.monotonic() + self.wait
        settled_at = deadline
        while time.monotonic() < min(deadline, settled_at):
            call.cancel.sleep(_POLL_SECONDS)
            if (now := self._terminal(runtime).screen) != screen:
                screen, settled_at = now, time.monotonic() + _QUIET_SECONDS
        return self._screen(runtime)


class _PreviewTool(Tool):
    @classmethod
    def available(cls, context: Context) -> bool:
        return bool(context.runtime.window and context.runtime.window.preview)

    @staticmethod
    def _preview(runtime: AgentRuntime) -> Preview:
        assert runtime.window and runtime.window.preview
        return runtime.window.preview


class OpenPreview(_PreviewTool):
    """Open a web page, usually a dev server, in the preview tab."""

    name = "open_preview"
    url: Annotated[str, Meta(max_length=8000)]

    def need(self, runtime: AgentRuntime) -> Visit:
        url = self.url.strip() if "://" in self.url else f"http://{self.url.strip()}"
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise TeraxError(f"{self.url} is not a URL: {error}") from None
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise TeraxError("The preview opens only http and https addresses")
        return Visit(url, self._preview(runtime).is_dev_server(url))

    def run(self, call: Call, need: Visit) -> str:
        self._preview(call.context.runtime).open(need.url)
        return f"Opened {need.url}. Use read_preview to look at it."


class ReadPreview(_PreviewTool):
    """Read the page in the preview tab: its console messages, its text, or a screenshot."""

    name = "read_preview"
    what: Literal["console", "text", "screenshot"] = "text"

    def need(self, runtime: AgentRuntime) -> Visit:
        if url := self._preview(runtime).url():
            return Visit(url, self._preview(runtime).is_dev_server(url))
        raise TeraxError("No page is open; use open_preview first")

    def run(self, call: Call, need: Visit) -> str | Result:
        preview = self._preview(call.context.runtime)
        if preview.url() != need.url:
            raise TeraxError("The preview has moved to another page; try again")
        if self.what == "screenshot":
            return Result(need.url, images=(Image("image/png", preview.screenshot()),))
        return (preview.console() if self.what == "console" else preview.text()) or "(empty)"
