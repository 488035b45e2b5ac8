"""Tools that hand work to other coding agents, which run in panes that the user can watch."""

import time
from typing import Annotated

from msgspec import Meta

from terax_qt.agent.masking import mask_result
from terax_qt.agent.needs import Delegation, Typing
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Context, Tool
from terax_qt.agent.window import CodingAgentPane, CodingAgents
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import routing
from terax_qt.shell import coding_agents
from terax_qt.shell.secrets.scan import learn_folder

Text = Annotated[str, Meta(min_length=1)]
_POLL_SECONDS = 0.2
QUIET_SECONDS = 10.0  # after which an agent that reports no status is taken to rest
_STATES = {
    "starting": "is starting",
    "idle": "is idle, or does not report its status",
    "working": "is still working",
    "attention": "needs attention",
    "finished": "has finished",
    "failed": "has failed",
}


class _CodingAgentTool(Tool):
    @classmethod
    def available(cls, context: Context) -> bool:
        window, settings = context.runtime.window, context.runtime.settings
        return bool(window and window.coding_agents) and not settings[routing.LOCAL_ONLY]

    @staticmethod
    def _agents(runtime: AgentRuntime) -> CodingAgents:
        assert runtime.window and runtime.window.coding_agents
        return runtime.window.coding_agents

    def _pane(self, runtime: AgentRuntime, number: int) -> CodingAgentPane:
        panes = self._agents(runtime).panes()
        if found := next((pane for pane in panes if pane.number == number), None):
            return found
        raise TeraxError(f"There is no pane {number}. {_listing(panes)}")


class StartCodingAgent(_CodingAgentTool):
    """Start another coding agent on a task, in a new terminal pane. Use it only when the user wants
    that. `agent` is claude, codex, gemini, opencode or one from the settings. With `worktree` it
    works on a new branch in its own git worktree."""

    name = "start_coding_agent"
    changes_things = True
    agent: Text
    task: Text
    worktree: bool = False

    def summary(self) -> str:
        return f"{self.agent}: {self.task}"

    def need(self, runtime: AgentRuntime) -> Delegation:
        agent = coding_agents.named(runtime.settings, self.agent)
        task = coding_agents.checked_task(self.task)
        assignment = coding_agents.Assignment(agent, runtime.workspace.root, task)
        return Delegation(assignment, self.worktree)

    def run(self, call: Call, need: Delegation) -> str:
        runtime = call.context.runtime
        number = self._agents(runtime).start(need.assignment, need.worktree, call.cancel)
        folder = self._pane(runtime, number).folder
        return f"Started in pane {number}, in {folder}. Follow it with read_coding_agent."


class ReadCodingAgent(_CodingAgentTool):
    """The status and latest text of a coding agent's pane, after waiting up to `wait` seconds for
    it to stop working. Without `pane`, lists the panes."""

    name = "read_coding_agent"
    parallel = True
    pane: int = 0
    wait: Annotated[float, Meta(ge=0, le=3600)] = 120

    def summary(self) -> str:
        return f"pane {self.pane}" if self.pane else ""

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def run(self, call: Call, need: None) -> str:
        runtime = call.context.runtime
        if not self.pane:
            return _listing(self._agents(runtime).panes())
        pane, changed_at = self._pane(runtime, self.pane), time.monotonic()
        deadline = changed_at + self.wait
        while (now := time.monotonic()) < deadline:
            may_start = pane.state == "idle" and now - changed_at < QUIET_SECONDS
            if not (may_start or pane.state in ("starting", "working")):
                break
            call.cancel.sleep(_POLL_SECONDS)
            before, pane = pane, self._pane(runtime, self.pane)
            changed_at = changed_at if pane == before else now
        learn_folder(runtime.host, pane.folder)
        text = mask_result(runtime.workspace, pane.text, may_have_written=True)
        return f"{_headline(pane)}\n\n{text[-call.context.output_limit // 2 :]}"


class SendToCodingAgent(_CodingAgentTool):
    """Send a follow-up message to the coding agent in a pane. The user is asked each time. It
    cannot answer that agent's own questions for permission."""

    name = "send_to_coding_agent"
    changes_things = True
    pane: int
    text: Text

    def summary(self) -> str:
        return self.text

    def need(self, runtime: AgentRuntime) -> Typing:
        pane = self._pane(runtime, self.pane)
        pane.check_listening()
        return Typing(coding_agents.checked_task(self.text), pane.folder, pane.shell, pane.name)

    def run(self, call: Call, need: Typing) -> str:
        self._agents(call.context.runtime).send(self.pane, need.text, call.cancel)
        return "Sent. Follow it with read_coding_agent."


def _headline(pane: CodingAgentPane) -> str:
    state = "waits for the user's answer" if pane.asking else _STATES[pane.state]
    ended = "" if pane.running or pane.state == "starting" else " Its program has ended."
    return f"Pane {pane.number}: {pane.name}, in {pane.folder}, {state}.{ended}"


def _listing(panes: list[CodingAgentPane]) -> str:
    return "\n".join(map(_headline, panes)) or "No coding agent is open."
