"""The selected cells, held by anchors so that they follow their text."""

import re
from typing import Literal

from terax_qt.vt.emulator import Anchor
from terax_qt.vt.grid import Point, Span
from terax_qt.vt.lines import line_at
from terax_qt.vt.session import PtySession

Unit = Literal["cell", "word", "line"]

# A path or URL is one word, without the full stop or colon that ends a sentence.
_BREAKS = r"\s'\"`()\[\]{}<>|;,\u2500-\u257f，。、；：！？（）「」"
_WORD = re.compile(rf"[^{_BREAKS}]*[^{_BREAKS}.:]|[.:]+|\s+|.")


class Selection:
    """Tracks the selected text of a terminal."""

    def __init__(self, session: PtySession) -> None:
        self.rectangle = False
        self._session = session
        self.unit: Unit = "cell"
        self._alternate = False
        self._origin: tuple[Anchor, Anchor] | None = None
        self._span: tuple[Anchor, Anchor] | None = None

    def span(self) -> Span | None:
        if not self._span:
            return None
        with self._session.locked() as emulator:
            if emulator.alternate != self._alternate:
                self.clear()
            span = _points(self._span)
        return span if span and span[0] < span[1] else None

    def text(self) -> str:
        with self._session.locked() as emulator:
            span = self.span()
            return emulator.text(*span, rectangle=self.rectangle) if span else ""

    def clear(self) -> None:
        self._origin = self._span = None

    def set(self, start: Point, end: Point, rectangle: bool = False) -> None:
        self.begin(start, "cell", rectangle)
        self.extend(end)

    def begin(self, point: Point, unit: Unit, rectangle: bool = False) -> None:
        """Start a selection.

        For the unit `cell`, a point is the boundary to the left of its cell.
        """
        self.unit, self.rectangle = unit, rectangle
        with self._session.locked() as emulator:
            self._alternate = emulator.alternate
            self._origin = self._span = self._anchors(self._around(point))

    def extend(self, point: Point) -> None:
        with self._session.locked():
            if not (origin := _points(self._origin)):
                return
            here = self._around(point)
            start, end = min(origin[0], here[0]), max(origin[1], here[1])
            if self.rectangle:
                left, right = sorted((start.col, end.col))
                start, end = Point(start.row, left), Point(end.row, right)
            self._span = self._anchors((start, end))

    def _anchors(self, span: Span) -> tuple[Anchor, Anchor]:
        emulator = self._session.emulator
        start, end = span
        if end.row >= emulator.total_rows:
            end = Point(end.row, end.col if self.rectangle else emulator.cols)
        return emulator.anchor(start), emulator.anchor(end)

    def _around(self, point: Point) -> Span:
        emulator = self._session.emulator
        if self.unit == "cell":
            inside = 0 < point.col < emulator.cols and not self.rectangle
            if inside and not emulator.cells(point.row)[point.col]:
                point = Point(point.row, point.col + 1)  # never through a wide character
            return point, point
        line = line_at(emulator, point.row)
        if self.unit == "line":
            return Point(line.first_row, 0), Point(line.last_row, emulator.cols)
        offset = line.offset(point)
        word = next((word for word in _WORD.finditer(line.text) if word.end() > offset), None)
        return line.span(*word.span()) if word else (point, point)


def _points(anchors: tuple[Anchor, Anchor] | None) -> Span | None:
    if not anchors or not (end := anchors[1].point):
        return None
    return anchors[0].point or Point(0, 0), end
