"""The line above the text: where the file is, and which definitions hold the caret."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.hosts.base import is_inside, shorten
from terax_qt.ui.code.view import CodeView
from terax_qt.ui.widgets import STRETCH, Button, Surface, restyle, row

if TYPE_CHECKING:
    from collections.abc import Callable

    from terax_qt.services.lsp.pool import ServedFile
    from terax_qt.services.search.symbols import Symbol

PAUSE_MS = 400
MAX_BYTES = 1_000_000
_BETWEEN = " › "


def symbol_reader(file: OpenFile) -> Callable[[Cancel], list[Symbol]]:
    buffer, served = file.buffer, file.servers.current() if file.servers else None
    document = buffer.document
    data = b"" if document.length() > MAX_BYTES or document.broken else document.data()
    return partial(_symbols, served, data, buffer.host.paths.splitext(buffer.title)[1].lower())


def _symbols(
    served: ServedFile | None, data: bytes, extension: str, cancel: Cancel
) -> list[Symbol]:
    from terax_qt.services.search.symbols import GRAMMARS, definitions

    if served and all(server.state == "running" for server in served.servers):
        from terax_qt.services.lsp.symbols import outline

        with suppress(TeraxError):
            return outline(served, cancel)
    return definitions(data, extension) if extension in GRAMMARS else []


class Breadcrumbs(Surface):
    """Its path leads to the file in the tree, and its symbols to the file's others."""

    def __init__(self, file: OpenFile, view: CodeView) -> None:
        self.place = Button("", self._reveal, look="flat", tip="Reveal in the explorer")
        self.symbols = Button("", self._list_symbols, look="flat", tip="Go to symbol in the file")
        super().__init__(
            "background", row(self.place, self.symbols, STRETCH, margins=(6, 1, 6, 1), spacing=0)
        )
        for button in (self.place, self.symbols):
            restyle(button, text_size="small")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.symbols.hide()
        self._file, self._view = file, view
        self._outline: list[Symbol] = []
        self._task = Cancel()
        self._due = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._due.timeout.connect(self._read)
        view.document.edited.connect(self._due.start)
        view.caret_moved.connect(self._follow_caret)

    def refresh(self) -> None:
        buffer, root = self._file.buffer, self._file.workbench.window_of(self).root
        paths, path = buffer.host.paths, buffer.path or buffer.title
        name = (
            paths.relpath(path, root)
            if is_inside(paths, path, root)
            else shorten(buffer.host, path)
        )
        self.place.set_label(_BETWEEN.join(filter(None, name.split(paths.sep))))
        self._due.start()

    def _read(self) -> None:
        def show(outline: list[Symbol]) -> None:
            self._outline = outline
            self._follow_caret()

        self._task.cancel()
        if self._file.views and not self.isHidden():
            self._task = self._file.workbench.tasks.run(symbol_reader(self._file), show, owner=self)

    def _follow_caret(self) -> None:
        line = self._view.lineFromPosition(self._view.currentPos()) + 1
        names = [each.name for each in self._outline if each.line <= line <= each.last_line]
        self.symbols.set_label("".join(_BETWEEN + name for name in names).strip() or "› Symbols")
        self.symbols.setVisible(bool(self._outline))

    def _reveal(self) -> None:
        if path := self._file.buffer.path:
            self._file.workbench.requests.reveal.emit(path)

    def _list_symbols(self) -> None:
        self._view.take_focus()
        self._file.workbench.window_of(self).run("search.file_symbols")
