"""Two tools that reach any server: for the tools that a request has no place for, and resources."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import mcp_types

from terax_qt.agent.mcp.client.connection import McpConnection, list_all
from terax_qt.agent.mcp.client.tools import ServerTool
from terax_qt.agent.needs import Foreign
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Context, Tool
from terax_qt.core.errors import TeraxError
from terax_qt.services.models.types import ToolSpec

_TEXT = {"type": "string"}


class CallTool(NamedTuple):
    """Calls a tool by name, so that one that comes late leaves the request's tools as they are."""

    tools: Sequence[ServerTool]
    name: str = "call_mcp_tool"
    changes_things: bool = True

    def spec(self) -> ToolSpec:
        about = (
            "Call a tool that is listed for this. `arguments` is JSON; without it, get its schema."
        )
        fields = {"tool": _TEXT, "arguments": _TEXT}
        return ToolSpec(
            self.name, about, {"type": "object", "properties": fields, "required": ["tool"]}
        )

    def parse(self, arguments: dict[str, Any]) -> Tool:
        tool = next((each for each in self.tools if each.name == arguments.get("tool")), None)
        if not tool:
            raise TeraxError(f"There is no MCP tool {arguments.get('tool')!r}")
        if (given := arguments.get("arguments")) in (None, ""):
            return _Describe(tool.name, tool.spec())
        try:
            return tool.parse(dict(json.loads(given) if isinstance(given, str) else given))
        except (ValueError, TypeError, RecursionError):
            raise TeraxError("`arguments` must hold a JSON object") from None

    def available(self, context: Context) -> bool:
        return True


class _Describe(Tool):
    tool: str
    described: ToolSpec

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def run(self, call: Call, need: None) -> str:
        return f"{self.described.description}\n{json.dumps(self.described.parameters)}"


class ReadResource(NamedTuple):
    """Lists or reads a server's resources."""

    connections: Sequence[McpConnection]
    name: str = "read_mcp_resource"
    changes_things: bool = False

    def spec(self) -> ToolSpec:
        about = "Read a resource of an MCP server. Without `uri`, list its resources."
        fields = {"server": _TEXT, "uri": _TEXT}
        return ToolSpec(
            self.name, about, {"type": "object", "properties": fields, "required": ["server"]}
        )

    def parse(self, arguments: dict[str, Any]) -> Tool:
        having = {each.server.name: each for each in self.connections if each.has_resources}
        if not (connection := having.get(str(arguments.get("server")))):
            raise TeraxError(f"The servers with resources are: {', '.join(having) or 'none'}")
        return _Read(str(arguments.get("uri") or ""), connection)

    def available(self, context: Context) -> bool:
        return True


class _Read(Tool):
    uri: str
    connection: McpConnection

    def need(self, runtime: AgentRuntime) -> Foreign | None:
        server = self.connection.server
        name, allowed = (
            f"the MCP server {server.name} for a resource",
            "*" in server.entry.auto_approve,
        )
        return Foreign(name, self.uri, "ask", allowed) if self.uri else None

    def run(self, call: Call, need: Foreign | None) -> str:
        ask = self.connection.ask
        if not self.uri:
            listed = ask(lambda client: list_all(client.list_resources, "resources"), call.cancel)
            return "\n".join(f"{it.uri}: {it.description or it.name}" for it in listed) or "None."
        parts = ask(lambda client: client.read_resource(self.uri), call.cancel).contents
        is_text = mcp_types.TextResourceContents
        texts = [it.text if isinstance(it, is_text) else f"[{it.mime_type} data]" for it in parts]
        return self.connection.credentials.hide("\n".join(texts))
