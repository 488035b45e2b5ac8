"""The `team` tab: the live graph of a chat's latest run, and what the chosen task is doing."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter

from terax_qt.features.chat.session import ChatController
from terax_qt.features.chat.team import words
from terax_qt.features.chat.team.controls import Controls
from terax_qt.features.chat.team.picture import Picture
from terax_qt.hosts.base import Host
from terax_qt.ui.pane import Pane
from terax_qt.ui.text import Reader
from terax_qt.ui.widgets import ElidedLabel, IconButton, Surface, column, row
from terax_qt.ui.workbench import Window


class TeamPane(Pane):
    """The tab that shows a team at work."""

    kind = "team"
    tab_title = "Team"
    tab_icon = "tree-structure"

    def __init__(self, window: Window, host: Host, session: ChatController) -> None:
        super().__init__(host)
        self._session = session
        self.picture, self.report = Picture(window.workbench.themes), Reader("The task's report")
        self.picture.placeholder = "There is no plan yet"
        self._progress = ElidedLabel()
        self._controls = Controls(window.run)
        replay = IconButton("film-strip", "Replay this run", partial(window.run, "chat.replay"))
        head = row(self._controls, replay, margins=(12, 4, 8, 4), spacing=6)
        head.insertWidget(0, self._progress, 1)
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(self.picture)
        splitter.addWidget(Surface("background", column(self.report, margins=6)))
        splitter.setSizes([3000, 2000])
        self.setLayout(layout := column(Surface("background", head, "bottom"), splitter))
        layout.setStretch(1, 1)
        self.setFocusProxy(self.picture)
        self.picture.chosen.connect(self._refresh)
        session.changed.connect(self._refresh)

    def text(self, everything: bool = False) -> str:
        state = self._session.timeline.team
        nodes = (state.nodes[task.id] for task in state.tasks)
        lines = (f"{n.task.id}: {words.standing(n)} · {n.spent.model} · {n.spent}" for n in nodes)
        return "\n".join([words.progress(state), *lines])

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        state = self._session.timeline.team
        if self.isVisible() and state.run:
            self.picture.show_nodes([*state.nodes.values()])
            self.report.set_text(words.report(state, self.picture.current))
            self._progress.setText(f"{words.progress(state)} · {state.total}")
            self._controls.show_state(state)
