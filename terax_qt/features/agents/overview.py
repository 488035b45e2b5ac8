"""The `agents` tab: a row for each agent, and the chosen one's question in full."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QSplitter, QTreeWidget, QTreeWidgetItem

from terax_qt.core.wording import one_line
from terax_qt.features.agents.checkouts import CheckoutFacts, read_checkout
from terax_qt.hosts.base import Host
from terax_qt.ui.agents import AgentReport, OpenQuestion
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.text import Reader
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import STRETCH, Button, EmptyState, Surface, column, row, tooltip
from terax_qt.ui.workbench import Workbench

REFRESH_MS, GIT_MS = 300, 4000
ANSWER_PAUSE_MS = 400  # so that a double click cannot answer the next question too
_COLUMNS = ("State", "Task", "Branch", "Current step", "Lines", "Last check", "Cost")
_TONES: dict[str, Tone] = {
    "waiting": "warning",
    "failed": "error",
    "finished": "success",
    "working": "accent",
}


class OverviewPane(Pane):
    """Lists the agents, those that wait first. It does nothing while it is out of sight."""

    kind = "agents"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.local)
        self._workbench = workbench
        self.reports: list[AgentReport] = []
        self._facts: dict[tuple[Host, str], CheckoutFacts] = {}
        self._reading: set[tuple[Host, str]] = set()
        self._question: OpenQuestion | None = None
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(_COLUMNS)
        self.table.setAccessibleName("Agents")
        self.table.header().setStretchLastSection(False)
        for index in range(len(_COLUMNS)):
            modes = QHeaderView.ResizeMode
            mode = modes.Stretch if index % 2 else modes.ResizeToContents
            self.table.header().setSectionResizeMode(index, mode)
        self._whole = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._whole.addWidget(self.table)
        self._whole.addWidget(self._details())
        self._whole.setSizes([1000, 1000])
        text = "Chats and coding agents from every space appear here."
        self._empty = EmptyState("robot", "No agents are running", text, self._new_task())
        self.setLayout(column(self._whole, self._empty))
        self.setFocusProxy(self.table)
        self._timers = QTimer(self, interval=REFRESH_MS), QTimer(self, interval=GIT_MS)
        self._timers[0].timeout.connect(self.refresh)
        self._timers[1].timeout.connect(self._read_all)
        self._pause = QTimer(self, singleShot=True, interval=ANSWER_PAUSE_MS)
        self._pause.timeout.connect(self._show_chosen)
        self.table.currentItemChanged.connect(self._show_chosen)
        self.table.itemActivated.connect(self._reveal)
        self.refresh()

    @property
    def chosen(self) -> AgentReport | None:
        index = self.table.currentIndex().row()
        return self.reports[index] if 0 <= index < len(self.reports) else None

    def title(self) -> str:
        return "Agents"

    def icon(self) -> str:
        return "robot"

    def save_state(self) -> State:
        return {}

    def text(self, everything: bool = False) -> str:
        return "\n".join("\t".join(self._cells(report)) for report in self.reports)

    def go_to(self, line: int, column: int) -> None:
        self.refresh()
        self.table.setCurrentIndex(self.table.model().index(line - 1, 0))

    def answer_request(self, yes: bool) -> bool:
        (self.yes if yes else self.no).click()
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        for timer in self._timers:
            timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        for timer in self._timers:
            timer.stop()

    def refresh(self) -> None:
        before, table, theme = self.chosen, self.table, self._workbench.themes.current
        self.reports = self._workbench.agents()
        table.blockSignals(True)
        while table.topLevelItemCount() > len(self.reports):
            table.takeTopLevelItem(len(self.reports))
        for index, report in enumerate(self.reports):
            item = table.topLevelItem(index) or QTreeWidgetItem(table)
            for place, text in enumerate(self._cells(report)):
                item.setText(place, text)
                item.setToolTip(place, tooltip(text))
            item.setForeground(0, QColor(theme.tone(_TONES.get(report.state, "muted"))))
            if not index or (before and report.owner is before.owner):
                current = item
            if (report.host, report.folder) not in self._facts:
                self._read(report)
        if self.reports:
            table.setCurrentItem(current)
        table.blockSignals(False)
        self._whole.setVisible(bool(self.reports))
        self._empty.setVisible(not self.reports)
        self._show_chosen()

    def _new_task(self) -> Button:
        def start() -> None:
            self._workbench.window_of(self).run("chat.new_in_worktree")

        return Button("New task…", start, icon="plus")

    def _details(self) -> Surface:
        self.detail, self.typed = Reader("What the agent asks", mono=True), QLineEdit()
        self.yes = Button("", partial(self._answer, True), look="primary")
        self.no = Button("", partial(self._answer, False))
        self.review = Button("Review and land", self._review, icon="git-merge")
        others = self._new_task(), Button("Show", self._reveal), self.review
        buttons = row(*others, STRETCH, self.no, self.yes, spacing=6)
        return Surface(
            "background", column(self.detail, self.typed, buttons, margins=10, spacing=8)
        )

    def _cells(self, report: AgentReport) -> list[str]:
        facts = self._facts.get((report.host, report.folder), CheckoutFacts())
        cost = "" if report.cost is None else f"${report.cost:.{2 if report.cost >= 0.1 else 3}f}"
        state, task, step = report.state.title(), report.task, report.step
        cells = (state, task, facts.branch, step, facts.lines, report.check, cost)
        return [one_line(cell, 200) for cell in cells]

    def _read_all(self) -> None:
        for report in self.reports:
            self._read(report)

    def _read(self, report: AgentReport) -> None:
        def done(facts: CheckoutFacts) -> None:
            self._reading.discard(place)
            self._facts[place] = facts

        if report.folder and (place := (report.host, report.folder)) not in self._reading:
            self._reading.add(place)
            read = partial(read_checkout, *place, self._workbench.trust)
            self._workbench.tasks.run(lambda _: read(), done, owner=self, lane=self)

    def _show_chosen(self) -> None:
        report = self.chosen
        question = report.question if report else None
        if question is not self._question:
            self._question = question
            self._pause.start()
            self.typed.clear()
            if question:
                yes, no, hint = question.answers()
                self.yes.set_label(yes)
                self.no.set_label(no)
                self.typed.setPlaceholderText(hint)
                self.typed.setAccessibleName(hint)
                self.detail.set_text(question.whole_text())
        if report and not question:
            self.detail.set_text(
                "\n\n".join(filter(None, [report.task, report.step, report.check]))
            )
        for part in (self.typed, self.no, self.yes):
            part.setVisible(question is not None)
        for button in (self.no, self.yes):
            button.setEnabled(not self._pause.isActive())
        self.review.setVisible(bool(self._task_root()))

    def _task_root(self) -> str:
        facts = self.chosen and self._facts.get((self.chosen.host, self.chosen.folder))
        return facts.task_root if facts else ""

    def _answer(self, yes: bool) -> None:
        shown, typed = self._question, self.typed.text().strip()
        self.refresh()
        if shown and shown is self._question:  # or it was withdrawn in the meantime
            shown.answer(yes, typed)
            self.refresh()
            if self._question is None:
                self.go_to(1, 0)
            self.table.setFocus()

    def _reveal(self) -> None:
        self.refresh()
        if self.chosen:
            self.chosen.reveal()

    def _review(self) -> None:
        if self.chosen and (root := self._task_root()):
            self._workbench.requests.review_task.emit(self.chosen.host, root)
