"""The text cursor: its blinking, and the shapes that are painted over the text."""

import time

from PySide6.QtCore import QObject, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QPainter

from terax_qt.vt.grid import Cursor, CursorShape

BLINK_MS = 530
# So that an idle window never wakes.
BLINK_FOR_SECONDS = 10


class Caret(QObject):
    """Blinks and paints the terminal's cursor."""

    blinked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cursor: Cursor | None = None
        self._focused = False
        self._lit = True
        self._moved_at = 0.0
        self._timer = QTimer(self, interval=BLINK_MS)
        self._timer.timeout.connect(self._blink)

    def follow(self, cursor: Cursor | None, focused: bool) -> CursorShape | None:
        """What to draw now, if anything."""
        if (cursor, focused) != (self._cursor, self._focused):
            self._cursor, self._focused = cursor, focused
            self._lit, self._moved_at = True, time.monotonic()
            if cursor and cursor.visible and cursor.blinking and focused:
                self._timer.start()
            else:
                self._timer.stop()
        if not cursor or not cursor.visible or not self._lit:
            return None
        return cursor.shape if focused else "hollow"

    def _blink(self) -> None:
        self._lit = not self._lit
        if self._lit and time.monotonic() - self._moved_at > BLINK_FOR_SECONDS:
            self._timer.stop()
        self.blinked.emit()


def paint_caret(
    painter: QPainter, shape: CursorShape, cell: QRectF, stroke: float, rgb: int
) -> None:
    """A block is not painted here: it is the cell itself in other colours."""
    x, y, width, height = cell.x(), cell.y(), cell.width(), cell.height()
    thick = stroke if shape == "hollow" else 2 * stroke
    left, bottom = QRectF(x, y, thick, height), QRectF(x, y + height - thick, width, thick)
    right, top = left.translated(width - thick, 0), QRectF(x, y, width, thick)
    edges = {"bar": [left], "underline": [bottom], "hollow": [left, bottom, right, top]}
    for edge in edges.get(shape, ()):
        painter.fillRect(edge, QColor.fromRgb(rgb))
