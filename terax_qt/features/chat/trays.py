"""The strips above the composer: the to-do list, background shells and queued messages."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from terax_qt.agent.events import Todo
from terax_qt.features.chat.session import ChatController
from terax_qt.features.chat.transcript.fold import Fold
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import (
    ElidedLabel,
    Glyph,
    IconButton,
    Shrinking,
    column,
    restyle,
    row,
    tooltip,
)
from terax_qt.ui.workbench import Workbench

MAX_LINES = 10
POLL_MS = 1000
_TODO_LOOKS: dict[str, tuple[str, Tone]] = {
    "pending": ("circle", "muted"),
    "in_progress": ("circle-half", "accent"),
    "completed": ("check-circle", "success"),
}


class LineList(QWidget):
    """A short list of lines, each with an optional button."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[QWidget] = []
        self._column = column(spacing=2)
        self.setLayout(self._column)

    def set_lines(self, lines: list[QWidget]) -> None:
        for old in self.lines:
            old.hide()
            old.deleteLater()
        self.lines = lines
        for line in lines:
            self._column.addWidget(line)


def _line(icon: str, tone: Tone, text: str, *buttons: QWidget, mono: bool = False) -> QWidget:
    label = ElidedLabel(text[:300], "muted" if tone == "success" else "foreground", mono=mono)
    line = QWidget()
    line.setToolTip(tooltip(text[:1000]))
    line.setAccessibleName(text[:300])
    layout = row(Glyph(icon, tone, 1.1), *buttons, margins=(4, 1, 0, 1), spacing=7)
    layout.insertWidget(1, label, 1)
    line.setLayout(layout)
    return line


class TodoList(Fold):
    """Shows the agent's to-do list."""

    def __init__(self) -> None:
        self.list = LineList()
        super().__init__("list-bullets", "To do", lambda: self.list)
        self._todos: tuple[Todo, ...] = ()
        restyle(self.detail, mono=False)
        self.set_open(True)
        self.hide()

    def show_todos(self, todos: tuple[Todo, ...]) -> None:
        if todos == self._todos:
            return
        self._todos = todos
        open_ones = [index for index, todo in enumerate(todos) if todo.status != "completed"]
        self.detail.setText(f"{len(todos) - len(open_ones)} of {len(todos)} done")
        first = max(0, min(open_ones[0] - 2 if open_ones else 0, len(todos) - MAX_LINES))
        shown = todos[first : first + MAX_LINES]
        self.list.set_lines([_line(*_TODO_LOOKS[todo.status], todo.content) for todo in shown])
        self.set_open(bool(open_ones))
        self.setVisible(bool(todos))


class Trays(Shrinking):
    """Stacks the strips above the composer."""

    def __init__(self, workbench: Workbench, session: ChatController) -> None:
        self.todos, self.jobs, self.queued = TodoList(), LineList(), LineList()
        super().__init__(column(self.todos, self.jobs, self.queued, margins=(12, 0, 12, 4)))
        self._tasks, self._session = workbench.tasks, session
        self._jobs: list[tuple[int, str]] = []
        self._queued: list[str] = []
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_jobs)
        session.changed.connect(self._refresh)
        session.replaced.connect(self._refresh)

    def _refresh(self) -> None:
        session = self._session
        self.todos.show_todos(session.timeline.todos)
        queued = [" ".join(draft.text[:300].split()) for draft in session.unsent[:MAX_LINES]]
        if queued != self._queued:
            self._queued = queued
            self.queued.set_lines([_line("clock", "muted", text) for text in queued])
        self._show_jobs()

    def _show_jobs(self) -> None:
        chat = self._session.chat
        shells = chat.shells.background() if chat else []
        jobs = [(shell.id, shell.command) for shell in shells if shell.running]
        if chat is None or not jobs:
            self._poll.stop()
        elif not self._poll.isActive():
            self._poll.start()
        if jobs != self._jobs:
            self._jobs = jobs
            self.jobs.set_lines([self._job_line(*job) for job in jobs])

    def _job_line(self, id: int, command: str) -> QWidget:
        from terax_qt.shell.safety import visible

        end = IconButton("stop", "End this background job", partial(self._end, id))
        return _line("play", "accent", visible(command), end, mono=True)

    def _end(self, id: int) -> None:
        if chat := self._session.chat:
            self._tasks.run(lambda _: chat.shells.kill(id), lambda _: self._show_jobs(), owner=self)
