"""One outside agent's process, with one session in it. Its methods block."""

import base64
import concurrent.futures
import contextlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar, cast

import acp
import anyio
from acp import schema

from terax_qt import __version__
from terax_qt.agent.acp.access import Access
from terax_qt.agent.acp.agents import PREFIX, Agent, Option
from terax_qt.agent.acp.client import CAPABILITIES, Client
from terax_qt.agent.acp.confinement import Confinement, start
from terax_qt.agent.acp.recorder import Recorder
from terax_qt.agent.acp.transport import PipeTransport
from terax_qt.agent.approval import Request
from terax_qt.agent.events import Emit, Notice, TurnEnded
from terax_qt.agent.peer import EventLoop, Peer
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError
from terax_qt.core.schema import acp as acp_settings
from terax_qt.services.models.types import Image

START_SECONDS = 60
STOP_SECONDS = 3
_POLL_SECONDS = 0.05
_AUTH_REQUIRED = acp.RequestError.auth_required().code
T = TypeVar("T")
_ENDINGS = {
    "cancelled": TurnEnded("stopped"),
    "max_turn_requests": TurnEnded("step_limit", "Paused at the agent's own step limit."),
    "refusal": TurnEnded("error", "The agent refused to go on."),
}


class AcpSession:
    """Starts an outside agent and sends it prompts."""

    def __init__(self, agent: Agent, confinement: Confinement, runtime: AgentRuntime, emit: Emit):
        self.agent, self.confinement = agent, confinement
        self.model = PREFIX + agent.name
        self._runtime = runtime
        self._emit = emit
        self._client = Client()
        self._peer = Peer(start(agent, confinement, runtime))
        self._loop = EventLoop()
        self._link: acp.core.ClientSideConnection | None = None
        self.id = ""
        self._sees_images = False
        self._mode_option = ""  # the id of its setting for the mode, if it has one
        self._ways_to_sign_in: list[Any] = []
        self.options: dict[str, Option] = {}

    @property
    def usable(self) -> bool:
        return bool(self.id) and not self._peer.ended

    @property
    def commands(self) -> dict[str, str]:
        return self._client.commands

    def open(self, cancel: Cancel, earlier: str = "") -> bool:
        """Returns whether it went back to the `earlier` session."""
        with self._explaining():
            hello = self._loop.run(self._greet, cancel)
            can = hello.agent_capabilities or schema.AgentCapabilities()
            self._sees_images = bool(can.prompt_capabilities and can.prompt_capabilities.image)
            self._ways_to_sign_in = [*(hello.auth_methods or ())]
            opening = partial(self._loop.run, partial(self._open, can, earlier), cancel)
            return self._signed_in(opening, cancel)

    def prompt(
        self, text: str, images: Sequence[Image], cancel: Cancel
    ) -> tuple[TurnEnded, list[str]]:
        """Run one prompt.

        Return how it ended, and the user's messages that came too late for it.
        """
        if images and not self._sees_images:
            self._emit(Notice(f"{self.model} cannot see images, so they were left out."))
        blocks: list[Any] = [schema.TextContentBlock(text=text)]
        for image in images if self._sees_images else ():
            data = base64.b64encode(image.data).decode()
            blocks.append(schema.ImageContentBlock(data=data, mime_type=image.media_type))
        # Also when the agent dies, so that no question of its stays on the screen.
        over = Cancel()
        access = Access(self.agent, self._runtime, self._emit, over)
        try:
            with self._explaining(), cancel.interrupting(over.cancel):
                start = partial(self._loop.start, partial(self._prompt, blocks, access))
                reason = self._signed_in(lambda: self._wait_for(start(), cancel), cancel)
        finally:
            over.cancel()
            self._client.end_terminals(running_too=cancel.cancelled)
        if reason == "max_tokens":
            self._emit(Notice("The answer was cut off at the model's limit."))
        return _ENDINGS.get(reason, TurnEnded("done")), access.notes

    def close(self) -> None:
        self._peer.close()
        if self._link:
            self._loop.run(self._link.close, Cancel())
        self._loop.close()
        self._client.end_terminals(running_too=True)

    async def _greet(self) -> schema.InitializeResponse:
        link = self._link = acp.connect_to_agent(cast(Any, self._client), PipeTransport(self._peer))
        about = schema.Implementation(name="terax-qt", title="Terax Qt", version=__version__)
        with anyio.fail_after(START_SECONDS):
            hello = await link.initialize(acp.PROTOCOL_VERSION, CAPABILITIES, about)
        if hello.protocol_version != acp.PROTOCOL_VERSION:
            raise TeraxError(
                f"it uses version {hello.protocol_version} of the protocol, which is not supported"
            )
        return hello

    async def _open(self, can: schema.AgentCapabilities, earlier: str) -> bool:
        assert self._link
        link, root, opened = self._link, self._runtime.workspace.root, cast(Any, None)
        with anyio.fail_after(START_SECONDS):
            with contextlib.suppress(acp.RequestError):  # it may have forgotten that session
                if earlier and can.session_capabilities and can.session_capabilities.resume:
                    opened = await link.resume_session(earlier, root, mcp_servers=[])
                elif earlier and can.load_session:
                    opened = await link.load_session(root, earlier, mcp_servers=[])
            is_resumed = opened is not None
            opened = opened or await link.new_session(root, mcp_servers=[])
        self.id = earlier if is_resumed else opened.session_id
        listed = opened.config_options or ()
        modes = [each.id for each in listed if each.category == "mode"]
        self._mode_option = modes[0] if modes and not opened.modes else ""
        # Its mode is not among them: that follows the chat's, which it could otherwise escape.
        selects = (it for it in listed if isinstance(it, schema.SessionConfigOptionSelect))
        self.options = {it.id: _option(it) for it in selects if it.id not in (*modes, "mode")}
        return is_resumed

    def _signed_in(self, work: Callable[[], T], cancel: Cancel) -> T:
        """Do the work, and again after a sign-in if the agent asks for one."""
        try:
            return work()
        except acp.RequestError as error:
            way = self._choose_sign_in(cancel) if error.code == _AUTH_REQUIRED else None
            if not (way and (link := self._link)):
                raise
        self._loop.run(lambda: link.authenticate(way), cancel)
        return work()

    def _choose_sign_in(self, cancel: Cancel) -> str | None:
        # One that states no type is the agent's own, whichever class the SDK gives it.
        own = (it for it in self._ways_to_sign_in if "type" not in it.model_fields_set)
        ways: dict[str, str] = {it.name: it.id for it in own}
        variables = self._runtime.user_environment.current().variables
        keys = (
            it for it in variables if it.endswith("_API_KEY") and it.startswith(self.agent.sign_in)
        )
        by_key = [id for id in ways.values() if re.search("api.?key", id, re.IGNORECASE)]
        for prefix in (key.partition("_")[0].lower() for key in keys) if by_key else ():
            return next((id for id in by_key if prefix in id), by_key[0])
        if not ways:
            return None
        title, text = f"Sign in to {self.agent.name}", "It may open your browser."
        answer = self._runtime.ask(Request("", "question", title, text, choices=(*ways,)), cancel)
        return ways.get(answer.note) if answer.approved else None

    async def _set_options(self) -> None:
        assert self._link
        wanted = self._runtime.settings[acp_settings.OPTIONS].get(self.agent.name, {})
        for id, value in wanted.items():
            if not (option := self.options.get(id)) or value not in option.choices:
                known = ", ".join(option.choices if option else self.options) or "none"
                raise TeraxError(
                    f"acp.options sets {id} = {value!r}, but the agent only offers: {known}"
                )
            if value != option.current:
                with anyio.fail_after(START_SECONDS):
                    await self._link.set_config_option(id, self.id, value)
                self.options[id] = option._replace(current=value)

    async def _set_mode(self) -> None:
        """Set the mode before each prompt, since the agent may have changed it during the last."""
        assert self._link
        ours = self._runtime.mode
        if not (wanted := self.agent.modes.get(ours)):
            return
        try:
            with anyio.fail_after(START_SECONDS):
                if self._mode_option:
                    await self._link.set_config_option(self._mode_option, self.id, wanted)
                else:
                    await self._link.set_session_mode(self.id, wanted)
        except acp.RequestError as error:
            refusal = (
                f"it cannot be used in {ours} mode, because it refused to switch to its own "
                f"mode {wanted}"
            )
            raise TeraxError(f"{refusal}: {error}") from None

    async def _prompt(self, blocks: list[Any], access: Access) -> str:
        assert self._link
        await self._set_options()
        await self._set_mode()
        root = self._runtime.host.paths.join(self._runtime.workspace.root, "")
        recorder = Recorder(self._emit, self._client.output_of, root)
        self._client.prompt = recorder, access
        try:
            return (await self._link.prompt(self.id, blocks)).stop_reason
        finally:
            self._client.prompt = None
            recorder.close()

    def _wait_for(self, answer: concurrent.futures.Future[str], cancel: Cancel) -> str:
        while not concurrent.futures.wait([answer], _POLL_SECONDS).done:
            if cancel.cancelled and (link := self._link):
                self._loop.start(lambda link=link: link.cancel(self.id))  # type: ignore[misc]
                if not concurrent.futures.wait([answer], STOP_SECONDS).done:
                    self._peer.close()
                    concurrent.futures.wait([answer], STOP_SECONDS)
                break
        return "cancelled" if cancel.cancelled else answer.result()

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            raise
        except Exception as error:
            raise TeraxError(f"{self.model}: {self._cause(error)}") from None

    def _cause(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"it did not answer within {START_SECONDS} s"
        if isinstance(error, TeraxError):
            return str(error)
        if not isinstance(error, acp.RequestError):
            return self._peer.last_words() or str(error)
        if error.code == _AUTH_REQUIRED:
            ways = "; ".join(way.description or way.name for way in self._ways_to_sign_in)
            return f"sign in to it in a terminal first. {ways}".strip()
        return f"{error} {json.dumps(error.data)[:500] if error.data else ''}".strip()


def _option(select: schema.SessionConfigOptionSelect) -> Option:
    flat: list[Any] = [it for each in select.options for it in getattr(each, "options", [each])]
    return Option(select.id, select.name, select.current_value, {it.value: it.name for it in flat})
