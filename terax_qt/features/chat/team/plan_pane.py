"""The `team-plan` tab, where the user edits a plan that waits for approval."""

import itertools
from collections.abc import Callable, Collection, Sequence
from typing import Any

import msgspec
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSplitter,
    QWidget,
)

from terax_qt.agent.events import Task
from terax_qt.agent.team import graph
from terax_qt.agent.team.state import Node, Spending
from terax_qt.core.errors import TeraxError
from terax_qt.features.chat.team.picture import Picture
from terax_qt.features.chat.team.words import one_line
from terax_qt.hosts.base import Host
from terax_qt.ui.pane import Pane
from terax_qt.ui.theme import ThemeManager, Tone
from terax_qt.ui.widgets import Button, ElidedLabel, Label, Surface, column, restyle, row

# In Qt's text, Enter ends a paragraph and Shift+Enter breaks a line within one.
_PARAGRAPH, _LINE = "\u2029", "\u2028"


def fault_of(tasks: Sequence[Task]) -> str:
    try:
        graph.validate(tasks)
    except TeraxError as error:
        return str(error)
    return ""


class PlanPane(Pane):
    """The tab that edits a team's plan."""

    kind = "team-plan"
    tab_title = "Plan"
    tab_icon = "tree-structure"
    edited = Signal(object)  # the tasks, which are acyclic but may be incomplete

    def __init__(
        self,
        themes: ThemeManager,
        host: Host,
        tasks: Sequence[Task],
        done: Collection[str],
        approve: Callable[[], object],
    ) -> None:
        super().__init__(host)
        self._tasks, self._done = {task.id: task for task in tasks}, done
        self._used_ids = {*self._tasks}
        self.picture = Picture(themes, lines=3)
        self._status = ElidedLabel()
        self._approve = Button("Approve", approve, icon="check", look="primary")
        self._remove = Button(
            "Remove", self._remove_task, icon="trash", look="flat", tip="Remove this task"
        )
        add = Button("Add a task", self._add_task, icon="plus", look="flat")
        head = row(add, self._remove, self._approve, margins=(12, 4, 8, 4), spacing=6)
        head.insertWidget(0, self._status, 1)
        self._form = self._build_form()
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(self.picture)
        splitter.addWidget(Surface("background", column(self._form)))
        splitter.setSizes([2000, 2000])
        self.setLayout(layout := column(Surface("background", head, "bottom"), splitter))
        layout.setStretch(1, 1)
        self.setFocusProxy(self.picture)
        self.picture.chosen.connect(self._fill_form)
        self._show_graph()
        self._choose_first()

    def badge(self) -> Tone | None:
        return "warning"

    def text(self, everything: bool = False) -> str:
        return graph.describe([*self._tasks.values()])

    def _build_form(self) -> QWidget:
        self.name = QLineEdit(maxLength=1 << 20)
        self.details, self.checks, self.needs = QPlainTextEdit(), QPlainTextEdit(), QListWidget()
        self.details.setPlaceholderText("Details for the coder")
        self.checks.setPlaceholderText("One command per line. All must exit with 0")
        self.details.setTabChangesFocus(True)
        self.checks.setTabChangesFocus(True)
        restyle(self.checks, mono=True)
        self.needs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.name.textChanged.connect(lambda text: self._change(title=text))
        self.details.textChanged.connect(lambda: self._change(details=self.details.toPlainText()))
        self.checks.textChanged.connect(self._checks_typed)
        self.needs.itemChanged.connect(self._need_toggled)
        form = QWidget()
        grid = QGridLayout(form)
        grid.setContentsMargins(12, 8, 12, 12)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        for title, field, line, side, lines in (
            ("Title", self.name, 0, 0, 1),
            ("Details", self.details, 2, 0, 1),
            ("Checks", self.checks, 4, 0, 1),
            ("Starts after", self.needs, 0, 1, 5),
        ):
            field.setAccessibleName(title)
            field.setMinimumHeight(2 * self.fontInfo().pixelSize())
            grid.addWidget(Label(title, "muted", "small"), line, side)
            grid.addWidget(field, line + 1, side, lines, 1)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 1)
        return form

    def _choose_first(self) -> None:
        self.picture.choose(next((id for id in self._tasks if id not in self._done), ""))

    def _fill_form(self, id: str) -> None:
        task = self._tasks.get(id, Task("", "", ()))
        editable = bool(id) and id not in self._done
        self._form.setEnabled(editable)
        self._remove.setEnabled(editable)
        later = graph.dependants([*self._tasks.values()], id)
        with QSignalBlocker(self.name), QSignalBlocker(self.details), QSignalBlocker(self.checks):
            self.name.setText(task.title)
            self.details.setPlainText(task.details)
            self.checks.setPlainText("\n".join(one.replace("\n", _LINE) for one in task.checks))
        self.needs.clear()
        # Those that wait for this task are not offered, so no edit can make a cycle.
        for other in (one for one in self._tasks.values() if id and one.id not in later):
            item = QListWidgetItem(one_line(f"{other.id}: {other.title}"))
            item.setData(Qt.ItemDataRole.UserRole, other.id)
            needed = other.id in task.needs
            item.setCheckState(Qt.CheckState.Checked if needed else Qt.CheckState.Unchecked)
            self.needs.addItem(item)

    def _checks_typed(self) -> None:
        lines = self.checks.document().toRawText().split(_PARAGRAPH)
        self._change(checks=tuple(one.replace(_LINE, "\n") for one in lines if one.strip()))

    def _need_toggled(self, item: QListWidgetItem) -> None:
        other = item.data(Qt.ItemDataRole.UserRole)
        needs = [id for id in self._tasks[self.picture.current].needs if id != other]
        self._change(needs=(*needs, *[other] * (item.checkState() == Qt.CheckState.Checked)))

    def _change(self, **fields: Any) -> None:
        if id := self.picture.current:
            self._tasks[id] = msgspec.structs.replace(self._tasks[id], **fields)
            self._announce()

    def _add_task(self) -> None:
        names = (f"task{number}" for number in itertools.count(len(self._tasks) + 1))
        id = next(name for name in names if name not in self._used_ids)
        self._used_ids.add(id)
        self._tasks[id] = Task(id, "", ())
        self._announce()
        self.picture.choose(id)
        self.name.setFocus()

    def _remove_task(self) -> None:
        """Remove a task. Those that waited for it then wait for what it needed."""
        gone = self._tasks.pop(self.picture.current)
        for id, task in self._tasks.items():
            if gone.id in task.needs:
                needs = dict.fromkeys(one for one in (*task.needs, *gone.needs) if one != gone.id)
                self._tasks[id] = msgspec.structs.replace(task, needs=tuple(needs))
        self._announce()
        self._choose_first()

    def _announce(self) -> None:
        self._show_graph()
        self.edited.emit(tuple(self._tasks.values()))

    def _show_graph(self) -> None:
        tasks = [*self._tasks.values()]
        self.picture.show_nodes(
            [
                Node(task, Spending(), "done" if task.id in self._done else "pending")
                for task in tasks
            ]
        )
        fault = fault_of(tasks)
        self._status.setText(fault or "Choose a task to edit it")
        restyle(self._status, tone="error" if fault else "muted")
        self._approve.setEnabled(not fault)
