"""A list of objects, which keeps its selection and its place when they change."""

from collections.abc import Callable, Hashable
from itertools import groupby
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QPoint,
    QRect,
    Qt,
)
from PySide6.QtGui import QCursor, QKeyEvent, QPainter, QPaintEvent

from terax_qt.ui.lists.row_painter import TreeRowPainter, shown
from terax_qt.ui.lists.row_table import ROOT, ROW_HEIGHT, Index, RowTable
from terax_qt.ui.theme import ThemeManager
from terax_qt.ui.widgets import tooltip

Row = TypeVar("Row")
_Select = QItemSelectionModel.SelectionFlag


class RowList(RowTable, Generic[Row]):
    """The base of the explorer's lists.

    Subclasses say how a row is drawn and named. `identity` keeps the selection on its rows.
    """

    def __init__(self, themes: ThemeManager, identity: Callable[[Row], Hashable]) -> None:
        super().__init__(themes)
        self.rows: list[Row] = []
        self._identity = identity
        self._model = _Model(self)
        self._set_up(self._model)
        self.setVerticalScrollMode(RowTable.ScrollMode.ScrollPerPixel)

    def paint_row(self, painter: TreeRowPainter, row: Row) -> None:
        raise NotImplementedError

    def label(self, row: Row) -> str:
        raise NotImplementedError

    def describe(self, row: Row) -> str:
        """Describe a row for its tooltip and for screen readers."""
        raise NotImplementedError

    def outlined(self, row: Row) -> bool:
        return False

    @property
    def current(self) -> Row | None:
        number = self.currentIndex().row()
        return self.rows[number] if 0 <= number < len(self.rows) else None

    def row_at(self, point: QPoint) -> Row | None:
        number = self.rowAt(point.y())
        return self.rows[number] if number >= 0 else None

    def selected(self) -> list[Row]:
        spans = sorted((span.top(), span.bottom()) for span in self._spans())
        return [row for top, bottom in spans for row in self.rows[top : bottom + 1]]

    def select(self, number: int) -> None:
        index = self._model.index(max(0, min(number, len(self.rows) - 1)))
        self.selectionModel().setCurrentIndex(index, _Select.ClearAndSelect)
        self.scrollTo(index)

    def set_rows(self, rows: list[Row]) -> None:
        if rows == self.rows:
            return
        current, number = self.current, self.currentIndex().row()
        selected = set(map(self._identity, self.selected()))
        self.selectionModel().clear()
        self._model.resize(rows)
        self.viewport().update()
        if current is None or not rows:
            return
        identities = list(map(self._identity, rows))
        try:
            number = identities.index(self._identity(current))
        except ValueError:
            number = min(number, len(rows) - 1)
        selection, top = QItemSelection(), 0
        for is_selected, run in groupby(map(selected.__contains__, identities)):
            end = top + len(list(run))
            if is_selected:
                selection.select(self._model.index(top), self._model.index(end - 1))
            top = end
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(self._model.index(number), _Select.NoUpdate)
        self.selectionModel().select(selection, _Select.Select)
        self.setAutoScroll(True)

    def _spans(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(index) for index in range(selection.size())]

    def paintEvent(self, event: QPaintEvent) -> None:
        """All in one call: beside a busy worker, each call from Qt waits for the interpreter."""
        theme, viewport = self.themes.current, self.viewport()
        height, top = self.themes.px(ROW_HEIGHT), self.verticalOffset()
        focused = self.currentIndex().row() if self.hasFocus() else -1
        pointer = viewport.mapFromGlobal(QCursor.pos())
        hovered = self.rowAt(pointer.y()) if viewport.underMouse() else -1
        spans = [range(span.top(), span.bottom() + 1) for span in self._spans()]
        first, last = ((top + y) // height for y in (event.rect().top(), event.rect().bottom()))
        with QPainter(viewport) as painter:
            for number, row in enumerate(self.rows[first : last + 1], first):
                rect = QRect(0, number * height - top, viewport.width(), height)
                pen = TreeRowPainter(painter, rect, self.themes)
                selected = any(number in span for span in spans)
                fill = theme.hover if selected else theme.raised if number == hovered else None
                pen.background(
                    fill, theme.accent if number == focused or self.outlined(row) else None
                )
                self.paint_row(pen, row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.select(0 if event.key() == Qt.Key.Key_Home else len(self.rows))
        else:
            super().keyPressEvent(event)


class _Model(QAbstractListModel):
    def __init__(self, view: RowList[Any]) -> None:
        super().__init__(view)
        self._view = view

    def resize(self, rows: list[Any]) -> None:
        """Change the number of rows. Unlike a reset, this leaves the scroll position alone."""
        old, new = len(self._view.rows), len(rows)
        if new > old:
            self.beginInsertRows(ROOT, old, new - 1)
        elif new < old:
            self.beginRemoveRows(ROOT, new, old - 1)
        self._view.rows = rows
        if new > old:
            self.endInsertRows()
        elif new < old:
            self.endRemoveRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:
            return shown(self._view.label(self._view.rows[index.row()]))
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return shown(self._view.describe(self._view.rows[index.row()]))
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(shown(self._view.describe(self._view.rows[index.row()])))
        return None
