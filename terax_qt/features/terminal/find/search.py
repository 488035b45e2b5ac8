"""The matches of a search, kept true while output arrives, and painted over the terminal."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QColor, QPainter

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.terminal.find.pattern import compile_pattern
from terax_qt.features.terminal.links.targets import row_rects
from terax_qt.vt.emulator import Anchor
from terax_qt.vt.grid import Point

if TYPE_CHECKING:
    from terax_qt.features.terminal.terminal import Terminal

MAX_MATCHES = 10_000
_REFRESH_MS = 300
Span = tuple[Point, Point]


class ScrollbackQuery(NamedTuple):
    text: str = ""
    match_case: bool = False
    as_regex: bool = False


class Search(QObject):
    changed = Signal()

    def __init__(self, terminal: Terminal) -> None:
        super().__init__(terminal)
        self.query = ScrollbackQuery()
        self.matches: list[Span] = []
        self.index = -1
        self.problem = ""
        self.busy = False
        self._terminal = terminal
        self._running = Cancel()
        self._current: Anchor | None = None
        self._searched = (0, 0)
        self._stale = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._stale.timeout.connect(self._run)
        terminal.view.frame_shown.connect(self._on_frame)
        terminal.view.overlays.append(self._paint)

    def set_query(self, query: ScrollbackQuery) -> None:
        self.query = query
        self._run(reveal=True)

    def step(self, by: int) -> None:
        if self.matches:
            if trimmed := self._trimmed():
                self.matches = [self._shifted(span, trimmed) for span in self.matches]
            self._go_to((self.index + by) % len(self.matches), reveal=True)

    def current(self) -> Span | None:
        return self._shifted(self.matches[self.index], self._trimmed()) if self.matches else None

    def starts(self) -> list[Point]:
        trimmed = self._trimmed()
        return [self._shifted(span, trimmed)[0] for span in self.matches]

    def _state(self) -> tuple[int, int]:
        return self._terminal.session.bytes_read, self._terminal.view.cols

    def _on_frame(self) -> None:
        waiting = self.busy or self.problem or self._stale.isActive()
        if self.query.text and not waiting and self._state() != self._searched:
            self._stale.start()

    def _run(self, reveal: bool = False) -> None:
        self._running.cancel()
        self._stale.stop()
        query, session = self.query, self._terminal.session
        self._searched, self.busy = self._state(), bool(query.text)
        if not query.text:
            self._found([], False)
            return
        self._running = self._terminal.workbench.tasks.run(
            lambda cancel: session.search(compile_pattern(*query, cancel), MAX_MATCHES),
            lambda matches: self._found(matches, reveal),
            lambda error: self._found([], False, describe(error)),
            owner=self,
            lane=self,
        )

    def _found(self, matches: list[Span], reveal: bool, problem: str = "") -> None:
        """Stays on the same match, else takes the last one at or above the viewport's bottom."""
        with self._terminal.session.locked() as emulator:
            was = self._current and self._current.point
            near = was or Point(emulator.top + emulator.rows, 0)
        self.matches, self.problem, self.busy = matches, problem, False
        after = bisect_left(matches, Point(near.row, near.col + 1), key=lambda span: span[0])
        self._go_to(max(after - 1, 0) if matches else -1, reveal)
        self._on_frame()

    def _go_to(self, index: int, reveal: bool) -> None:
        self.index = index
        start = self.matches[index][0] if index >= 0 else None
        with self._terminal.session.locked() as emulator:
            if self._current:
                self._current.release()
            self._current = emulator.anchor(start) if start else None
        if start and reveal:
            self._terminal.view.reveal(start.row)
        self._terminal.view.update_overlays()
        self.changed.emit()

    def _trimmed(self) -> int:
        """Rows that have left the scrollback since the matches were found."""
        with self._terminal.session.locked():
            now = self._current and self._current.point
        return self.matches[self.index][0].row - now.row if now else 0

    @staticmethod
    def _shifted(span: Span, rows: int) -> Span:
        start, end = span
        return Point(start.row - rows, start.col), Point(end.row - rows, end.col)

    def _paint(self, painter: QPainter) -> None:
        view, theme = self._terminal.view, self._terminal.workbench.themes.current
        if not self.matches or view.cols != self._searched[1]:
            return
        trimmed, wash = self._trimmed(), QColor(theme.warning)
        first = bisect_left(self.matches, view.top + trimmed, key=lambda span: span[1].row)
        stop = bisect_left(
            self.matches, view.top + view.rows + trimmed, key=lambda span: span[0].row
        )
        painter.setPen(QColor(theme.warning))
        for index in range(first, stop):
            wash.setAlphaF(0.4 if index == self.index else 0.2)
            for rect in row_rects(view, *self._shifted(self.matches[index], trimmed)):
                painter.fillRect(rect, wash)
                if index == self.index:
                    painter.drawRect(rect.adjusted(0.5, 0.5, -0.5, -0.5))
