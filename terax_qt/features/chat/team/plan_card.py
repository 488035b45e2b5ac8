"""The card that asks for permission to carry out a team's plan. It keeps the edits of its tab."""

from collections.abc import Callable

from terax_qt.agent.approval import Answer, Request
from terax_qt.agent.events import Task
from terax_qt.agent.team import graph
from terax_qt.core.wording import count
from terax_qt.features.chat.team.plan_pane import PlanPane, fault_of
from terax_qt.shell.safety import visible
from terax_qt.ui.approvals.cards import DETAIL_LINES, Card
from terax_qt.ui.space import Space
from terax_qt.ui.text import TextBlock
from terax_qt.ui.widgets import STRETCH, Button, Label, Surface, column, restyle, row
from terax_qt.ui.workbench import Window


class PlanCard(Card):
    """Asks the user to approve a team's plan."""

    def __init__(
        self, window: Window, space: Space, request: Request, answer: Callable[[Answer], None]
    ) -> None:
        super().__init__(window, "Approve", "Reject")
        self._window, self._space = window, space
        self._request, self._answer = request, answer
        self._tasks = request.tasks
        self.tab: PlanPane | None = None
        self._tab_had_keyboard = False
        self._plan = TextBlock(mono=True, max_lines=DETAIL_LINES - 3)
        well = Surface("background", column(self._plan, margins=8))
        restyle(well, well=True)
        self._facts = Label(size="small", wrap=True)
        edit = Button("Edit", self.edit, icon="pencil-simple", look="flat")
        answers = row(edit, STRETCH, self.no, self.yes, spacing=6)
        self._lay_out(
            "tree-structure", request.title, ("", "warning"), [well, self._facts], answers
        )
        self._show(request.tasks, " ".join(request.reasons))
        window.add_quietly(self._new_tab(), space)

    def approve(self) -> None:
        if self.yes.isEnabled():
            self._answer(Answer(True, tasks=self._tasks))

    def deny(self) -> None:
        self._answer(Answer(False, note=self.note.text().strip()))

    def whole_text(self) -> str:
        return f"{self.accessibleName()}\n{self._plan.toPlainText()}\n{self._facts.text()}"

    def edit(self) -> None:
        if self.tab:
            self._window.workbench.reveal(self.tab)
        else:
            self._window.add_pane(self._new_tab())

    def withdraw(self) -> None:
        if self.tab:
            window = self._window
            self._tab_had_keyboard = window.pane is self.tab and window.pane_has_keyboard()
            self.tab.close_requested.emit()

    def had_keyboard(self) -> bool:
        return self._tab_had_keyboard or super().had_keyboard()

    def _new_tab(self) -> PlanPane:
        themes, host = self._window.workbench.themes, self._space.host
        self.tab = PlanPane(themes, host, self._tasks, self._request.done, self.approve)
        self.tab.edited.connect(self._show)
        self.tab.closed.connect(self._tab_closed)
        return self.tab

    def _tab_closed(self) -> None:
        self.tab = None

    def _show(self, tasks: tuple[Task, ...], refusal: str = "") -> None:
        self._tasks, fault = tasks, fault_of(tasks)
        self._plan.set_text(visible(graph.describe(tasks)))
        checks = count(len({command for task in tasks for command in task.checks}), "check")
        facts = (
            f"{count(len(tasks), 'task')}. If you approve, their {checks} will run as in auto mode."
        )
        self._facts.setText(visible(fault or refusal or facts))
        restyle(self._facts, tone="error" if fault or refusal else "muted")
        self.yes.setEnabled(not fault)
