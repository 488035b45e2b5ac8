"""The rows of the explorer, and moving through them."""

from collections.abc import Callable
from operator import attrgetter

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTableView

from terax_qt.features.explorer.folders import Folders
from terax_qt.features.explorer.name_editor import NameEditor
from terax_qt.hosts.base import is_inside, shorten
from terax_qt.services.search.listing import TreeEntry
from terax_qt.ui.file_icons import file_icon
from terax_qt.ui.lists.row_list import RowList
from terax_qt.ui.lists.row_painter import TreeRowPainter
from terax_qt.ui.theme.colours import mix
from terax_qt.ui.workbench import Workbench

INDENT = 12
_NAME_LEFT = 42
_Key = Qt.Key
_OWN_KEYS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Return, _Key.Key_Enter, _Key.Key_Space)


class Tree(RowList[TreeEntry]):
    """Shows folders and files as rows."""

    previewed = Signal(object)  # a file's Entry
    opened = Signal(object)

    def __init__(self, workbench: Workbench, folders: Folders) -> None:
        super().__init__(workbench.themes, attrgetter("path"))
        self.folders = folders
        self.entered.connect(
            lambda _: workbench.preload("editor"), Qt.ConnectionType.SingleShotConnection
        )
        self.name_editor: NameEditor | None = None
        self.drop_folder: str | None = None
        self._decorations = workbench.decorations
        self._new: TreeEntry | None = None  # the row of what is being created
        self._sought: str | None = None
        self.setAccessibleName("Files")
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.clicked.connect(self._on_clicked)
        folders.changed.connect(self.update_rows)
        workbench.decorations.changed.connect(self.viewport().update)

    def folder_of(self, entry: TreeEntry | None) -> str:
        """Where something new goes when `entry` is pointed at."""
        if not entry:
            return self.folders.root
        return entry.path if entry.is_folder else self.folders.host.paths.dirname(entry.path)

    def seek(self, path: str) -> None:
        """Select it as soon as the folders above it have loaded."""
        self._sought = path
        self.folders.expand_to(self.folders.host.paths.dirname(path))

    def edit_name(self, entry: TreeEntry, on_enter: Callable[[str], object]) -> NameEditor:
        """Start typing an entry's name.

        An entry without a name gets a row of its own while it is edited.
        """
        if self.name_editor:
            self.name_editor.finish()
        self._new = None if entry.name else entry
        self.name_editor = NameEditor(
            self.viewport(), entry.path, entry.name, on_enter, self._edited
        )
        stem = entry.name if entry.is_folder else self.folders.host.paths.splitext(entry.name)[0]
        self.name_editor.setSelection(0, len(stem))
        self._sought = entry.path
        self.update_rows()
        return self.name_editor

    def update_rows(self) -> None:
        rows = self.folders.rows()
        if self._new:
            parent = self.folders.host.paths.dirname(self._new.path)
            rows.insert(_find(rows, parent) + 1, self._new)
        self.set_rows(rows)
        if self._sought and (number := _find(rows, self._sought)) >= 0:
            self.select(number)
            self._sought = None
        elif self.folders.settled:
            self._sought = None
        self.viewport().update()
        self._place_editor()

    def label(self, row: TreeEntry) -> str:
        return row.name

    def describe(self, row: TreeEntry) -> str:
        expanded = "expanded" if self.folders.is_expanded(row.path) else "collapsed"
        notes = [expanded] * row.is_folder + ["link"] * row.is_link + ["ignored"] * row.ignored
        notes += filter(None, [self.folders.problem(row.path)])
        return " · ".join([shorten(self.folders.host, row.path), *notes])

    def outlined(self, row: TreeEntry) -> bool:
        return bool(self.drop_folder) and row.path == self.drop_folder

    def paint_row(self, painter: TreeRowPainter, row: TreeEntry) -> None:
        theme = painter.theme
        for _ in range(self._depth(row)):
            painter.guide(INDENT)
        if row.is_folder:
            expanded = self.folders.is_expanded(row.path)
            painter.icon("caret-down" if expanded else "caret-right", theme.muted, 12, 3)
            icon, colour = "folder-open" if expanded else "folder", theme.accent
        else:
            painter.skip(15)
            icon, colour = file_icon(row.name, theme)
        painter.icon(icon, mix(colour, theme.surface, 0.5) if row.ignored else colour)
        colour = theme.muted if row.ignored else theme.foreground
        if self.folders.problem(row.path):
            painter.right("unreadable", theme.error)
        elif mark := self._decorations.get(self.folders.host, row.path):
            colour = theme.tone(mark.tone)
            painter.right(mark.letter, colour)
        if row.is_link:
            painter.right("→", theme.muted)
        painter.text(row.name, colour)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry, key, number = self.current, event.key(), self.currentIndex().row()
        if not entry or key not in _OWN_KEYS:
            super().keyPressEvent(event)
            return
        paths, expanded = self.folders.host.paths, self.folders.is_expanded(entry.path)
        if key == _Key.Key_Left and not expanded:
            if (parent := _find(self.rows, paths.dirname(entry.path))) >= 0:
                self.select(parent)
        elif key == _Key.Key_Right and expanded:
            following = self.rows[number + 1 : number + 2]
            if following and is_inside(paths, following[0].path, entry.path):
                self.select(number + 1)
        elif entry.is_folder:
            self.folders.set_expanded(entry.path, not expanded)
        elif key != _Key.Key_Right:
            (self.previewed if key == _Key.Key_Space else self.opened).emit(entry)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        entry = self.row_at(event.position().toPoint())
        if entry and not entry.is_folder and event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit(entry)
        super().mouseDoubleClickEvent(event)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._place_editor()

    def _on_clicked(self, index: QModelIndex) -> None:
        entry = self.rows[index.row()]
        if QGuiApplication.keyboardModifiers() != Qt.KeyboardModifier.NoModifier:
            return
        if entry.is_folder:
            self.folders.set_expanded(entry.path, not self.folders.is_expanded(entry.path))
        else:
            self.previewed.emit(entry)

    def _depth(self, entry: TreeEntry) -> int:
        separator = self.folders.host.paths.sep
        return entry.path.count(separator, len(self.folders.root.rstrip(separator))) - 1

    def _place_editor(self) -> None:
        editor = getattr(self, "name_editor", None)  # Qt calls this during construction too
        if editor and (number := _find(self.rows, editor.path)) >= 0:
            left = self.themes.px(_NAME_LEFT + INDENT * self._depth(self.rows[number]))
            rect = self.visualRect(self.model().index(number, 0))
            editor.place(rect.adjusted(left, 0, -self.themes.px(4), 0))

    def _edited(self) -> None:
        had_focus = self.name_editor and self.name_editor.hasFocus()
        self.name_editor = self._new = None
        if had_focus:
            self.setFocus()
        self.folders.sync()


def _find(rows: list[TreeEntry], path: str) -> int:
    return next((number for number, row in enumerate(rows) if row.path == path), -1)
