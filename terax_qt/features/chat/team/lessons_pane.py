"""The `lessons` tab: search, read and delete what was kept for later tasks."""

import time
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QSplitter, QStackedWidget

from terax_qt.features.chat.team.words import one_line
from terax_qt.services.store.lessons import Lesson, Lessons
from terax_qt.shell.safety import visible
from terax_qt.ui import dialogs
from terax_qt.ui.pane import Pane
from terax_qt.ui.text import Reader
from terax_qt.ui.widgets import Button, EmptyState, Surface, column, row
from terax_qt.ui.workbench import Workbench

_HOW = "When a team's run passes its checks, the chat offers to keep what worked."


class LessonsPane(Pane):
    """The tab that lists stored lessons."""

    kind = "lessons"
    tab_title = "Lessons"
    tab_icon = "graduation-cap"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.local)
        self._tasks, self._store = workbench.tasks, Lessons(workbench.database)
        self._lessons: list[Lesson] = []
        self.search = QLineEdit(placeholderText="Search lessons")
        self.search.setAccessibleName("Search lessons")
        self.search.textChanged.connect(self.reload)
        self.list, self.reader = QListWidget(), Reader("The lesson")
        self.list.setAccessibleName("Lessons")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._read)
        self._delete = Button("Delete", self._confirm_deleting, icon="trash")
        self._found = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._found.addWidget(Surface("background", column(self.list, margins=4)))
        self._found.addWidget(Surface("background", column(self.reader, margins=6)))
        self._found.setSizes([2000, 3000])
        self._empty = EmptyState("graduation-cap", "", _HOW)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._found)
        self._pages.addWidget(self._empty)
        head = Surface("background", row(self.search, self._delete, margins=6, spacing=6), "bottom")
        self.setLayout(column(Surface("background", column(head, self._pages))))
        self.setFocusProxy(self.search)

    def text(self, everything: bool = False) -> str:
        return self.reader.toPlainText()

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        query = self.search.text()
        self._tasks.run(lambda _: self._store.list(query), self._show, owner=self, lane=self)

    def _show(self, lessons: list[Lesson]) -> None:
        position = max(0, min(self.list.currentRow(), len(lessons) - 1))
        self.list.clear()
        self._lessons = lessons
        self.list.addItems([one_line(one.problem.partition("\n")[0]) for one in lessons])
        self.list.setCurrentRow(position)
        self._delete.setEnabled(bool(lessons))
        self._empty.title.setText("No lessons found" if self.search.text() else "No lessons yet")
        self._pages.setCurrentWidget(self._found if lessons else self._empty)

    def _read(self, position: int) -> None:
        text = ""
        if 0 <= position < len(self._lessons):
            lesson = self._lessons[position]
            day = time.strftime("%d %b %Y", time.localtime(lesson.at))
            text = f"{lesson.text()}\n\nKept on {day}, in {lesson.root}"
        self.reader.set_text(visible(text))

    def _confirm_deleting(self) -> None:
        lesson = self._lessons[self.list.currentRow()]
        choice = dialogs.Choice("Delete", partial(self._remove, lesson.id), "danger")
        dialogs.ask(self, "Delete this lesson?", one_line(lesson.problem), choice)

    def _remove(self, id: int) -> None:
        self._tasks.run(lambda _: self._store.delete(id), lane=self, must_finish=True)
        self.reload()
