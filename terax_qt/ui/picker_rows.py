"""Paints the rows of a picker."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from terax_qt.ui import icons
from terax_qt.ui.picker_item import Item, row_height


class ItemRows(QStyledItemDelegate):
    """The delegate of a picker's list."""

    def __init__(self, owner: QWidget, items: Callable[[], Sequence[Item]]) -> None:
        super().__init__(owner)
        self._owner, self._items = owner, items

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return QSize(0, row_height(self._owner))

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        item, palette = self._items()[index.row()], QApplication.palette()
        selected = QStyle.StateFlag.State_Selected in option.state
        strong = palette.color(QPalette.ColorRole.Text)
        muted = strong if selected else palette.color(QPalette.ColorRole.PlaceholderText)
        if selected or QStyle.StateFlag.State_MouseOver in option.state:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.highlight() if selected else palette.midlight())
            painter.drawRoundedRect(option.rect, 6, 6)
        free, metrics = option.rect.adjusted(8, 0, -8, 0), option.fontMetrics
        if item.icon:
            side = metrics.height()
            box = QRect(free.left(), free.center().y() - side // 2 + 1, side, side)
            icons.paint(painter, box, item.icon, item.colour or muted)
            free.setLeft(box.right() + 9)
        painter.setPen(muted)
        painter.drawText(
            free, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, item.hint
        )
        free.setRight(free.right() - metrics.horizontalAdvance(item.hint) - 12)
        for text, colour in ((item.label, strong), (item.detail, muted)):
            line = text[:400].replace("\n", " ⏎ ")
            shown = metrics.elidedText(line, Qt.TextElideMode.ElideRight, free.width())
            painter.setPen(colour)
            painter.drawText(free, Qt.AlignmentFlag.AlignVCenter, shown)
            free.setLeft(free.left() + metrics.horizontalAdvance(shown) + 10)
