"""Describes the coding agents in terminals for the overview of all agents."""

from functools import partial

from PySide6.QtCore import QTimer

from terax_qt.core.errors import TeraxError
from terax_qt.features.terminal.coding_agents.bridge import ENTER_DELAY_SECONDS, paste_message
from terax_qt.features.terminal.pane import TerminalPane
from terax_qt.ui.agents import AgentReport, AgentState
from terax_qt.ui.workbench import Workbench

_STATES: dict[str, AgentState] = {
    "attention": "waiting",
    "working": "working",
    "finished": "finished",
    "failed": "failed",
}


def describe_all(workbench: Workbench) -> list[AgentReport]:
    """Those that the launcher started, and any program that reports an agent's status."""
    panes = (pane for pane in workbench.panes() if isinstance(pane, TerminalPane))
    agents = (pane for pane in panes if pane.terminal.agent or pane.status() != "idle")
    return [_describe(workbench, pane) for pane in agents if not pane.private]


def _describe(workbench: Workbench, pane: TerminalPane) -> AgentReport:
    run, status = pane.terminal.agent, pane.model.activity.status
    task = ": ".join(filter(None, [run.name, run.assignment.task])) if run else pane.title()
    state, reveal = _STATES.get(status.state, "idle"), partial(workbench.reveal, pane)
    send = partial(_send, pane)
    return AgentReport(pane, task, pane.host, pane.folder(), state, status.message, reveal, send)


def _send(pane: TerminalPane, text: str) -> None:
    run, activity = pane.terminal.agent, pane.model.activity
    if not (run and run.running) or activity.status.asking:
        raise TeraxError(f"{pane.title()} cannot receive a message now.")

    def enter() -> None:
        if run.running and not activity.status.asking:
            pane.send_text("\r")

    paste_message(pane, text)
    QTimer.singleShot(round(ENTER_DELAY_SECONDS * 1000), pane, enter)
