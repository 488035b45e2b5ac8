"""The servers of one chat. Where none is configured, the SDK is not even imported."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from terax_qt.agent.mcp.client.config import REPOSITORY_FILE, ConfiguredServer, find_servers
from terax_qt.agent.mcp.client.consent import Consent
from terax_qt.agent.tools.base import ToolKind
from terax_qt.agent.workspace import Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.hosts import open_host

if TYPE_CHECKING:
    from terax_qt.agent.mcp.client.connection import McpConnection
    from terax_qt.agent.peer import EventLoop

SECONDS = 5.0
_POLL_SECONDS = 0.05


class Mount:
    """Connects a chat to its MCP servers and offers their tools."""

    def __init__(
        self, workspace: Workspace, consent: Consent, say: Callable[[str], object]
    ) -> None:
        self._workspace = workspace
        self._consent = consent
        self._say = say
        self._local = open_host("local")
        self._loop: EventLoop | None = None
        self._connections: list[McpConnection] = []

    def tools(self, taken: set[str], cancel: Cancel) -> list[ToolKind]:
        """Return the servers' tools.

        Call before each turn: it follows the files, and restarts a server that has ended.
        """
        wanted = self._wanted(cancel)
        if not (wanted or self._connections):
            return []
        deadline = time.monotonic() + SECONDS
        from terax_qt.agent.mcp.client.tools import name_tools

        for connection in self._connect(wanted):
            while time.monotonic() < deadline and not connection.settled.wait(_POLL_SECONDS):
                cancel.check()
        return name_tools(filter(self._is_ready, self._connections), taken)

    def close(self) -> None:
        self._connect([])
        if self._loop:
            self._loop.close()
            self._loop = None

    def _wanted(self, cancel: Cancel) -> list[ConfiguredServer]:
        servers, problems = find_servers(self._local, self._workspace.host, self._workspace.root)
        for problem in problems:
            self._say(problem)
        brought = [server for server in servers if server.scope == "repository"]
        if brought and not self._consent.given(brought, cancel):
            self._say(
                f"The servers in {REPOSITORY_FILE} are not trusted, so they were not started."
            )
            return [server for server in servers if server.scope != "repository"]
        return servers

    def _connect(self, wanted: list[ConfiguredServer]) -> list[McpConnection]:
        """Returns those that it has started."""
        kept = [each for each in self._connections if each.server in wanted and not each.lost]
        for connection in self._connections:
            if connection not in kept:
                connection.close()
        self._connections = [
            next((each for each in kept if each.server == server), None) or self._start(server)
            for server in wanted
        ]
        return [each for each in self._connections if each not in kept]

    def _start(self, server: ConfiguredServer) -> McpConnection:
        from terax_qt.agent.mcp.client.connection import McpConnection
        from terax_qt.agent.peer import EventLoop

        self._loop = self._loop or EventLoop()
        host, folder = self._workspace.host, server.folder or self._workspace.root
        if server.scope == "global" and host.name != "local":
            host, folder = self._local, self._local.home
        return McpConnection(self._loop, server, host, folder)

    def _is_ready(self, connection: McpConnection) -> bool:
        if not connection.settled.is_set():
            trouble = f"was not ready within {SECONDS:g} s, and may join at a later message"
        elif connection.problem:
            trouble = f"is not available: {connection.problem.rstrip('.')}"
        else:
            return True
        name = connection.server.name
        self._say(f"The MCP server {name} {trouble}. The chat goes on with the other tools.")
        return False
