"""Copy mode: a cursor of its own that moves with vi's keys. No key reaches the program."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from terax_qt.features.terminal.find.bar import FindBar
from terax_qt.features.terminal.find.search import ScrollbackQuery
from terax_qt.features.terminal.keyboard import MODIFIER_KEYS
from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.ui.theme.manager import ThemeManager
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.grid import Point
from terax_qt.vt.motions import MOTIONS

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
    """Turns keys into moves of the copy cursor, and paints that cursor."""

    def __init__(
        self,
        view: TerminalView,
        tracker: BlockTracker,
        themes: ThemeManager,
        bar: Callable[[], FindBar],
    ) -> None:
        super().__init__(view)
        self._view, self._tracker, self._themes, self._find_bar = view, tracker, themes, bar
        self._cursor = view.viewport.copy_cursor
        self._count = 0
        self._searched = False
        view.key_filters.insert(0, self._on_key)
        view.overlays.append(self._paint)

    def toggle(self) -> None:
        if self._cursor.active:
            self._cursor.stop()
            self._count = 0
            if self._searched:
                self._find_bar().search.set_query(ScrollbackQuery())
            self._view.scroll_to_bottom()
        else:
            self._cursor.start()
            self._view.setFocus()
        self._view.redraw()

    def _on_key(self, event: QKeyEvent) -> bool:
        if not self._cursor.active:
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
        cursor = self._cursor
        if key in MOTIONS:
            cursor.move(key, count)
        elif key in _SELECTIONS:
            cursor.select("" if cursor.selecting == _SELECTIONS[key] else _SELECTIONS[key])
        elif key in ("y", "Y"):
            cursor.select(cursor.selecting or "lines")
            self._view.copy()
            self.toggle()
        elif key in ("[", "]", "{", "}"):
            rows = [*(placed.top for placed in self._tracker.placed()), self._tracker.prompt_row()]
            prompts = [Point(row, 0) for row in rows if row is not None and row >= 0]
            cursor.jump(prompts, backwards=key in "[{")
        elif key in ("/", "?"):
            self._searched = True
            self._find_bar().present()
        elif key in ("n", "N") and self._searched:
            starts = [start for start, _ in self._view.viewport.matches.spans()]
            cursor.jump(starts, backwards=key == "n")
        elif key == "Escape" and cursor.selecting:
            cursor.select("")
        elif key in ("q", "Escape", "C-c", "i"):
            self.toggle()
        self._view.redraw()
        self._view.update_overlays()

    def _paint(self, painter: QPainter) -> None:
        view, theme = self._view, self._themes.current
        if not (point := view.frame.marks.copy_cursor):
            return
        cell, wash = view.cell_rect(point), QColor(theme.accent)
        wash.setAlphaF(0.45)
        painter.fillRect(cell, wash)
        painter.setPen(QColor(theme.accent))
        painter.drawRect(cell.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.setFont(view.font())
        text = f"Copy mode · {self._cursor.selecting or 'v select'} · y copy · / find · q quit"
        width, height = painter.fontMetrics().horizontalAdvance(text) + 16, cell.height() + 6
        label = QRectF(view.width() - width - 16, view.height() - height - 4, width, height)
        if label.intersects(cell):
            label.moveTop(4)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(QColor(theme.accent))
        painter.drawRoundedRect(label, 6, 6)
        painter.setPen(QColor(theme.on_accent))
        painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)
