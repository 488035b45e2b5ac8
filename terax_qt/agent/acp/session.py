"""One outside agent's process, with one session in it. Its methods block."""

import base64
import concurrent.futures
import contextlib
import json
from collections.abc import Iterator, Sequence
from typing import Any, cast

import acp
import anyio
from acp import schema

from terax_qt import __version__
from terax_qt.agent.acp.access import Access
from terax_qt.agent.acp.agents import PREFIX, Agent
from terax_qt.agent.acp.client import CAPABILITIES, Client
from terax_qt.agent.acp.confinement import Confinement, start
from terax_qt.agent.acp.recorder import Recorder
from terax_qt.agent.events import Emit, Notice, TurnEnded
from terax_qt.agent.peer import EventLoop, Peer
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError
from terax_qt.services.models.types import Image

START_SECONDS = 60
STOP_SECONDS = 3
_POLL_SECONDS = 0.05
_ENDINGS = {
    "cancelled": TurnEnded("stopped"),
    "max_turn_requests": TurnEnded("step_limit", "Paused at the agent's own step limit."),
    "refusal": TurnEnded("error", "The agent refused to go on."),
}


class _Transport:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer

    async def send(self, message: dict[str, Any]) -> None:
        await self._peer.send(json.dumps(message).encode())

    async def receive(self) -> dict[str, Any] | None:
        while line := await self._peer.receive():
            with contextlib.suppress(ValueError, RecursionError):  # agents print stray lines
                if isinstance(message := json.loads(line), dict):
                    return message
        return None

    async def close(self) -> None:
        """Do nothing: the session ends the process."""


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
        self._id = ""
        self._sees_images = False
        self._mode_option = ""  # the id of its setting for the mode, if it has one
        self._ways_to_sign_in: list[str] = []

    @property
    def usable(self) -> bool:
        return bool(self._id) and not self._peer.ended

    def open(self, cancel: Cancel) -> None:
        with self._explaining():
            self._loop.run(self._open, cancel)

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
        access = Access(self._runtime, self._emit, over)
        try:
            with self._explaining(), cancel.interrupting(over.cancel):
                answer = self._loop.start(lambda: self._prompt(blocks, access))
                reason = self._wait_for(answer, cancel)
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

    async def _open(self) -> None:
        link = self._link = acp.connect_to_agent(cast(Any, self._client), _Transport(self._peer))
        about = schema.Implementation(name="terax-qt", title="Terax Qt", version=__version__)
        with anyio.fail_after(START_SECONDS):
            hello = await link.initialize(acp.PROTOCOL_VERSION, CAPABILITIES, about)
            if hello.protocol_version != acp.PROTOCOL_VERSION:
                raise TeraxError(f"it speaks version {hello.protocol_version} of the protocol")
            takes = hello.agent_capabilities and hello.agent_capabilities.prompt_capabilities
            self._sees_images = bool(takes and takes.image)
            self._ways_to_sign_in = [
                way.description or way.name for way in hello.auth_methods or ()
            ]
            opened = await link.new_session(self._runtime.workspace.root, mcp_servers=[])
        self._id = opened.session_id
        options = () if opened.modes else opened.config_options or ()
        self._mode_option = next((each.id for each in options if each.category == "mode"), "")

    async def _set_mode(self) -> None:
        """Set the mode before each prompt, since the agent may have changed it during the last."""
        assert self._link
        ours = self._runtime.mode
        if not (wanted := self.agent.modes.get(ours)):
            return
        try:
            with anyio.fail_after(START_SECONDS):
                if self._mode_option:
                    await self._link.set_config_option(self._mode_option, self._id, wanted)
                else:
                    await self._link.set_session_mode(self._id, wanted)
        except acp.RequestError as error:
            refusal = f"it cannot be held to the mode {ours}, for it refused its own mode {wanted}"
            raise TeraxError(f"{refusal}: {error}") from None

    async def _prompt(self, blocks: list[Any], access: Access) -> str:
        assert self._link
        await self._set_mode()
        recorder = Recorder(self._emit, self._client.output_of)
        self._client.prompt = recorder, access
        try:
            return (await self._link.prompt(self._id, blocks)).stop_reason
        finally:
            self._client.prompt = None
            recorder.close()

    def _wait_for(self, answer: concurrent.futures.Future[str], cancel: Cancel) -> str:
        while not concurrent.futures.wait([answer], _POLL_SECONDS).done:
            if cancel.cancelled and (link := self._link):
                self._loop.start(lambda link=link: link.cancel(self._id))  # type: ignore[misc]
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
        if error.code == acp.RequestError.auth_required().code:
            ways = "; ".join(self._ways_to_sign_in)
            return f"sign in to it in a terminal first. {ways}".strip()
        return f"{error} {json.dumps(error.data)[:500] if error.data else ''}".strip()
