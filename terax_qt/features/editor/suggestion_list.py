"""The list of completions under the caret."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent

from terax_qt.features.editor.card import Popup
from terax_qt.ui import icons
from terax_qt.ui.code.view import CodeView
from terax_qt.ui.theme.manager import ThemeManager

VISIBLE_ROWS = 10
WIDTH_EMS = 32
PADDING = 4


class Row(NamedTuple):
    """One completion as it is listed."""

    label: str
    detail: str
    icon: str


class SuggestionList(Popup):
    """Paints the completions and tracks the chosen one."""

    clicked = Signal()
    dismissed = Signal()

    def __init__(self, view: CodeView, themes: ThemeManager) -> None:
        super().__init__(view)
        self.rows: list[Row] = []
        self.current = self._top = 0
        self._themes = themes
        self.setAccessibleName("Completions")

    def show_rows(self, position: int, rows: list[Row]) -> None:
        self.rows, self.current, self._top = rows, 0, 0
        height = min(len(rows), VISIBLE_ROWS) * self._row_height() + 2 * PADDING
        self.show_at(position, QSize(WIDTH_EMS * self.view.code_font.pixelSize(), height))
        self.step(0)

    def step(self, rows: int) -> None:
        wanted, count = self.current + rows, len(self.rows)
        self.current = wanted % count if abs(rows) == 1 else max(0, min(wanted, count - 1))
        self._top = max(self.current - VISIBLE_ROWS + 1, min(self._top, self.current))
        self.setAccessibleDescription(self.rows[self.current].label)
        self.update()

    def dismiss(self, _cause: object = None) -> None:
        self.hide()
        self.dismissed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._top + (int(event.position().y()) - PADDING) // self._row_height()
        if 0 <= row < len(self.rows):
            self.current = row
            self.clicked.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.step(-3 if event.angleDelta().y() > 0 else 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        height = self._row_height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.view.code_font)
            for offset, row in enumerate(self.rows[self._top : self._top + VISIBLE_ROWS]):
                area = QRect(PADDING, PADDING + offset * height, self.width() - 2 * PADDING, height)
                self._paint_row(painter, area, row, self._top + offset == self.current)

    def _paint_row(self, painter: QPainter, area: QRect, row: Row, chosen: bool) -> None:
        theme, metrics = self._themes.current, painter.fontMetrics()
        if chosen:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.selection))
            painter.drawRoundedRect(area, 5, 5)
        muted = theme.foreground if chosen else theme.muted
        side = self.view.code_font.pixelSize() + 1
        box = QRect(area.left() + 6, area.center().y() - side // 2 + 1, side, side)
        icons.paint(painter, box, row.icon, muted)
        free = area.adjusted(side + 12, 0, -6, 0)
        for text, colour, edge in (
            (row.label, theme.foreground, Qt.AlignmentFlag.AlignLeft),
            (row.detail, muted, Qt.AlignmentFlag.AlignRight),
        ):
            shown = metrics.elidedText(text[:200], Qt.TextElideMode.ElideRight, free.width())
            painter.setPen(QColor(colour))
            flags = edge | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.drawText(free, flags, shown)
            free.setLeft(free.left() + metrics.horizontalAdvance(shown) + 16)

    def _row_height(self) -> int:
        return round(self.view.code_font.pixelSize() * 1.75)
