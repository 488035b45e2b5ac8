"""A list that knows only how many rows it has. Subclasses paint each by its number."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from terax_qt.ui.lists.row_table import ROOT, Index, RowTable
from terax_qt.ui.theme import ThemeManager

LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
RIGHT = LEFT | Qt.AlignmentFlag.AlignRight


class RowList(RowTable):
    """The base of git's long lists."""

    def __init__(self, themes: ThemeManager, name: str) -> None:
        super().__init__(themes)
        self._model = _Model(self)
        self._set_up(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    @property
    def count(self) -> int:
        return self._model.count

    @property
    def current(self) -> int:
        return self.currentIndex().row()

    def select(self, row: int) -> None:
        self.setCurrentIndex(self._model.index(row))

    def reset_rows(self, count: int) -> None:
        self._model.beginResetModel()
        self._model.count = count
        self._model.endResetModel()

    def grow_to(self, count: int) -> None:
        if count > self.count:
            self._model.beginInsertRows(ROOT, self.count, count - 1)
            self._model.count = count
            self._model.endInsertRows()

    def row_text(self, row: int) -> str:
        """Describe a row for screen readers."""
        raise NotImplementedError

    def paint_row(self, painter: QPainter, area: QRect, row: int, lit: bool) -> None:
        raise NotImplementedError

    def keyboardSearch(self, search: str) -> None:
        """Do nothing: Qt's search would read every row."""


def draw_text(painter: QPainter, free: QRect, text: str, colour: str, gap: int = 8) -> None:
    """Draw text elided to fit `free`, which is then narrowed to what is left."""
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(text[:400], Qt.TextElideMode.ElideRight, free.width())
    painter.setPen(QColor(colour))
    painter.drawText(free, LEFT, shown)
    free.setLeft(free.left() + metrics.horizontalAdvance(shown) + gap)


class _Model(QAbstractListModel):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view
        self.count = 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self._view.row_text(index.row())
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, state, area = self._view.themes.current, option.state, option.rect
        selected = QStyle.StateFlag.State_Selected in state
        hovered = QStyle.StateFlag.State_MouseOver in state
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or hovered:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(
                QColor(theme.selection if selected and self._view.hasFocus() else theme.hover)
            )
            painter.drawRoundedRect(area.adjusted(4, 0, -4, 0), 6, 6)
        self._view.paint_row(painter, area, index.row(), hovered)
        painter.restore()
