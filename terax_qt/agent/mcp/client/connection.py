"""One chat's link to one server, through the official SDK."""

import contextlib
import threading
from collections.abc import AsyncIterator
from typing import Any

import anyio
import anyio.to_thread
import httpx2
import mcp_types
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage

from terax_qt import __version__
from terax_qt.agent.mcp.client.config import ConfiguredServer, ServerConfig
from terax_qt.agent.mcp.client.credentials import Credentials
from terax_qt.agent.peer import EventLoop, Peer, start_server
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError, describe
from terax_qt.hosts.base import Host, absolute

MAX_TOOLS = 1000
CALL_SECONDS = 600
_CLOSE_SECONDS = 2


class McpConnection:
    """A connection to one MCP server.

    Starts connecting at once. `settled` is set when it has its tools, or its `problem`.
    """

    def __init__(self, loop: EventLoop, server: ConfiguredServer, host: Host, folder: str) -> None:
        self.server = server
        self.tools: list[mcp_types.Tool] = []
        self.problem = ""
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

    def call(
        self, tool: str, arguments: dict[str, Any], cancel: Cancel
    ) -> mcp_types.CallToolResult:
        async def request() -> mcp_types.CallToolResult:
            if self._client is None:
                raise TeraxError(self.problem or "it has ended")
            return await self._client.call_tool(tool, arguments, CALL_SECONDS)

        try:
            return self._loop.run(request, cancel)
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
            async with Client(transport, client_info=about) as client:
                self.tools = await _list_tools(client)
                self._client = client
                self.settled.set()
                await self._leaving.wait()
        except Exception as error:
            self.problem = await anyio.to_thread.run_sync(self._cause, error)
        finally:
            self._client = None
            self.settled.set()
            with anyio.CancelScope(shield=True):
                if self._peer:
                    await anyio.to_thread.run_sync(self._peer.close)
            self._left.set()

    @contextlib.asynccontextmanager
    async def _over_http(self, entry: ServerConfig) -> AsyncIterator[Any]:
        if entry.type.lower() == "sse":
            async with sse_client(entry.url, entry.headers) as streams:
                yield streams
            return
        timeout = httpx2.Timeout(30, read=CALL_SECONDS)
        async with (
            httpx2.AsyncClient(headers=entry.headers, timeout=timeout) as http,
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
        return self.credentials.hide((self._peer and self._peer.last_words()) or said)


async def _list_tools(client: Client) -> list[mcp_types.Tool]:
    tools: list[mcp_types.Tool] = []
    cursor = None
    for _ in range(MAX_TOOLS if client.server_capabilities.tools else 0):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if len(tools) > MAX_TOOLS:
            raise TeraxError(f"it has over {MAX_TOOLS:,} tools")
        if not (cursor := page.next_cursor):
            break
    return tools
