"""The base of lists that cost the same with a million rows as with ten.

Qt's list and tree views call into Python for every row whenever they lay out. A table of one
column with fixed heights asks only for the rows on screen.
"""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from terax_qt.ui.theme import ThemeManager

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROW_HEIGHT = 24


class RowTable(QTableView):
    """A one-column table with rows of equal height."""

    def __init__(self, themes: ThemeManager) -> None:
        super().__init__()
        self.themes = themes

    def _set_up(self, model: QAbstractListModel) -> None:
        self.setModel(model)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.themes.changed.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.themes.px(ROW_HEIGHT))
        self.viewport().update()
