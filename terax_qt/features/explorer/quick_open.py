"""Go to a file or a symbol by typing part of its name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.core.lazy import lazy_modules
from terax_qt.hosts.base import Host, is_inside, shorten
from terax_qt.services.search.fuzzy import FuzzyIndex, FuzzyMatch
from terax_qt.ui.editors import TextPane
from terax_qt.ui.file_icons import file_icon
from terax_qt.ui.lists.row_painter import TreeRowPainter, shown
from terax_qt.ui.lists.row_table import Index
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.widgets import ElidedLabel
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.explorer import symbol_search
    from terax_qt.services.search import symbol_index
else:
    [symbol_search] = lazy_modules(__package__, "symbol_search")
    [symbol_index] = lazy_modules("terax_qt.services.search", "symbol_index")

SHOWN = 60
_PLACE = re.compile(r"(.*?)(?::(\d{0,9}))?(?::(\d{0,9}))?:?", re.DOTALL)


class ProjectFiles:
    """The last project's list, which answers at once while a fresh one is made."""

    place: tuple[str, str] | None = None
    index: FuzzyIndex | None = None
    symbols: symbol_index.SymbolIndex | None = None


class _Choice(NamedTuple):
    match: FuzzyMatch
    line: int = 0
    column: int = 0
    symbol: str = ""
    detail: str = ""  # of a symbol


class QuickOpen(Picker):
    """The picker that finds a file, or after `@` or `#` a symbol."""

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
        self._editor = window.pane if isinstance(window.pane, TextPane) else None
        self._file_symbols: symbol_search.FileSymbols | None = None
        self._indexing: bool | None = None  # None until symbols are first asked for
        self._listing = True
        self._searching = self._stale = self._wants_pick = False
        self._answered: str | None = None
        super().__init__(
            window,
            "Go to file, file:line, @symbol here or #symbol anywhere",
            self._open_file,
            on_query=self._search,
            empty="",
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
            if query.startswith(("@", "#")):
                work = partial(self._symbol_choices, query, self._prepare_symbols(query[0]))
            found = partial(self._found, query)
            self._workbench.tasks.run(work, found, partial(self._not_found, query), owner=self)

    def _prepare_symbols(self, sign: str) -> Callable[[str, Cancel], list[symbol_index.Definition]]:
        if sign == "@":
            if not (self._editor and self._editor.isVisible()):
                return lambda *_: []
            self._file_symbols = self._file_symbols or symbol_search.FileSymbols(
                self._editor.symbol_reader(), self._editor.path() or ""
            )
            return self._file_symbols.search
        index, tasks = self._cache.symbols, self._workbench.tasks
        if not index or (index.host, index.root) != (self._host, self._root):
            index = self._cache.symbols = symbol_index.SymbolIndex(self._host, self._root)
        if self._indexing is None:
            self._indexing, progress = True, partial(tasks.post, self._search, self)
            work = partial(index.refresh, on_progress=progress)
            tasks.run(work, self._indexed, self._indexed, owner=self)
        editors = self._workbench.editors
        return lambda text, cancel: symbol_search.project_symbols(
            index, editors, text, SHOWN, cancel
        )

    def _symbol_choices(
        self,
        query: str,
        search: Callable[[str, Cancel], list[symbol_index.Definition]],
        cancel: Cancel,
    ) -> list[_Choice]:
        """A path such as `@types/node` is still found."""
        choices = []
        for each in search(query[1:], cancel):
            place = f"{each.path}:{each.line}" if query[0] == "#" else f"line {each.line}"
            match, detail = FuzzyMatch(each.path, ()), f"{each.owner}  {place}".strip()
            choices.append(_Choice(match, each.line, 0, each.name, detail))
        return choices or _choices(self._host, self._index, [], query, cancel) * ("/" in query)

    def _indexed(self, error: Exception | None) -> None:
        self._indexing = False
        if error:
            self.status.setText(shown(describe(error)))
        self._search()

    def _not_found(self, query: str, error: Exception) -> None:
        self._found(query, [])
        self.empty.setText(shown(describe(error)))

    def _found(self, query: str, choices: list[_Choice]) -> None:
        self._searching = False
        row = self.list.currentRow()
        kept = self.shown[row].value if query == self._answered and row > 0 else None
        self._answered = query
        nothing = {"@": "No symbol in the active file matches", "#": "No symbol matches"}
        is_looking = self._listing or self._indexing
        self.empty.setText("Looking…" if is_looking else nothing.get(query[:1], "No file matches"))
        self.set_items([Item(shown(it.symbol or it.match.path), it) for it in choices])
        if kept in choices:
            self.list.setCurrentRow(choices.index(kept))
        if self._stale:
            self._search()
        elif self._wants_pick:
            self.pick()

    def _open_file(self, choice: _Choice) -> None:
        if self._editor and not choice.match.path:  # it is untitled
            self._editor.go_to(choice.line, 0)
            return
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
        choice = self._picker.shown[index.row()].value
        path, positions = choice.match
        folder, _, name = path.rpartition("/")
        pen = TreeRowPainter(painter, option.rect, self._themes)
        selected = QStyle.StateFlag.State_Selected in option.state
        if selected or QStyle.StateFlag.State_MouseOver in option.state:
            pen.background(pen.theme.selection if selected else pen.theme.hover)
        pen.icon(*file_icon(name, pen.theme))
        if choice.symbol:
            name, folder = choice.symbol, choice.detail
        pen.text(name, pen.theme.foreground, _runs(positions, len(path) - len(name), len(path)))
        colour = pen.theme.foreground if selected else pen.theme.muted
        pen.text(folder, colour, _runs(positions, 0, len(folder)))


def _runs(positions: tuple[int, ...], start: int, end: int) -> Iterator[tuple[int, int]]:
    inside = enumerate(at - start for at in positions if start <= at < end)
    for _, run in groupby(inside, lambda pair: pair[1] - pair[0]):
        places = [at for _, at in run]
        yield places[0], places[-1] + 1
