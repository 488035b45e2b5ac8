"""A served tool is one of the agent's kind, with a struct for its result."""

from __future__ import annotations

from typing import Any, ClassVar

import msgspec

from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.tools.base import Tool

# Characters of text in one result. Clients refuse much more.
OUTPUT_LIMIT = 60_000


class Output(msgspec.Struct):
    @property
    def outcome(self) -> str:
        """For the audit log."""
        return "ok"

    @property
    def failed(self) -> bool:
        return False


class Served(Tool):
    """`serve` puts what it needs to the policy, through `call.authorise`."""

    output: ClassVar[type[Output]]

    def serve(self, call: ClientCall) -> Output:
        raise NotImplementedError

    @classmethod
    def output_schema(cls) -> dict[str, Any]:
        schema = msgspec.json.schema(cls.output)
        root: dict[str, Any] = schema["$defs"].pop(cls.output.__name__)
        return root | ({"$defs": schema["$defs"]} if schema["$defs"] else {})
