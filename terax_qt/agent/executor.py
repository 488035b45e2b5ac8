"""Runs one tool call, for our agent or an MCP client: no tool runs without passing through here."""

import logging
from contextlib import nullcontext
from typing import Any

from terax_qt.agent.events import Status
from terax_qt.agent.needs import Foreign
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import Denied
from terax_qt.agent.tools.base import Call, Context, Tool
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError, describe

_log = logging.getLogger(__name__)


def execute(tool: Tool, call_id: str, context: Context, cancel: Cancel) -> Any:
    """Put what the tool needs to the policy, run it if that is allowed, and return its result."""
    runtime, decision = context.runtime, Decision("run")
    with tool.prepared(runtime, cancel) as need:
        if need is not None:
            decision = runtime.authorise(need, context.ceiling, call_id, cancel)
        # A plugin or an MCP server may change files as a command does.
        unseen = isinstance(need, Foreign) and need.verdict != "safe"
        with runtime.checkpoints.watching() if unseen else nullcontext():
            return tool.run(Call(call_id, context, decision, cancel), need)


def failure(error: Exception) -> tuple[Status, str]:
    """Classify what `execute` raised, and put it in words."""
    if isinstance(error, Cancelled):
        return "stopped", "The user stopped this before it finished."
    if not isinstance(error, TeraxError | OSError):
        _log.exception("A tool failed")
    return "denied" if isinstance(error, Denied) else "error", describe(error)
