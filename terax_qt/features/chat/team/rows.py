"""A team's run, and the offer of a lesson, in the transcript."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from terax_qt.agent.team.state import AT_WORK, Node
from terax_qt.features.chat.team import words
from terax_qt.features.chat.team.controls import Controls
from terax_qt.features.chat.transcript import timeline
from terax_qt.features.chat.transcript.fold import Fold
from terax_qt.features.chat.transcript.handlers import Handlers
from terax_qt.shell.safety import visible
from terax_qt.ui.text import TextBlock
from terax_qt.ui.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    Glyph,
    IconButton,
    Label,
    Surface,
    column,
    restyle,
    row,
)

MAX_LINES = 8


class _TaskLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._glyph, self._title = Glyph("circle", scale=1.1), ElidedLabel()
        self._title.elide = Qt.TextElideMode.ElideRight
        self._standing = Label(size="small")
        self.setLayout(line := row(self._glyph, self._standing, spacing=7))
        line.insertWidget(1, self._title, 1)

    def show_node(self, node: Node) -> None:
        icon, tone, _ = words.LOOKS[node.state]
        self._glyph.set_icon(icon, tone)
        self._title.setText(words.one_line(node.task.title))
        self._standing.setText(words.standing(node))
        restyle(self._standing, tone=tone)


class TeamRow(QWidget):
    """Shows a team's progress in the transcript."""

    def __init__(self, team: timeline.Team, handlers: Handlers) -> None:
        super().__init__()
        self._team = team
        self._progress = ElidedLabel("", "muted")
        self._spent = ElidedLabel("", "muted", "small")
        self._lines = [_TaskLine() for _ in range(MAX_LINES)]
        self._controls = Controls(handlers.run)
        self._graph = IconButton(
            "tree-structure", "Show the graph", partial(handlers.run, "team.graph")
        )
        replay = IconButton("film-strip", "Replay this run", partial(handlers.replay, team.turn))
        title = Label("Team", size="heading")
        head = row(Glyph("users-three", scale=1.1), title, self._graph, replay, spacing=7)
        head.insertWidget(2, self._progress, 1)
        ways_on = row(self._controls, STRETCH)
        inside = column(head, *self._lines, self._spent, ways_on, margins=(10, 6, 10, 8), spacing=5)
        self.setLayout(column(Surface("card", inside), margins=(0, 4, 0, 4)))

    def refresh(self) -> None:
        team, state = self._team, self._team.state
        if team.moved:
            self.hide()
            return
        nodes = [state.nodes[task.id] for task in state.tasks]
        if (more := len(nodes) - MAX_LINES) > 0:
            nodes.sort(
                key=lambda node: (node.state not in (*AT_WORK, "failed"), node.state == "done")
            )
        for number, line in enumerate(self._lines):
            line.setVisible(number < len(nodes))
            if number < len(nodes):
                line.show_node(nodes[number])
        self._progress.setText(words.progress(state))
        self._spent.setText(f"{more} more in the graph · " * (more > 0) + str(state.total))
        self._graph.setVisible(team.latest)
        if team.latest:
            self._controls.show_state(state)
        else:
            self._controls.hide()


class LessonRow(QWidget):
    """Offers to store a lesson."""

    def __init__(self, offer: timeline.Offer, handlers: Handlers) -> None:
        super().__init__()
        self._offer = offer
        self._fold = Fold("graduation-cap", "", self._build)
        self._keep = Button(
            "Keep", handlers.keep_lesson, tip="It will be shown to the agent in similar tasks"
        )
        self._all = Button("Lessons", partial(handlers.run, "team.lessons"), look="flat")
        self.setLayout(line := row(self._fold))
        line.setStretch(0, 1)
        for button in (self._keep, self._all):
            line.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)

    def refresh(self) -> None:
        state = self._offer.state
        title = "Kept as a lesson" if state == "kept" else "Keep this as a lesson?"
        self._fold.title.setText(title)
        self._fold.head.setAccessibleName(title)
        self._keep.setVisible(state == "open")
        self._all.setVisible(state == "kept")
        if state == "lapsed":
            self.hide()

    def _build(self) -> QWidget:
        text = TextBlock(visible(self._offer.text), max_lines=14)
        return Surface("card", column(text, margins=8))
