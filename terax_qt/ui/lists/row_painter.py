"""Drawing one row of a list from left to right: icons, then text with its matches marked."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from terax_qt.ui import icons
from terax_qt.ui.theme import ThemeManager

_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\ud800-\udfff]")


def shown(text: str) -> str:
    """Make text printable character for character, so that positions in it still hold."""
    return _UNPRINTABLE.sub("\ufffd", text).replace("\t", " ")


class TreeRowPainter:
    """Paints the parts of one row, keeping track of the room left."""

    def __init__(self, painter: QPainter, rect: QRect, themes: ThemeManager) -> None:
        self.theme = themes.current
        self._painter = painter
        self._px = themes.px
        self._box = rect.adjusted(self._px(4), 0, -self._px(4), 0)
        self._free = self._box.adjusted(self._px(4), 0, -self._px(6), 0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def background(self, fill: str | None, outline: str | None = None) -> None:
        self._painter.setPen(QColor(outline) if outline else Qt.GlobalColor.transparent)
        self._painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        self._painter.drawRoundedRect(self._box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def skip(self, length: int) -> None:
        self._free.setLeft(self._free.left() + self._px(length))

    def guide(self, length: int) -> None:
        """One level of indentation, with a hairline under its folder's arrow."""
        line = QRect(self._free.left() + self._px(6), self._box.top(), 1, self._box.height())
        self._painter.fillRect(line, QColor(self.theme.border))
        self.skip(length)

    def icon(self, name: str, colour: str, size: int = 16, gap: int = 6) -> None:
        side = self._px(size)
        box = QRect(self._free.left(), self._free.center().y() - side // 2 + 1, side, side)
        icons.icon(name, colour, side).paint(self._painter, box)
        self.skip(size + gap)

    def fits(self, text: str) -> bool:
        return self._painter.fontMetrics().horizontalAdvance(shown(text)) <= self._free.width()

    def right(self, text: str, colour: str) -> None:
        self._painter.setPen(QColor(colour))
        self._painter.drawText(self._free, _LINE | Qt.AlignmentFlag.AlignRight, text)
        taken = self._painter.fontMetrics().horizontalAdvance(text) + self._px(8)
        self._free.setRight(self._free.right() - taken)

    def text(self, text: str, colour: str, marks: Iterable[tuple[int, int]] = ()) -> None:
        metrics, free = self._painter.fontMetrics(), self._free
        text = metrics.elidedText(shown(text), Qt.TextElideMode.ElideRight, free.width())
        wash = QColor(self.theme.accent)
        wash.setAlphaF(0.3)
        for start, end in marks:
            left, right = (metrics.horizontalAdvance(text[:at]) for at in (start, end))
            top = free.center().y() - metrics.height() // 2 + 1
            self._painter.fillRect(free.left() + left, top, right - left, metrics.height(), wash)
        self._painter.setPen(QColor(colour))
        self._painter.drawText(free, _LINE, text)
        free.setLeft(free.left() + metrics.horizontalAdvance(text) + self._px(8))
