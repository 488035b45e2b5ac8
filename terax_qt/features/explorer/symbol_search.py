"""What quick open lists after `@`, for the file in front, and after `#`, for the project."""

from collections.abc import Callable

from terax_qt.core.cancel import Cancel
from terax_qt.services.search.symbol_index import Definition, Names, SymbolIndex
from terax_qt.services.search.symbols import Symbol
from terax_qt.ui.editors import Editors


class FileSymbols:
    """The symbols of one text, read on the first search."""

    def __init__(self, read: Callable[[Cancel], list[Symbol]], path: str) -> None:
        self._read, self._path = read, path
        self._all: list[Definition] | None = None

    def search(self, query: str, cancel: Cancel) -> list[Definition]:
        if self._all is None:
            self._all = [
                Definition(it.name, it.line, it.parent.name if it.parent else "", self._path)
                for it in self._read(cancel)
            ]
        return Names(self._all).search(query, len(self._all)) if query.strip() else self._all


def project_symbols(
    index: SymbolIndex, editors: Editors, query: str, limit: int, cancel: Cancel
) -> list[Definition]:
    """A server is asked for what the index lacks, such as variables and other languages."""
    found = index.names.search(query, limit)
    if len(query.strip()) < 2 or any(query.strip().lower() in it.name.lower() for it in found):
        return found
    served = editors.find_symbols(index.host, index.root, query.strip(), cancel)
    return [*{(it.path, it.name): it for it in (*served, *found)}.values()][:limit]
