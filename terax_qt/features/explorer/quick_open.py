"""Go to a file by typing part of its name."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.explorer.row_painter import TreeRowPainter, shown
from terax_qt.hosts.base import Host, is_inside, shorten
from terax_qt.services.search.fuzzy import FuzzyIndex, FuzzyMatch
from terax_qt.ui.file_icons import file_icon
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.row_table import Index
from terax_qt.ui.widgets import ElidedLabel
from terax_qt.ui.workbench import Window

SHOWN = 60
_PLACE = re.compile(r"(.*?)(?::(\d{0,9}))?(?::(\d{0,9}))?:?", re.DOTALL)


class ProjectFiles:
    """The last project's list, which answers at once while a fresh one is made."""

    place: tuple[str, str] | None = None
    index: FuzzyIndex | None = None


class _Choice(NamedTuple):
    match: FuzzyMatch
    line: int = 0
    column: int = 0


class QuickOpen(Picker):
    """The picker that finds a file by its name."""

    def __init__(self, window: Window, cache: ProjectFiles, recent: list[str]) -> None:
        self._workbench, self._host, self._root = window.workbench, window.host, window.root
        self._cache = cache
        fresh, paths = FuzzyIndex(), self._host.paths
        known = cache.index if cache.place == (self._host.name, self._root) else None
        self._index = known or fresh
        front = window.pane.path() if window.pane else None
        self._recent = [
            paths.relpath(path, self._root).replace(paths.sep, "/")
            for path in recent
            if path != front and is_inside(paths, path, self._root)
        ]
        self._listing = True
        self._searching = self._stale = self._wants_pick = False
        self._answered: str | None = None
        super().__init__(
            window, "Go to file, or file:line", self._open_file, on_query=self._search, empty=""
        )
        self.list.setItemDelegate(_Rows(self, window))
        self.status = ElidedLabel("Listing files…", "muted", "small")
        self.status.setContentsMargins(8, 0, 8, 2)
        if layout := self.layout():
            layout.addWidget(self.status)
        self.status.show()
        work = partial(self._list, fresh)
        self._workbench.tasks.run(work, self._listed, self._failed, owner=self)
        self._search()

    def pick(self) -> None:
        """Open the chosen file, once the results for the typed text have arrived."""
        waiting = self._answered != self.field.text() or (self._listing and not self._cache_shown)
        self._wants_pick = (waiting and not self.list.underMouse()) or not self.shown
        if not self._wants_pick:
            super().pick()

    @property
    def _cache_shown(self) -> bool:
        return self._index is self._cache.index

    def _list(self, index: FuzzyIndex, cancel: Cancel) -> FuzzyIndex:
        from terax_qt.services.search.files import list_files

        for batch in list_files(self._host, self._root, cancel):
            index.add(batch)
            if index is self._index:
                self._workbench.tasks.post(self._search, self)
        return index

    def _listed(self, index: FuzzyIndex) -> None:
        from terax_qt.services.search.files import MAX_FILES

        self._listing = False
        self._cache.place = self._host.name, self._root
        self._cache.index = self._index = index
        count = f"The first {MAX_FILES:,}" if len(index) >= MAX_FILES else f"{len(index):,}"
        place = shown(shorten(self._host, self._root))
        self.status.setText(f"{count} file{'s' * (len(index) != 1)} in {place}")
        self._search()

    def _failed(self, error: Exception) -> None:
        self._listing = False
        self.status.setText(shown(describe(error)))

    def _search(self, typed: str | None = None) -> None:
        """One search at a time; whatever comes meanwhile is answered by one more."""
        self._wants_pick &= typed is None
        self._stale = self._searching
        if not self._searching:
            self._searching, query = True, self.field.text()
            work = partial(_choices, self._host, self._index, self._recent, query)
            self._workbench.tasks.run(work, partial(self._found, query), owner=self)

    def _found(self, query: str, choices: list[_Choice]) -> None:
        self._searching = False
        row = self.list.currentRow()
        kept = self.shown[row].value if query == self._answered and row > 0 else None
        self._answered = query
        self.empty.setText("Looking…" if self._listing else "No file matches")
        self.set_items([Item(shown(choice.match.path), choice) for choice in choices])
        if kept in choices:
            self.list.setCurrentRow(choices.index(kept))
        if self._stale:
            self._search()
        elif self._wants_pick:
            self.pick()

    def _open_file(self, choice: _Choice) -> None:
        path = self._host.paths.normpath(self._host.paths.join(self._root, choice.match.path))
        self._workbench.open_path(path, choice.line, choice.column, host=self._host)


def _choices(
    host: Host, index: FuzzyIndex, recent: list[str], typed: str, cancel: Cancel
) -> list[_Choice]:
    place = _PLACE.fullmatch(typed.strip())
    assert place
    query, line, column = place[1], int(place[2] or 0), int(place[3] or 0)
    matches = index.search(query, SHOWN, cancel)
    if not query:
        matches = list(dict.fromkeys([*(FuzzyMatch(path, ()) for path in recent), *matches]))
    whole = host.home + query[1:] if query.startswith("~/") else query
    if host.paths.isabs(whole) and "\0" not in whole and (info := host.stat(whole)):
        matches[:0] = [FuzzyMatch(whole, ())] * (info.kind == "file")
    return [_Choice(match, line, column) for match in matches]


class _Rows(QStyledItemDelegate):
    def __init__(self, picker: Picker, window: Window) -> None:
        super().__init__(picker)
        self._picker, self._themes = picker, window.workbench.themes
        self._plain = picker.list.itemDelegate()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._plain.sizeHint(option, index)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        path, positions = self._picker.shown[index.row()].value.match
        folder, _, name = path.rpartition("/")
        pen = TreeRowPainter(painter, option.rect, self._themes)
        selected = QStyle.StateFlag.State_Selected in option.state
        if selected or QStyle.StateFlag.State_MouseOver in option.state:
            pen.background(pen.theme.selection if selected else pen.theme.hover)
        pen.icon(*file_icon(name, pen.theme))
        pen.text(name, pen.theme.foreground, _runs(positions, len(path) - len(name), len(path)))
        colour = pen.theme.foreground if selected else pen.theme.muted
        pen.text(folder, colour, _runs(positions, 0, len(folder)))


def _runs(positions: tuple[int, ...], start: int, end: int) -> Iterator[tuple[int, int]]:
    inside = enumerate(at - start for at in positions if start <= at < end)
    for _, run in groupby(inside, lambda pair: pair[1] - pair[0]):
        places = [at for _, at in run]
        yield places[0], places[-1] + 1
