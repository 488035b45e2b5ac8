"""A pane's document as the state machine's `Buffer`."""

import re
from collections.abc import Callable

from PySide6.QtCore import QByteArray, QObject

from terax_qt.features.editor.buffer import Buffer
from terax_qt.services.vim.buffer import Edit, Indentation, Pos, VimError
from terax_qt.ui.code.document import bytes_of
from terax_qt.ui.code.view import Sci

_ENDING = re.compile(r"\r\n?|\n")


class VimText(QObject):
    """Lets vim read and edit a pane's text."""

    def __init__(self, buffer: Buffer, parent: QObject) -> None:
        super().__init__(parent)
        self.on_edit: Callable[[Edit], object] = lambda _: None
        self._buffer, self._document = buffer, buffer.document
        self._in_step = False
        self._document.modified.connect(self._modified)

    def place(self, position: int) -> Pos:
        line = self._document.lineFromPosition(position)
        start = self._document.positionFromLine(line)
        return Pos(line, self._document.countCharacters(start, position))

    def position(self, place: Pos) -> int:
        return self._document.position_of(*place)

    def line_count(self) -> int:
        return self._document.lineCount()

    def line(self, number: int) -> str:
        return self._document.line_text(number)

    def lines(self, first: int, end: int) -> list[str]:
        document = self._document
        span = document.positionFromLine(first), document.lineEndPosition(end - 1)
        return _ENDING.split(document.slice(*span))

    def replace(self, start: Pos, end: Pos, text: str) -> None:
        if self._document.readOnly():
            raise VimError("This file is read-only")
        self.open_undo_step()
        text = text.replace("\n", self._buffer.ending)
        self._document.replace(self.position(start), self.position(end), text)

    def indentation(self) -> Indentation:
        indent = self._buffer.conventions.indent
        return Indentation(indent.size, indent.tab_width, indent.tabs)

    def open_undo_step(self) -> None:
        if not self._in_step:
            self._in_step = True
            self._document.beginUndoAction()

    def close_undo_step(self) -> None:
        if self._in_step:
            self._in_step = False
            self._document.endUndoAction()

    def undo(self) -> bool:
        if possible := self._document.canUndo():
            self._document.undo()
        return possible

    def redo(self) -> bool:
        if possible := self._document.canRedo():
            self._document.redo()
        return possible

    def _modified(
        self, flags: int, position: int, _length: int, _lines: int, data: QByteArray, *_: int
    ) -> None:
        text = _ENDING.sub("\n", bytes_of(data).decode(errors="replace"))
        inserted = flags & int(Sci.ModificationFlags.InsertText)
        self.on_edit(Edit(self.place(position), *(("", text) if inserted else (text, ""))))
