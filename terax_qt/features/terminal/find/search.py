"""The matches of a search, kept true while output arrives, and painted over the terminal."""

from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QColor, QPainter

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.terminal.find.pattern import compile_pattern
from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.grid import Span

MAX_MATCHES = 10_000
_REFRESH_MS = 300


class ScrollbackQuery(NamedTuple):
    """What to search a terminal for."""

    text: str = ""
    match_case: bool = False
    as_regex: bool = False


class Search(QObject):
    """Runs a query on a worker, and again as output arrives. It paints each frame's matches."""

    changed = Signal()

    def __init__(self, view: TerminalView, workbench: Workbench) -> None:
        super().__init__(view)
        self._view, self._workbench = view, workbench
        self.query = ScrollbackQuery()
        self.matches = view.viewport.matches
        self.problem = ""
        self.busy = False
        self._running = Cancel()
        self._searched = (0, 0)
        self._stale = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._stale.timeout.connect(self._run)
        view.frame_shown.connect(self._on_frame)
        view.overlays.append(self._paint)

    def set_query(self, query: ScrollbackQuery) -> None:
        self.query = query
        self._run(reveal=True)

    def step(self, by: int) -> None:
        self.matches.step(by)
        self._show(reveal=True)

    def _state(self) -> tuple[int, int]:
        return self._view.session.bytes_read, self._view.cols

    def _on_frame(self) -> None:
        waiting = self.busy or self.problem or self._stale.isActive()
        if self.query.text and not waiting and self._state() != self._searched:
            self._stale.start()

    def _run(self, reveal: bool = False) -> None:
        self._running.cancel()
        self._stale.stop()
        query, session = self.query, self._view.session
        self._searched, self.busy = self._state(), bool(query.text)
        if not query.text:
            self._found([], False)
            return
        self._running = self._workbench.tasks.run(
            lambda cancel: session.search(compile_pattern(*query, cancel), MAX_MATCHES),
            lambda matches: self._found(matches, reveal),
            lambda error: self._found([], False, describe(error)),
            owner=self,
            lane=self,
        )

    def _found(self, matches: list[Span], reveal: bool, problem: str = "") -> None:
        self.problem, self.busy = problem, False
        self.matches.replace(matches, self._searched[1])
        self._show(reveal)

    def _show(self, reveal: bool) -> None:
        if reveal and (current := self.matches.current()):
            self._view.reveal(current[0].row)
        self._view.redraw()
        self.changed.emit()

    def _paint(self, painter: QPainter) -> None:
        marks, wash = self._view.frame.marks, QColor(self._workbench.themes.current.warning)
        painter.setPen(wash)
        for match in marks.matches:
            wash.setAlphaF(0.4 if match == marks.current_match else 0.2)
            for rect in self._view.span_rects(match):
                painter.fillRect(rect, wash)
                if match == marks.current_match:
                    painter.drawRect(rect.adjusted(0.5, 0.5, -0.5, -0.5))
