"""What the user sees in their terminals."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.mcp.server.tools.base import OUTPUT_LIMIT, Output, Served
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.shell.secrets.output import redact_output


class Block(Struct):
    """One command and its output."""

    command: str
    cwd: str
    exit_code: int | None
    output: str


class Pane(Struct):
    """One terminal and its latest commands."""

    host: str
    cwd: str
    active: bool
    blocks: list[Block]


class Panes(Output):
    """The window's terminals."""

    panes: list[Pane]


class GetTerminalBlocks(Served):
    """The last `count` commands of each terminal that is visible in the user's Terax Qt window,
    with folder, output and exit code (null while it runs)."""

    name = "get_terminal_blocks"
    output = Panes
    count: Annotated[int, Meta(ge=1, le=50)] = 5

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def serve(self, call: ClientCall, need: None, decision: Decision) -> Panes:
        panes = msgspec.convert(call.link.panes(self.count), list[Pane])
        blocks = [block for pane in panes for block in pane.blocks]
        for block in blocks:
            block.output = redact_output(block.output, OUTPUT_LIMIT // len(blocks))
        return Panes(panes)
