"""Draws what is not text in a diff column: line numbers, folds, and each hunk's bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QApplication

from terax_qt.services.diff.text import ending_of
from terax_qt.ui import icons
from terax_qt.ui.code.view import CodeView
from terax_qt.ui.diff.bars import Hunks
from terax_qt.ui.diff.layout import DiffLayout, Stretch
from terax_qt.ui.theme import Theme
from terax_qt.ui.theme.colours import mix

Target = tuple[QRect, str, Callable[[], object]]  # where a click does what
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_RIGHT = _LEFT | Qt.AlignmentFlag.AlignRight
_ENDING_NAMES = {"": "no newline", "\n": "LF", "\r\n": "CRLF", "\r": "CR"}


def line_colour(theme: Theme, kind: str) -> str:
    return mix(theme.background, theme.success if kind == "added" else theme.error, 0.11)


class Gutter(NamedTuple):
    """The widths of a column's margin."""

    width: int
    number_width: int  # of one line number


class DiffRowPainter:
    """Paints one repaint's rows. `targets` then holds what can be clicked."""

    def __init__(
        self,
        column: CodeView,
        painter: QPainter,
        rows: DiffLayout,
        hunks: Hunks,
        gutter: Gutter,
        pointer: QPoint,
    ) -> None:
        self._rows, self._hunks, self._gutter, self._pointer = rows, hunks, gutter, pointer
        self.targets: list[Target] = []
        self._column, self._painter, self._theme = column, painter, column.theme
        self._small = QFont(QApplication.font())
        self._small.setPixelSize(max(6, column.code_font.pixelSize() - 2))
        self._unit = column.code_font.pixelSize() // 2

    def paint(self, row: int, stretch: Stretch) -> None:
        column = self._column
        top = column.pointYFromPosition(column.positionFromLine(row))
        area = QRect(0, top, column.viewport().width(), column.textHeight(row))
        self._painter.setFont(self._small)
        if stretch.kind == "fold":
            self._fold(area, stretch)
        elif stretch.kind == "bar":
            self._bar(area, stretch.hunk)
        elif stretch.kind == "filler":
            self._painter.fillRect(area, QColor(self._theme.surface))
        else:
            self._line(area, row, stretch)

    def _line(self, area: QRect, row: int, stretch: Stretch) -> None:
        column, painter, kind = self._column, self._painter, stretch.kind
        whole = QRect(0, area.top(), area.width(), area.height() * column.wrapCount(row))
        offset = row - stretch.row
        if kind != "same":
            self._ending(row, stretch, offset)
            gutter = QRect(0, whole.top(), self._gutter.width, whole.height())
            painter.fillRect(gutter, QColor(line_colour(self._theme, kind)))
        painter.setFont(column.code_font)
        numbers = {"old": stretch.old if kind != "added" else None}
        numbers["new"] = stretch.new if kind != "removed" else None
        cell = QRect(0, area.top(), self._gutter.number_width, area.height())
        for version, first in numbers.items():
            if self._rows.column in (version, "unified"):
                if first is not None:
                    self._text(cell, str(first + offset + 1), self._theme.muted, _RIGHT)
                cell.translate(self._gutter.number_width, 0)
        if kind != "same":
            sign, colour = (
                ("+", self._theme.success) if kind == "added" else ("−", self._theme.error)
            )
            self._text(cell.translated(self._unit, 0), sign, colour)
            if self._hunks.bar(stretch.hunk).faded == kind:
                veil = QColor(self._theme.background)
                veil.setAlphaF(0.65)
                painter.fillRect(whole, veil)
            self._mark_current(whole, stretch.hunk)

    def _ending(self, row: int, stretch: Stretch, offset: int) -> None:
        """Draw a line's ending.

        Without this, a line whose ending alone changed would look the same on both sides.
        """
        column, diff = self._column, self._rows.diff
        old = diff.old_lines[min(stretch.old + offset, len(diff.old_lines) - 1)] if diff.old else ""
        new = diff.new_lines[min(stretch.new + offset, len(diff.new_lines) - 1)] if diff.new else ""
        own, other = map(ending_of, (new, old) if stretch.kind == "added" else (old, new))
        if not own or (other and own != other):
            end = column.point_at(column.lineEndPosition(row))
            area = QRect(end.x() + 2 * self._unit, end.y(), 30 * self._unit, column.textHeight(row))
            self._text(area, _ENDING_NAMES[own], self._theme.muted)

    def _fold(self, area: QRect, stretch: Stretch) -> None:
        column = self._column
        hidden = self._rows.after(stretch)
        assert hidden
        self._painter.fillRect(area, QColor(mix(self._theme.background, self._theme.accent, 0.07)))
        side = self._small.pixelSize() + 2
        box = QRect(
            self._gutter.width - side - self._unit, area.center().y() - side // 2, side, side
        )
        icons.paint(self._painter, box, "codicon:unfold", self._theme.muted)
        label = f"{hidden.rows:,} unchanged lines"
        self._text(
            area.adjusted(self._gutter.width + self._unit // 2, 0, 0, 0), label, self._theme.muted
        )
        if column.lineFromPosition(column.currentPos()) == stretch.row and column.hasFocus():
            self._painter.fillRect(0, area.top(), 2, area.height(), QColor(self._theme.accent))
        self.targets.append((area, label, partial(self._hunks.unfold, stretch.hunk)))

    def _bar(self, area: QRect, hunk: int) -> None:
        painter, theme = self._painter, self._theme
        bar, current = self._hunks.bar(hunk), hunk == self._hunks.current
        painter.fillRect(area, QColor(theme.hover if current else theme.raised))
        self._mark_current(area, hunk)
        if self._rows.column != "new":
            label = bar.state or f"Change {hunk + 1} of {len(self._rows.bars)}"
            self._text(area.adjusted(2 * self._unit, 0, 0, 0), label, theme.tone(bar.tone))
        if self._rows.column == "old":
            return
        right, metrics = area.right() - self._unit, painter.fontMetrics()
        for button in reversed(bar.buttons):
            keys = f"{button.keys}  " if current and button.keys else ""
            width = metrics.horizontalAdvance(f"{button.keys}  {button.label}") + 2 * self._unit
            box = QRect(right - width, area.top() + 1, width, area.height() - 2)
            right -= width + self._unit
            strength = 0.3 if box.contains(self._pointer) else 0.13
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(mix(theme.background, theme.tone(button.tone), strength)))
            painter.drawRoundedRect(box, 4, 4)
            inner = box.adjusted(self._unit, 0, -self._unit, 0)
            place = _LEFT if keys else _LEFT | Qt.AlignmentFlag.AlignHCenter
            self._text(inner, button.label, theme.tone(button.tone), place)
            self._text(inner, keys.strip(), theme.muted, _RIGHT)
            self.targets.append((box, button.label, button.then))

    def _mark_current(self, area: QRect, hunk: int) -> None:
        if hunk == self._hunks.current and self._rows.column != "new":
            self._painter.fillRect(0, area.top(), 2, area.height(), QColor(self._theme.accent))

    def _text(self, area: QRect, text: str, colour: str, flags: int = _LEFT) -> None:
        self._painter.setPen(QColor(colour))
        self._painter.drawText(area, flags, text)
