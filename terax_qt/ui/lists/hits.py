"""Lines of a project's files, grouped by file."""

from itertools import groupby
from operator import attrgetter

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView

from terax_qt.services.search.query import Hit
from terax_qt.ui.file_icons import file_icon
from terax_qt.ui.lists.row_list import RowList
from terax_qt.ui.lists.row_painter import TreeRowPainter
from terax_qt.ui.theme import ThemeManager

Row = Hit | str  # a file's heading is its path


class HitList(RowList[Row]):
    """Lists the matching lines under their files."""

    chosen = Signal(object, bool)  # a Hit, and whether it is only previewed

    def __init__(self, themes: ThemeManager, name: str = "Search results") -> None:
        super().__init__(themes, lambda row: row)
        self.files: dict[str, list[Hit]] = {}
        self._collapsed: set[str] = set()
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.clicked.connect(lambda index: self._activate(index, preview=True))
        self.doubleClicked.connect(lambda index: self._activate(index, preview=False))

    def clear(self) -> None:
        self.files, self._collapsed = {}, set()
        self.set_rows([])

    def set_files(self, files: dict[str, list[Hit]]) -> None:
        self.files = files
        self._update_rows()

    def add(self, hits: list[Hit]) -> None:
        for path, group in groupby(hits, attrgetter("path")):
            self.files.setdefault(path, []).extend(group)
        self._update_rows()

    def step(self, direction: int) -> None:
        """Go to the next or previous hit, wrapping at the ends."""
        number = max(self.currentIndex().row(), 0)
        self._collapsed.clear()
        self._update_rows()
        for _ in self.rows:
            number = (number + direction) % len(self.rows)
            if isinstance(hit := self.rows[number], Hit):
                self.select(number)
                self.chosen.emit(hit, True)
                return

    def label(self, row: Row) -> str:
        return row if isinstance(row, str) else row.text.strip()

    def describe(self, row: Row) -> str:
        return row if isinstance(row, str) else f"{row.path}:{row.line}: {row.text.strip()}"

    def paint_row(self, painter: TreeRowPainter, row: Row) -> None:
        theme = painter.theme
        if isinstance(row, str):
            folder, _, name = row.rpartition("/")
            painter.icon(
                "caret-right" if row in self._collapsed else "caret-down", theme.muted, 12, 3
            )
            painter.icon(*file_icon(name, theme))
            painter.right(str(len(self.files[row])), theme.muted)
            painter.text(name, theme.foreground)
            painter.text(folder, theme.muted)
            return
        self.paint_margin(painter, row)
        painter.right(str(row.line), theme.muted)
        first, end = row.spans[0] if row.spans else (0, 0)
        start = indent = min(len(row.text) - len(row.text.lstrip()), first)
        # The panel is narrow, so as much of the line's start goes as the first match needs.
        while start < first and not painter.fits(f"…{row.text[start : end + 2]}…"):
            start += max(1, (first - start) // 8)
        lead = "…" * (start > indent)
        shift = len(lead) - start
        marks = [(low + shift, high + shift) for low, high in row.spans]
        painter.text(lead + self.shown_text(row)[start:], theme.foreground, marks)

    def shown_text(self, hit: Hit) -> str:
        return hit.text

    def paint_margin(self, painter: TreeRowPainter, hit: Hit) -> None:
        painter.guide(18)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, row = event.key(), self.current
        if row and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._activate(self.currentIndex(), preview=key == Qt.Key.Key_Space)
        elif row and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            if isinstance(row, str):
                self._set_collapsed(row, key == Qt.Key.Key_Left)
            elif key == Qt.Key.Key_Left:
                self.select(self.rows.index(row.path))
        else:
            super().keyPressEvent(event)

    def _activate(self, index: QModelIndex, preview: bool) -> None:
        row = self.rows[index.row()]
        if isinstance(row, str):
            self._set_collapsed(row, row not in self._collapsed)
        else:
            self.chosen.emit(row, preview)

    def _set_collapsed(self, path: str, collapsed: bool) -> None:
        (self._collapsed.add if collapsed else self._collapsed.discard)(path)
        self._update_rows()

    def _update_rows(self) -> None:
        rows: list[Row] = []
        for path, hits in self.files.items():
            rows += [path] if path in self._collapsed else [path, *hits]
        self.set_rows(rows)
