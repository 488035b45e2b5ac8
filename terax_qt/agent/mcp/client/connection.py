"""One chat's link to one server, through the official SDK."""

import contextlib
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

import anyio
import anyio.to_thread
import httpx2
import mcp_types
from anyio.abc import TaskGroup
from mcp import Client, MCPError
from mcp.client.oauth import BrowserAuth
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage

from terax_qt import __version__
from terax_qt.agent.mcp.client.config import ConfiguredServer, ServerConfig
from terax_qt.agent.mcp.client.credentials import Credentials
from terax_qt.agent.mcp.client.token_store import TokenStore
from terax_qt.agent.peer import EventLoop, Peer, start_server
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError, describe
from terax_qt.hosts.base import Host, absolute
from terax_qt.services.secrets.redact import redact

T = TypeVar("T")
MAX_ITEMS = 1000  # of tools, of prompts and of resources
CALL_SECONDS = 600
_CLOSE_SECONDS = 2


class McpConnection:
    """A connection to one MCP server.

    Starts connecting at once. `settled` is set when it has its tools, a `problem` or a
    `sign_in_url`.
    """

    def __init__(self, loop: EventLoop, server: ConfiguredServer, host: Host, folder: str) -> None:
        self.server = server
        self.tools: list[mcp_types.Tool] = []
        self.prompts: list[mcp_types.Prompt] = []
        self.problem = self.instructions = self.sign_in_url = ""
        self.has_resources = self._was_refused = False
        self._logged = deque[str](maxlen=200)
        self._helpers: TaskGroup | None = None
        self.settled = threading.Event()
        self.credentials = Credentials(host, folder)
        self._loop, self._host, self._folder = loop, host, folder
        self._peer: Peer | None = None
        self._client: Client | None = None
        self._leaving = anyio.Event()
        self._left = threading.Event()
        self._task = loop.start(self._hold)

    @property
    def lost(self) -> bool:
        """Whether it worked once and has failed since, so that a restart may help."""
        return bool(self.tools) and (self._client is None or bool(self._peer and self._peer.ended))

    @property
    def state(self) -> str:
        if self._client:
            return "ended" if self.lost else "ready"
        if self.problem:
            return "failed"
        return "needs a sign-in" if self.sign_in_url else "starting"

    @property
    def log(self) -> str:
        parts = self._peer.log if self._peer else "", *self._logged, self.problem
        return redact(self.credentials.hide("\n".join(filter(None, parts))))

    def switch_name(self, tool: mcp_types.Tool) -> str:
        """A tool's name in the setting `mcp.disabled_tools`."""
        return f"{self.server.name}/{tool.name}"

    def ask(self, request: Callable[[Client], Awaitable[T]], cancel: Cancel) -> T:
        async def ask() -> T:
            if self._client is None:
                raise TeraxError(self.problem or "it has ended")
            with anyio.fail_after(CALL_SECONDS):
                return await request(self._client)

        try:
            return self._loop.run(ask, cancel)
        except Cancelled:
            raise
        except Exception as error:
            raise TeraxError(f"The MCP server {self.server.name}: {self._cause(error)}") from None

    def close(self) -> None:
        async def leave() -> None:
            self._leaving.set()

        if self._client:  # so that an HTTP server hears that its session is over
            self._loop.start(leave)
            self._left.wait(_CLOSE_SECONDS)
        self._task.cancel()
        self._left.wait(_CLOSE_SECONDS)

    async def _hold(self) -> None:
        try:
            entry = await anyio.to_thread.run_sync(self.credentials.fill, self.server.entry)
            about = mcp_types.Implementation(name="terax-qt", version=__version__)
            transport = self._over_http(entry) if entry.url else self._over_pipes(entry)
            heard = {"message_handler": self._on_message, "logging_callback": self._on_log}
            async with (
                Client(transport, client_info=about, cache=None, **heard) as client,  # type: ignore[arg-type]
                anyio.create_task_group() as self._helpers,
            ):
                await self._read_lists(client)
                self.instructions = client.instructions or ""
                self.has_resources = bool(client.server_capabilities.resources)
                self._client, self.sign_in_url = client, ""
                self._helpers.start_soon(self._listen, client)
                self.settled.set()
                await self._leaving.wait()
                self._helpers.cancel_scope.cancel()
        except Exception as error:
            self.problem = await anyio.to_thread.run_sync(self._cause, error)
        finally:
            self._client = None
            self.settled.set()
            with anyio.CancelScope(shield=True):
                if self._peer:
                    await anyio.to_thread.run_sync(self._peer.close)
            self._left.set()

    async def _read_lists(self, client: Client) -> None:
        offers = client.server_capabilities
        self.tools = await list_all(client.list_tools, "tools") if offers.tools else []
        with contextlib.suppress(MCPError):
            self.prompts = await list_all(client.list_prompts, "prompts") if offers.prompts else []

    async def _read_lists_again(self) -> None:
        with contextlib.suppress(MCPError, TeraxError):
            if client := self._client:
                await self._read_lists(client)

    async def _on_message(self, message: object) -> None:
        changes = mcp_types.ToolListChangedNotification, mcp_types.PromptListChangedNotification
        if isinstance(message, changes) and self._helpers:
            self._helpers.start_soon(self._read_lists_again)

    async def _listen(self, client: Client) -> None:
        """In the newer protocol, a server tells of changes only when it is asked to."""
        with contextlib.suppress(Exception):
            async with client.listen(tools_list_changed=True, prompts_list_changed=True) as changes:
                async for _ in changes:
                    await self._read_lists_again()

    async def _on_log(self, params: mcp_types.LoggingMessageNotificationParams) -> None:
        self._logged.append(f"{params.level}: {params.data}"[:1000])

    async def _offer_sign_in(self, url: str) -> None:
        """No browser opens by itself: the chat and the servers' panel offer the address."""
        self.sign_in_url = url
        self.settled.set()

    @contextlib.asynccontextmanager
    async def _over_http(self, entry: ServerConfig) -> AsyncIterator[Any]:
        auth = None
        if "authorization" not in map(str.lower, entry.headers):
            auth = BrowserAuth("Terax Qt", store=TokenStore(), open_url=self._offer_sign_in)
        named = "sse" if urlsplit(entry.url).path.rstrip("/").endswith("/sse") else ""
        if (entry.type.lower() or named) == "sse":
            async with sse_client(entry.url, entry.headers, auth=auth) as streams:
                yield streams
            return

        async def note_status(response: httpx2.Response) -> None:
            self._was_refused = response.status_code in (401, 403)

        timeout, hooks = httpx2.Timeout(30, read=CALL_SECONDS), {"response": [note_status]}
        async with (
            httpx2.AsyncClient(
                headers=entry.headers, timeout=timeout, auth=auth, event_hooks=hooks
            ) as http,
            streamable_http_client(entry.url, http_client=http) as streams,
        ):
            yield streams

    @contextlib.asynccontextmanager
    async def _over_pipes(self, entry: ServerConfig) -> AsyncIterator[Any]:
        """Speak MCP over a process's pipes.

        The SDK's own transport would start the program on this machine, not on the host.
        """
        await anyio.to_thread.run_sync(self._spawn, entry)
        peer = self._peer
        assert peer
        arrive, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, depart = anyio.create_memory_object_stream[SessionMessage]()

        async def read() -> None:
            with arrive, contextlib.suppress(anyio.BrokenResourceError):
                while line := await peer.receive():
                    with contextlib.suppress(ValueError):  # servers print stray lines
                        message = mcp_types.jsonrpc_message_adapter.validate_json(line)
                        await arrive.send(SessionMessage(message))

        async def write() -> None:
            with depart:
                async for each in depart:
                    text = each.message.model_dump_json(by_alias=True, exclude_unset=True)
                    await peer.send(text.encode())

        async with anyio.create_task_group() as pumps, incoming, outgoing:
            pumps.start_soon(read)
            pumps.start_soon(write)
            yield incoming, outgoing
            pumps.cancel_scope.cancel()

    def _spawn(self, entry: ServerConfig) -> None:
        folder = absolute(self._host, entry.cwd, self._folder)
        self._peer = Peer(start_server(self._host, [entry.command, *entry.args], folder, entry.env))

    def _cause(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        said = describe(error) if isinstance(error, OSError) else str(error) or describe(error)
        if self._was_refused:
            said = f"it needs a sign-in or a valid token. {said}"
        return self.credentials.hide((self._peer and self._peer.last_words()) or said)


async def list_all(list_page: Callable[..., Awaitable[Any]], what: str) -> list[Any]:
    found: list[Any] = []
    cursor = None
    for _ in range(MAX_ITEMS):
        page = await list_page(cursor=cursor)
        found += getattr(page, what)
        if len(found) > MAX_ITEMS:
            raise TeraxError(f"it has over {MAX_ITEMS:,} {what}")
        if not (cursor := page.next_cursor):
            break
    return found
