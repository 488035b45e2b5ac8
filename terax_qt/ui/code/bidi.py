"""Draws Hebrew, Arabic and other right-to-left text, which Scintilla's Qt port cannot lay out.

Scintilla measures such text as having no width. So `characters.py` gives each letter a transparent
cell, in stored order. Each run of cells is then mirrored, which puts the caret,
selection and marks where a reader expects them, and the shaped words are drawn on top.

A run stays within one token and never spans quotes, brackets or operators, so the code around it
keeps its order.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple, cast

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QRegion
from pyside6_scintilla import ScintillaEdit

from terax_qt.ui.code.characters import IDLE_JOINERS, RIGHT_TO_LEFT
from terax_qt.ui.code.document import CodeDocument

_LETTER = f"(?!\u061c)[{RIGHT_TO_LEFT}]"  # U+061C is a control, and is shown by its number
_WORD = f"(?:{_LETTER}[\u200c\u200d]?)+"
_RUN = re.compile(rf"{_WORD}(?:(?:[ 0-9\-]|[,.:;!?](?=[ 0-9]))+{_WORD})*")
_PIECE = re.compile(rf"(?P<word>{_WORD})|[0-9]+(?:[,.:\-][0-9]+)*|[,;?]")


class Piece(NamedTuple):
    """Part of a run whose shapes must not be mirrored: a word, or a number or punctuation."""

    area: QRect  # of its cells, in stored order
    word: str  # empty where Scintilla draws it


class BidiRun(NamedTuple):
    """A stretch of right-to-left text on one line."""

    area: QRect
    style: int
    pieces: list[Piece]

    def mirror(self, x: float) -> float:
        return 2 * self.area.left() + self.area.width() - x


class Overlay:
    """The right-to-left runs and idle joiners in some lines of a view, as it is laid out now."""

    def __init__(self, view: ScintillaEdit, document: CodeDocument, lines: Iterable[int]) -> None:
        self._view, self._document = view, document
        self.runs: list[BidiRun] = []
        self._joiners: list[QRect] = []
        for line in lines:
            for top, start, end in self._rows(line):
                self._find_joiners(top, start, end)
                for style, span in groupby(range(start, end), document.styleIndexAt):
                    positions = list(span)
                    self._find_runs(top, style, positions[0], positions[-1] + 1)

    def stored_point(self, point: QPointF) -> QPointF:
        """Return where Scintilla has the character that the user sees at `point`."""
        run = next((run for run in self.runs if run.area.contains(point.toPoint())), None)
        return QPointF(run.mirror(point.x()), point.y()) if run else point

    def paint(self, painter: QPainter, fresh: QRegion, font: QFont, warning: str) -> None:
        """Draw the runs over the view. `fresh` is what Scintilla has just painted."""
        stale = self._view.viewport().visibleRegion().subtracted(fresh)
        for run in self.runs:
            if not fresh.intersects(run.area):
                continue
            if stale.intersects(run.area):
                self._view.viewport().update(run.area)  # its other part is mirrored already
            stored = _painted_pixels(painter, run.area)
            scale = stored.width() / max(run.area.width(), 1)
            painter.drawImage(run.area, stored.flipped(Qt.Orientation.Horizontal))
            for area, word in run.pieces:
                left = run.mirror(area.left() + area.width())
                if word:
                    self._draw_word(painter, font, run.style, word, left, area)
                else:
                    offset, width = (area.left() - run.area.left()) * scale, area.width() * scale
                    target = QRectF(left, area.top(), area.width(), area.height())
                    painter.drawImage(target, stored, QRectF(offset, 0, width, stored.height()))
        for area in self._joiners:
            painter.fillRect(area, QColor(warning))

    def _draw_word(
        self, painter: QPainter, base: QFont, style: int, word: str, left: float, cells: QRect
    ) -> None:
        view, font = self._view, QFont(base)
        font.setBold(view.styleBold(style))
        font.setItalic(view.styleItalic(style))
        metrics, colour = QFontMetricsF(font), view.styleFore(style)
        width = metrics.horizontalAdvance(word)
        painter.save()
        painter.setFont(font)
        painter.setPen(QColor(colour & 0xFF, colour >> 8 & 0xFF, colour >> 16 & 0xFF))
        painter.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        painter.translate(left, cells.top() + view.extraAscent() + round(metrics.ascent()))
        if cells.width() and width and abs(cells.width() - width) > 1.5:
            painter.scale(cells.width() / width, 1)  # joined letters are narrower than their cells
        painter.drawText(QPointF(0, 0), word)
        painter.restore()

    def _rows(self, line: int) -> Iterator[tuple[int, int, int]]:
        """Yield each row of the line on screen: its top, and the range that is wholly in sight."""
        view = self._view
        height, right = view.textHeight(line), view.viewport().width()
        left = sum(map(view.marginWidthN, range(view.margins()))) + view.marginLeft()
        first = view.visibleFromDocLine(line) - view.firstVisibleLine()
        for row in range(
            max(first, 0), min(first + view.wrapCount(line), view.linesOnScreen() + 1)
        ):
            top = row * height
            start, end = (view.charPositionFromPoint(x, top + 1) for x in (left, right))
            if start < end and view.pointXFromPosition(start) < left:
                start = view.positionAfter(start)
            # Neither search passes characters without width, such as a joiner that is all alone.
            if not view.xOffset() and row == first:
                start = view.positionFromLine(line)
            yield top, start, end

    def _find_runs(self, top: int, style: int, start: int, end: int) -> None:
        text, area = self._measured(top, start, end)
        for run in _RUN.finditer(text):
            pieces = _PIECE.finditer(text, *run.span())
            shapes = [Piece(area(*piece.span()), piece["word"] or "") for piece in pieces]
            self.runs.append(BidiRun(area(*run.span()), style, shapes))

    def _find_joiners(self, top: int, start: int, end: int) -> None:
        text, area = self._measured(top, start, end)
        for found in IDLE_JOINERS.finditer(text):
            place = area(found.start(), found.start())
            self._joiners.append(QRect(place.left() - 1, top + 1, 3, place.height() - 2))

    def _measured(self, top: int, start: int, end: int) -> tuple[str, Callable[[int, int], QRect]]:
        """Return the text of a range in one row, and a function for the area of a part of it."""
        view = self._view
        text = self._document.data(start, end).decode(errors="surrogateescape")
        sizes = (len(each.encode(errors="surrogateescape")) for each in text)
        positions = list(accumulate(sizes, initial=start))

        def edge(index: int) -> int:
            position = positions[index]
            if not index or view.pointYFromPosition(position) == top:
                return view.pointXFromPosition(position)
            # The end of a wrapped row counts as the start of the next one.
            return edge(index - 1) + view.textWidth(0, f"\u200e{text[index - 1]}\u200e")

        def area(first: int, last: int) -> QRect:
            left = edge(first)
            return QRect(left, top, edge(last) - left, view.textHeight(0))

        return text, area


def _painted_pixels(painter: QPainter, area: QRect) -> QImage:
    """Copy an area of the widget from the image that Qt paints widgets on."""
    buffer = cast(QImage, painter.paintEngine().paintDevice())
    return buffer.copy(painter.deviceTransform().mapRect(area))
