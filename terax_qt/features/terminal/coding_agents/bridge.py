"""The coding-agent panes of one space, as our own agent sees them from its thread."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from terax_qt.agent.window import CodingAgentPane
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.terminal.coding_agents.run import AgentRun
from terax_qt.features.terminal.coding_agents.start import open_panes
from terax_qt.features.terminal.pane import TerminalPane
from terax_qt.shell.coding_agents import Assignment, in_worktrees
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

T = TypeVar("T")
READ_ROWS = 300
# Agents take an Enter that comes with a paste for part of it.
ENTER_DELAY_SECONDS = 0.3


class CodingAgentPanes:
    """Implements `CodingAgents` for one space."""

    def __init__(self, window: Window, space: Space, closed: Cancel) -> None:
        self._window, self._space, self._closed = window, space, closed

    def panes(self) -> list[CodingAgentPane]:
        return self._on_gui_thread(self._describe_all)

    def start(self, assignment: Assignment, worktree: bool, cancel: Cancel) -> int:
        if worktree:
            host, workbench = self._space.host, self._window.workbench
            settings, trust = workbench.settings, workbench.trust
            [assignment] = in_worktrees(host, assignment, 1, settings, trust, cancel)
        cancel.check()
        return self._on_gui_thread(partial(self._open, assignment))

    def send(self, number: int, text: str, cancel: Cancel) -> None:
        self._on_gui_thread(partial(self._paste, number, text))
        cancel.sleep(ENTER_DELAY_SECONDS)
        self._on_gui_thread(lambda: self._listening(number).send_text("\r"))

    def _on_gui_thread(self, work: Callable[[], T]) -> T:
        return self._window.workbench.tasks.call(work, self._closed)

    def _runs(self) -> list[tuple[TerminalPane, AgentRun]]:
        panes = (each for each in self._window.panes(self._space) if isinstance(each, TerminalPane))
        return [(pane, pane.terminal.agent) for pane in panes if pane.terminal.agent]

    def _describe_all(self) -> list[CodingAgentPane]:
        return [_describe(pane, run) for pane, run in self._runs()]

    def _open(self, assignment: Assignment) -> int:
        if self._space not in self._window.spaces:
            raise TeraxError("This chat's space is closed.")
        if self._window.space is not self._space:
            self._window.switch_space(self._space)
        [pane] = open_panes(self._window, self._space.host, [assignment], focus=False)
        assert pane.terminal.agent
        return pane.terminal.agent.number

    def _paste(self, number: int, text: str) -> None:
        paste_message(self._listening(number), text)

    def _listening(self, number: int) -> TerminalPane:
        """Return the agent's pane if it can take a message.

        Checked at the last moment, so that no key reaches a shell or answers a question.
        """
        for pane, run in self._runs():
            if run.number == number:
                _describe(pane, run).check_listening()
                return pane
        raise TeraxError("That pane is closed.")


def paste_message(pane: TerminalPane, text: str) -> None:
    session = pane.model.session
    # Without brackets, each line would be sent by itself.
    session.paste(text if session.modes().bracketed_paste else " ".join(text.split("\n")))


def _describe(pane: TerminalPane, run: AgentRun) -> CodingAgentPane:
    status = pane.model.activity.status
    text = pane.problem or pane.model.session.all_text(READ_ROWS)
    starting = run.starting and not pane.problem
    return CodingAgentPane(
        run.number,
        run.name,
        run.assignment.folder,
        pane.shell_name(),
        "failed" if pane.problem else "starting" if starting else status.state,
        status.asking,
        run.running,
        text,
    )
