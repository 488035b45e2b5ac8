"""Copy mode: a cursor of its own that moves with vi's keys. No key reaches the program."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from terax_qt.features.terminal.copy_mode.motions import MOTIONS, after, clamp
from terax_qt.features.terminal.find.search import ScrollbackQuery
from terax_qt.features.terminal.keyboard import MODIFIER_KEYS
from terax_qt.vt.emulator import Anchor
from terax_qt.vt.grid import Point

if TYPE_CHECKING:
    from terax_qt.features.terminal.terminal import Terminal

MAX_COUNT = 9999
_SELECTIONS = {"v": "characters", " ": "characters", "V": "lines", "C-v": "rectangle"}
_NAMED: dict[int, str] = {
    Qt.Key.Key_Left: "h",
    Qt.Key.Key_Down: "j",
    Qt.Key.Key_Up: "k",
    Qt.Key.Key_Right: "l",
    Qt.Key.Key_Home: "0",
    Qt.Key.Key_End: "$",
    Qt.Key.Key_PageUp: "C-b",
    Qt.Key.Key_PageDown: "C-f",
    Qt.Key.Key_Return: "y",
    Qt.Key.Key_Enter: "y",
    Qt.Key.Key_Escape: "Escape",
}
_CONTROL = (
    Qt.KeyboardModifier.MetaModifier
    if sys.platform == "darwin"
    else Qt.KeyboardModifier.ControlModifier
)


class CopyMode(QObject):
    def __init__(self, terminal: Terminal) -> None:
        super().__init__(terminal)
        self._terminal = terminal
        self._cursor: Anchor | None = None
        self._origin: Anchor | None = None
        self._selecting = ""
        self._count = 0
        self._searched = False
        terminal.view.key_filters.insert(0, self._on_key)
        terminal.view.overlays.append(self._paint)

    @property
    def active(self) -> bool:
        return self._cursor is not None

    @property
    def cursor(self) -> Point:
        with self._terminal.session.locked():
            return (self._cursor and self._cursor.point) or Point(0, 0)

    def toggle(self) -> None:
        if self.active:
            self.stop()
            return
        with self._terminal.session.locked() as emulator:
            cursor = min(emulator.cursor(), Point(emulator.top + emulator.rows - 1, emulator.cols))
        self._terminal.view.clear_selection()
        self._terminal.view.setFocus()
        self.move_to(cursor)

    def stop(self) -> None:
        with self._terminal.session.locked():
            self._cursor = self._origin = None
        self._selecting, self._count = "", 0
        if self._searched:
            self._terminal.find_bar.search.set_query(ScrollbackQuery())
        view = self._terminal.view
        view.clear_selection()
        view.scroll_to_bottom()
        view.update_overlays()

    def move_to(self, point: Point) -> None:
        view = self._terminal.view
        with self._terminal.session.locked() as emulator:
            point = clamp(emulator, point)
            self._cursor = emulator.anchor(point)
            top = min(max(emulator.top, point.row - emulator.rows + 1), point.row)
        view.scroll_to(top)
        if self._selecting:
            view.select(*self._range(), rectangle=self._selecting == "rectangle")
        view.update_overlays()

    def _range(self) -> tuple[Point, Point]:
        with self._terminal.session.locked() as emulator:
            origin = (self._origin and self._origin.point) or Point(0, 0)
            first, last = sorted((origin, self.cursor))
            if self._selecting == "rectangle":
                right = max(after(emulator, first).col, after(emulator, last).col)
                return Point(first.row, min(first.col, last.col)), Point(last.row, right)
            if self._selecting == "lines":
                line_at = self._terminal.session.logical_line
                end = Point(line_at(last.row).last_row, emulator.cols)
                return Point(line_at(first.row).first_row, 0), end
            return first, after(emulator, last)

    def _on_key(self, event: QKeyEvent) -> bool:
        if not self.active:
            return False
        if event.key() in MODIFIER_KEYS:
            return True
        key = _NAMED.get(event.key(), event.text())
        if event.modifiers() & _CONTROL and Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z:
            key = f"C-{chr(event.key()).lower()}"
        if event.text().isdecimal() and (key != "0" or self._count):
            self._count = min(self._count * 10 + int(event.text()), MAX_COUNT)
        else:
            count, self._count = self._count or 1, 0
            self._press(key, count)
        return True

    def _press(self, key: str, count: int) -> None:
        if key in MOTIONS:
            self._move(key, count)
        elif key in _SELECTIONS:
            self._select("" if self._selecting == _SELECTIONS[key] else _SELECTIONS[key])
        elif key in ("y", "Y"):
            if not self._selecting:
                self._select("lines")
            self._terminal.view.copy()
            self.stop()
        elif key in ("[", "]", "{", "}"):
            self._to_prompt(backwards=key in "[{")
        elif key in ("/", "?"):
            self._searched = True
            self._terminal.find_bar.present()
        elif key in ("n", "N") and self._searched:
            self._to_match(backwards=key == "n")
        elif key == "Escape" and self._selecting:
            self._select("")
        elif key in ("q", "Escape", "C-c", "i"):
            self.stop()

    def _move(self, key: str, count: int) -> None:
        point = self.cursor
        with self._terminal.session.locked() as emulator:
            for _ in range(count):
                before, point = point, clamp(emulator, MOTIONS[key](emulator, point))
                if point == before:
                    break
        self.move_to(point)

    def _select(self, kind: str) -> None:
        if not self._selecting:
            with self._terminal.session.locked() as emulator:
                self._origin = emulator.anchor(self.cursor)
        self._selecting = kind
        self._terminal.view.clear_selection()
        self.move_to(self.cursor)

    def _to_prompt(self, backwards: bool) -> None:
        tracker = self._terminal.tracker
        rows = [placed.top for placed in tracker.placed(0, sys.maxsize)] + [tracker.prompt_row()]
        self._jump([Point(row, 0) for row in rows if row is not None and row >= 0], backwards)

    def _to_match(self, backwards: bool) -> None:
        self._jump(self._terminal.find_bar.search.starts(), backwards)

    def _jump(self, points: list[Point], backwards: bool) -> None:
        here = self.cursor
        beyond = [point for point in points if (point < here if backwards else point > here)]
        if beyond:
            self.move_to(beyond[-1 if backwards else 0])

    def _paint(self, painter: QPainter) -> None:
        if not self.active:
            return
        view, theme = self._terminal.view, self._terminal.workbench.themes.current
        cell, wash = view.cell_rect(self.cursor), QColor(theme.accent)
        wash.setAlphaF(0.45)
        painter.fillRect(cell, wash)
        painter.setPen(QColor(theme.accent))
        painter.drawRect(cell.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.setFont(self._terminal.font())
        text = f"Copy mode · {self._selecting or 'v select'} · y copy · / find · q leave"
        width, height = painter.fontMetrics().horizontalAdvance(text) + 16, cell.height() + 6
        label = QRectF(view.width() - width - 16, view.height() - height - 4, width, height)
        if label.intersects(cell):
            label.moveTop(4)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(QColor(theme.accent))
        painter.drawRoundedRect(label, 6, 6)
        painter.setPen(QColor(theme.on_accent))
        painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)
