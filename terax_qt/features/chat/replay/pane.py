"""The `replay` tab: a run's totals, its steps, and the graph and the text at the chosen step."""

from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QSplitter, QTreeView, QWidget

from terax_qt.agent import events
from terax_qt.agent.replay import RecordedRun, load_runs
from terax_qt.agent.team.state import TeamState
from terax_qt.core.cancel import Cancel
from terax_qt.features.chat.chips import ChipRow
from terax_qt.features.chat.replay.steps import ReplayStep, detail, steps_of, task_of
from terax_qt.features.chat.team.picture import Picture
from terax_qt.features.chat.team.words import one_line, report
from terax_qt.hosts.base import Host
from terax_qt.ui import icons
from terax_qt.ui.lists.row_table import Index
from terax_qt.ui.pane import Pane
from terax_qt.ui.text import Reader
from terax_qt.ui.theme import ThemeManager
from terax_qt.ui.widgets import IconButton, Label, Surface, column, row
from terax_qt.ui.workbench import Workbench

_ROOT = QModelIndex()


class _Loaded(NamedTuple):
    run: RecordedRun
    steps: list[ReplayStep]
    figures: dict[str, str]


class _Steps(QAbstractTableModel):
    def __init__(self, themes: ThemeManager, parent: QWidget) -> None:
        super().__init__(parent)
        self._themes = themes
        self.steps: list[ReplayStep] = []

    def replace(self, steps: list[ReplayStep]) -> None:
        self.beginResetModel()
        self.steps = steps
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.steps)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 3

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        step, theme = self.steps[index.row()], self._themes.current
        if role == Qt.ItemDataRole.DisplayRole:
            minutes, seconds = divmod(int(step.seconds), 60)
            return (f"{minutes}:{seconds:02}", step.who, step.line)[index.column()]
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 2:
            return icons.icon(step.icon, theme.tone(step.tone), self._themes.px(14))
        if role == Qt.ItemDataRole.ForegroundRole and index.column() < 2:
            return QColor(theme.muted)
        return None


