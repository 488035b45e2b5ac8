"""A server's tools, in the shape of the agent's own."""

import base64
import json
import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import mcp_types

from terax_qt.agent.mcp.client.connection import McpConnection
from terax_qt.agent.needs import Foreign
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Context, Result, Tool
from terax_qt.services.models.types import Image, ToolSpec

MAX_DESCRIPTION = 2000
_MAX_NAME = 64  # and only these characters: the narrowest rule among the providers
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_-]")


class ServerTool(NamedTuple):
    """One tool of an MCP server."""

    name: str
    connection: McpConnection
    tool: mcp_types.Tool
    changes_things: bool = True  # a server's own word on that is not trusted
    is_from_server: bool = True

    def spec(self) -> ToolSpec:
        schema = {"type": "object", "properties": {}, **self.tool.input_schema}
        schema.pop("$schema", None)
        return ToolSpec(self.name, (self.tool.description or "")[:MAX_DESCRIPTION], schema)

    def parse(self, arguments: dict[str, Any]) -> Tool:
        return _ServerCall(self.connection, self.tool.name, arguments)

    def available(self, context: Context) -> bool:
        return True


class _ServerCall(Tool):
    connection: McpConnection
    tool: str
    arguments: dict[str, Any]

    def summary(self) -> str:
        return f"{self.connection.server.name} {json.dumps(self.arguments, ensure_ascii=False)}"

    def need(self, runtime: AgentRuntime) -> Foreign:
        server = self.connection.server
        return Foreign(
            f"{self.tool} of the MCP server {server.name}",
            json.dumps(self.arguments, indent=2, ensure_ascii=False),
            allowed=bool({self.tool, "*"} & {*server.entry.auto_approve}),
        )

    def run(self, call: Call, need: Foreign) -> Result:
        result = self.connection.ask(
            lambda it: it.call_tool(self.tool, self.arguments), call.cancel
        )
        images = tuple(
            Image(block.mime_type, base64.b64decode(block.data))
            for block in result.content
            if isinstance(block, mcp_types.ImageContent)
        )
        text = "\n".join(map(as_text, result.content)) or json.dumps(result.structured_content)
        text = self.connection.credentials.hide(text)
        return Result(text, "error" if result.is_error else "ok", images)


def name_tools(
    connections: Iterable[McpConnection], taken: set[str], disabled: Collection[str]
) -> list[ServerTool]:
    """Give each server's tools unique names.

    A later scope overrides an earlier one. Other clashes get the server's name in front.
    """
    named: dict[str, ServerTool] = {}
    for connection in connections:
        server = connection.server
        for tool in (it for it in connection.tools if connection.switch_name(it) not in disabled):
            for spelled in (tool.name, f"{server.name}__{tool.name}"):
                name = _NOT_IN_NAMES.sub("_", spelled)[:_MAX_NAME]
                rival = named.get(name)
                if name not in taken and not (
                    rival and rival.connection.server.scope == server.scope
                ):
                    named[name] = ServerTool(name, connection, tool)
                    break
    return [*named.values()]


def as_text(block: mcp_types.ContentBlock) -> str:
    match block:
        case mcp_types.TextContent(text=text):
            return text
        case mcp_types.EmbeddedResource(resource=mcp_types.TextResourceContents(text=text)):
            return text
        case mcp_types.ResourceLink():
            return f"[{block.name}: {block.uri}]"
    return f"[{block.type}]"
