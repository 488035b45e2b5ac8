"""The servers of one chat. Where none is configured, the SDK is not even imported."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from terax_qt.agent.context.attachments import delimited
from terax_qt.agent.mcp.client.config import ConfiguredServer, find_servers
from terax_qt.agent.mcp.client.consent import Consent, files_of
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import ToolKind
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import mcp as options
from terax_qt.hosts import open_host

if TYPE_CHECKING:
    from terax_qt.agent.mcp.client.connection import McpConnection
    from terax_qt.agent.peer import EventLoop

SECONDS = 5.0
UNATTENDED_SECONDS = 60.0  # with no window there may be no later message to join
MAX_INSTRUCTIONS = 2000
_POLL_SECONDS = 0.05


class Mount:
    """Connects a chat to its MCP servers and offers their tools."""

    def __init__(
        self, runtime: AgentRuntime, consent: Consent, say: Callable[[str], object]
    ) -> None:
        self._workspace, self._settings = runtime.workspace, runtime.settings
        self._has_window = runtime.window is not None
        self._consent = consent
        self._say = say
        self._local = open_host("local")
        self._loop: EventLoop | None = None
        self.connections: list[McpConnection] = []  # replaced, never changed

    def connect(self, cancel: Cancel, restart: str = "") -> None:
        """Follow the files, start again a server that has ended, and wait a while for new ones."""
        wanted = self._wanted(cancel)
        if restart:
            self._connect([each for each in wanted if each.name != restart])
        deadline = time.monotonic() + self._patience
        for connection in self._connect(wanted):
            while time.monotonic() < deadline and not connection.settled.wait(_POLL_SECONDS):
                cancel.check()

    def tools(self, taken: set[str], cancel: Cancel) -> list[ToolKind]:
        """Connect, and return the servers' tools. Call it before each turn."""
        self.connect(cancel)
        if not self.connections:
            return []
        from terax_qt.agent.mcp.client.general_tools import CallTool, ReadResource
        from terax_qt.agent.mcp.client.tools import name_tools

        ready = list(filter(self._is_ready, self.connections))
        taken = taken | {CallTool(()).name, ReadResource(()).name}
        tools = name_tools(ready, taken, self._settings[options.DISABLED_TOOLS])
        return [CallTool(tools), ReadResource(ready), *tools]

    def notes(self) -> str:
        """What the servers say about their own use, for the model."""
        parts = []
        for each in self.connections:
            said = each.credentials.hide(each.instructions)[:MAX_INSTRUCTIONS]
            if text := f"{said}\n{'It has resources.' * each.has_resources}".strip():
                parts.append(delimited("notes", f"of the MCP server {each.server.name}", text))
        return "\n".join(["# MCP servers", *parts]) if parts else ""

    def commands(self) -> dict[str, str]:
        """The servers' prompts, with their descriptions. Any thread may ask."""
        if not any(each.prompts for each in self.connections):
            return {}
        from terax_qt.agent.mcp.client.prompts import commands

        return {name: it.description or "" for name, (_, it) in commands(self.connections).items()}

    def expand(self, text: str, cancel: Cancel) -> str:
        """Return the prompt that a message such as `/docs:explain router` stands for."""
        if not (found := re.fullmatch(r"/([\w.-]+:[\w.-]+)(?:\s+(.*))?", text.strip(), re.DOTALL)):
            return text
        self.connect(cancel)
        if found[1].lower() not in self.commands():
            return text
        from terax_qt.agent.mcp.client import prompts

        chosen = prompts.commands(self.connections)[found[1].lower()]
        return prompts.expand(*chosen, found[2] or "", cancel)

    @property
    def _patience(self) -> float:
        return SECONDS if self._has_window else UNATTENDED_SECONDS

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
                f"The servers in {files_of(brought)} are not trusted, so they were not started."
            )
            return [server for server in servers if server.scope != "repository"]
        return servers

    def _connect(self, wanted: list[ConfiguredServer]) -> list[McpConnection]:
        """Returns those that it has started."""
        kept = [each for each in self.connections if each.server in wanted and not each.lost]
        for connection in self.connections:
            if connection not in kept:
                connection.close()
        self.connections = [
            next((each for each in kept if each.server == server), None) or self._start(server)
            for server in wanted
        ]
        return [each for each in self.connections if each not in kept]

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
            trouble = f"was not ready within {self._patience:g} s, and will be added once it is"
        elif connection.problem:
            trouble = f"is not available: {connection.problem.rstrip('.')}"
        elif url := connection.sign_in_url:
            way = 'Open "MCP servers" in the palette' if self._has_window else f"Open {url}"
            trouble = f"needs a sign-in. {way}"
        else:
            return True
        name = connection.server.name
        self._say(f"The MCP server {name} {trouble}. The chat goes on with the other tools.")
        return False