class ReplayPane(Pane):
    """The tab that steps through a finished run."""

    kind = "replay"
    tab_title = "Replay"
    tab_icon = "film-strip"

    def __init__(self, workbench: Workbench, host: Host, chat_id: str, turn: int = 0) -> None:
        """It starts at the run of `turn`, or else at the latest."""
        super().__init__(host)
        self._workbench, self._chat_id = workbench, chat_id
        self._runs: list[RecordedRun] = []
        self._loaded: _Loaded | None = None
        self._team = TeamState()  # at the chosen step
        self._reading = Cancel()
        self.runs, self.actors = _choice("Run"), _choice("Whose steps")
        self.runs.activated.connect(self._load_run)
        self.actors.activated.connect(self._list_steps)
        self.totals = ChipRow()
        self._model = _Steps(workbench.themes, self)
        self.list = self._build_list()
        self.picture = Picture(workbench.themes, lines=2)
        self.reader = Reader("The step", mono=True)
        self.picture.placeholder = "There is no plan yet"
        self.picture.hide()
        self.picture.chosen.connect(self._report_task)
        controls = row(
            IconButton("skip-back", "Previous request", partial(self.skip, -1)),
            IconButton("skip-forward", "Next request", partial(self.skip, 1)),
            IconButton("arrow-clockwise", "Reload", self._reload),
        )
        controls.insertWidget(0, self.runs, 5)
        controls.insertWidget(1, self.actors, 2)
        head = column(controls, self.totals, margins=(8, 6, 8, 6), spacing=6)
        below = QSplitter(handleWidth=1, childrenCollapsible=False)
        below.addWidget(Surface("background", column(self.list, margins=4)))
        below.addWidget(Surface("background", column(self.reader, margins=4)))
        below.setSizes([2800, 2200])
        body = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        body.addWidget(self.picture)
        body.addWidget(below)
        body.setSizes([2000, 3200])
        self.setLayout(layout := column(Surface("background", head, "bottom"), body))
        layout.setStretch(1, 1)
        self.setFocusProxy(self.list)
        self._reload(turn)

    def text(self, everything: bool = False) -> str:
        figures = self._loaded.figures if self._loaded else {}
        lines = [f"{name}: {value}" for name, value in figures.items()]
        lines += [f"{step.who}: {step.line}" for step in self._model.steps if everything]
        return "\n".join([*lines, self.reader.toPlainText()])

    def selected_text(self) -> str:
        return self.reader.textCursor().selection().toPlainText()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.list.setColumnHidden(0, self.width() < self._workbench.themes.px(600))

    def skip(self, direction: int) -> None:
        """Go to the next request, or the one before."""
        steps, at = self._model.steps, self.list.currentIndex().row()
        for position in range(at + direction, len(steps) if direction > 0 else -1, direction):
            assert self._loaded
            if isinstance(self._loaded.run.frames[steps[position].frame].event, events.StepStarted):
                self.list.setCurrentIndex(self._model.index(position, 0))
                return

    def _build_list(self) -> QTreeView:
        view = QTreeView(rootIsDecorated=False, uniformRowHeights=True, headerHidden=True)
        view.setAccessibleName("Steps")
        view.setModel(self._model)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setColumnWidth(0, self._workbench.themes.px(46))
        view.selectionModel().currentRowChanged.connect(self._read)
        return view

    def _reload(self, turn: int = 0) -> None:
        database = self._workbench.database

        def loaded(runs: list[RecordedRun]) -> None:
            wanted = next((i for i, run in enumerate(runs) if turn and run.turn == turn), None)
            shown = self.runs.currentIndex() if wanted is None else wanted
            self._runs = runs
            self.runs.clear()
            self.runs.addItems([f"{n}. {one_line(run.title)}" for n, run in enumerate(runs, 1)])
            self.runs.setCurrentIndex(shown if 0 <= shown < len(runs) else len(runs) - 1)
            self._load_run()

        self._workbench.tasks.run(
            lambda _: load_runs(database, self._chat_id), loaded, owner=self, lane=self
        )

    def _load_run(self) -> None:
        if not self._runs:
            self._model.replace([])
            self.reader.set_text("This chat has no run, or was deleted.")
            return
        run = self._runs[self.runs.currentIndex()]
        self._workbench.tasks.run(
            lambda _: _Loaded(run, steps_of(run), run.totals.figures()),
            self._show_run,
            owner=self,
            lane=self,
        )

    def _show_run(self, loaded: _Loaded) -> None:
        self._loaded = loaded
        self.totals.set_chips([_figure(name, value) for name, value in loaded.figures.items()])
        actors = [*dict.fromkeys(step.who for step in loaded.steps)]
        self.actors.clear()
        self.actors.addItems(["Everyone", *actors])
        widest = max(map(self.list.fontMetrics().horizontalAdvance, actors), default=0)
        px = self._workbench.themes.px
        self.list.setColumnWidth(1, min(widest + px(16), px(120)))
        self.picture.setVisible(loaded.run.is_team)
        self._list_steps()

    def _list_steps(self) -> None:
        if self._loaded:
            who = self.actors.currentText() if self.actors.currentIndex() > 0 else ""
            self._model.replace([step for step in self._loaded.steps if who in ("", step.who)])
            self.list.setCurrentIndex(self._model.index(0, 0))

    def _read(self, index: QModelIndex) -> None:
        self._reading.cancel()
        if not (self._loaded and index.isValid()):
            return
        run, frame = self._loaded.run, self._model.steps[index.row()].frame

        def read(cancel: Cancel) -> tuple[str, TeamState]:
            cancel.check()
            return detail(run, frame), run.team_at(frame) if run.is_team else TeamState()

        def show(found: tuple[str, TeamState]) -> None:
            text, self._team = found
            self.picture.show_nodes([*self._team.nodes.values()])
            self.picture.choose(task_of(run.frames[frame]))
            self.reader.setPlainText(text)

        self._reading = self._workbench.tasks.run(read, show, owner=self, lane=self)

    def _report_task(self, id: str) -> None:
        if id:
            self.reader.setPlainText(report(self._team, id))


def _choice(name: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box


def _figure(name: str, value: str) -> QWidget:
    figure = QWidget()
    parts = Label(name, "muted", "small"), Label(value, size="small")
    figure.setLayout(row(*parts, margins=(4, 0, 8, 0), spacing=5))
    return figure
