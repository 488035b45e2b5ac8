"""A served tool is one of the agent's kind, with a struct for its result."""

from __future__ import annotations

from typing import Any, ClassVar

import msgspec

from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.policy import Decision
from terax_qt.agent.tools.base import Call, Tool

# Characters of text in one result. Clients refuse much more.
OUTPUT_LIMIT = 60_000


class Output(msgspec.Struct):
    """The base of every served tool's result."""

    @property
    def outcome(self) -> str:
        """Describe the result for the audit log."""
        return "ok"

    @property
    def failed(self) -> bool:
        return False


class Served(Tool):
    """A tool for MCP clients. Like the agent's, it states its `need`, and the executor asks."""

    output: ClassVar[type[Output]]

    def run(self, call: Call, need: Any) -> Output:
        assert isinstance(call.cancel, ClientCall)
        return self.serve(call.cancel, need, call.decision)

    def serve(self, call: ClientCall, need: Any, decision: Decision) -> Output:
        raise NotImplementedError

    def refusal(self, call: ClientCall, error: Exception) -> Output | None:
        """The structured result for a call that did not run, if the tool has one."""
        return None

    @classmethod
    def output_schema(cls) -> dict[str, Any]:
        schema = msgspec.json.schema(cls.output)
        root: dict[str, Any] = schema["$defs"].pop(cls.output.__name__)
        return root | ({"$defs": schema["$defs"]} if schema["$defs"] else {})
