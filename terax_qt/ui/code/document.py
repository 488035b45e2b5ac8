"""Text, its undo history and its highlighting, which several views can show at once."""

import ctypes
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import lexilla
from PySide6.QtCore import QByteArray, QTimer, Signal
from PySide6.QtWidgets import QWidget
from pyside6_scintilla import Scintilla, ScintillaEdit

from terax_qt.services.files.languages import Language, plain_text, table
from terax_qt.services.files.long_lines import BrokenLines
from terax_qt.ui.code.folding import fold_by_indentation

if TYPE_CHECKING:
    from terax_qt.ui.code.syntax_tree import SyntaxTree

MAX_HIGHLIGHTED_BYTES = 20 << 20
# Parsing and walking a tree cost more than lexing; past these the lexer stands in.
MAX_PARSED_BYTES = 400_000
MAX_PARSED_LINE = 4000
_LONG_LINE = re.compile(rb"^.{%d}" % MAX_PARSED_LINE, re.MULTILINE)
_CLUSTER_REACH_BYTES = 4096
_FOLD_DELAY_MS = 300
_INSERTED = int(Scintilla.ModificationFlags.InsertText)
_DELETED = int(Scintilla.ModificationFlags.DeleteText)
END_OF_LINE = {
    "\n": Scintilla.EndOfLine.Lf,
    "\r\n": Scintilla.EndOfLine.CrLf,
    "\r": Scintilla.EndOfLine.Cr,
}
_LEXER_PROPERTIES = {
    "fold": "1",
    "fold.compact": "0",
    "fold.html": "1",
    "fold.preprocessor": "1",
    "lexer.cpp.track.preprocessor": "0",
    "lexer.json.allow.comments": "1",
    "lexer.markdown.header.eolfill": "1",
}
_TRIPLE_QUOTES = {"lexer.cpp.triplequoted.strings": "1"}
_LANGUAGE_PROPERTIES = {
    "go": {"lexer.cpp.backquoted.strings": "1"},
    "javascript": {"lexer.cpp.backquoted.strings": "2"},
    "scss": {"lexer.css.scss.language": "1"},
    "less": {"lexer.css.less.language": "1"},
    **dict.fromkeys(("csharp", "groovy", "java", "kotlin", "scala", "swift"), _TRIPLE_QUOTES),
}
_LEXERS_THAT_DO_NOT_FOLD = ("batch", "caml", "makefile", "markdown")


def send_bytes(target: ScintillaEdit, message: Scintilla.Message, first: int, data: bytes) -> None:
    """Send Scintilla a message with bytes. The binding's own text arguments stop at a NUL."""
    target.send(message, first, ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value)


def bytes_of(array: QByteArray) -> bytes:
    return bytes(array.data())


class _TextRange(ctypes.Structure):
    """Scintilla's `Sci_TextRangeFull`."""

    _fields_ = (("start", ctypes.c_ssize_t), ("end", ctypes.c_ssize_t), ("text", ctypes.c_char_p))


class CodeDocument(ScintillaEdit):
    """A text with its styles and folds.

    Never shown. It is a widget because Scintilla offers lexers and folds through no other.

    Positions are UTF-8 bytes and lines count from 0.
    """

    undone = Signal()  # an undo or a redo is complete
    edited = Signal()
    highlighting_changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.hide()
        self.language = plain_text()
        self.roles: dict[str, list[int]] = {}  # the styles that take each role of the theme
        self.revision = 0
        self.broken: BrokenLines | None = None  # then it is read-only, and holds the shown text
        self._edited_at: deque[int] = deque(maxlen=256)
        self._tree: SyntaxTree | None = None
        self._engine: tuple[str, str] = ("text", "null")
        self._refold = QTimer(self, singleShot=True, interval=_FOLD_DELAY_MS)
        self._refold.timeout.connect(self.update_folds)
        self.setIdleStyling(Scintilla.IdleStyling.ToVisible)
        self.setModEventMask(_INSERTED | _DELETED)
        self.setCommandEvents(False)
        self.modified.connect(self._on_modified)

    def data(self, start: int = 0, end: int | None = None) -> bytes:
        end = self.length() if end is None else min(end, self.length())
        return (
            ctypes.string_at(self.rangePointer(start, end - start), end - start)
            if end > start
            else b""
        )

    def slice(self, start: int, end: int | None = None) -> str:
        return self.data(start, end).decode(errors="replace")

    def text(self) -> str:
        return self.broken.stored.decode(errors="replace") if self.broken else self.slice(0)

    def ending(self) -> str:
        """The line ending that new lines get."""
        return next(text for text, mode in END_OF_LINE.items() if mode == self.eOLMode())

    def line_text(self, line: int) -> str:
        """Return a line's text without its ending."""
        return self.slice(self.positionFromLine(line), self.lineEndPosition(line))

    def position_of(self, line: int, column: int, *, utf16: bool = False) -> int:
        """Convert a line and column to a position.

        `column` counts characters or UTF-16 units. Both are held within the text.
        """
        if line >= self.lineCount():
            return self.length()
        start, end = self.positionFromLine(max(line, 0)), self.lineEndPosition(max(line, 0))
        if column <= 0:
            return start
        step = self.positionRelativeCodeUnits if utf16 else self.positionRelative
        found = step(start, min(column, end - start))
        return min(found, end) if found > start else end

    def stored_position(self, line: int, column: int) -> int:
        """As `position_of`, for a line and column of the file, whose long lines may be broken."""
        return self.broken.position(line, column) if self.broken else self.position_of(line, column)

    def utf16_place(self, position: int) -> tuple[int, int]:
        """Its line and column, as language servers count."""
        line = self.lineFromPosition(position)
        return line, self.countCodeUnits(self.positionFromLine(line), position)

    def cluster_beside(self, position: int, direction: int) -> tuple[int, int]:
        """Return the range of the grapheme cluster before (-1) or after (1) a position."""
        line = self.lineFromPosition(position)
        start = max(self.positionFromLine(line), position - _CLUSTER_REACH_BYTES)
        data = self.data(start, min(self.lineEndPosition(line), position + _CLUSTER_REACH_BYTES))
        if not data.isascii():
            import regex

            for cluster in regex.findall(r"\X", data.decode(errors="surrogateescape")):
                end = start + len(cluster.encode(errors="surrogateescape"))
                if start <= position - (direction < 0) < end:
                    return start, end
                start = end
        if direction < 0:
            return self.positionBefore(position), position
        return position, self.positionAfter(position)

    def untouched_since(self, revision: int, end: int) -> bool:
        """Whether the text before `end` is known to be as it was."""
        count = self.revision - revision
        recent = list(self._edited_at)[::-1][:count]
        return len(recent) == count and all(position >= end for position in recent)

    def indicate(self, indicator: int, spans: Iterable[tuple[int, int]]) -> None:
        """Mark ranges with an indicator, in place of what it marked before."""
        self.setIndicatorCurrent(indicator)
        self.indicatorClearRange(0, self.length())
        for start, end in spans:
            self.indicatorFillRange(start, end - start)

    def set_text(self, text: str) -> None:
        """Replace the text and clear the undo history. Works when read-only."""
        with self.unrecorded():
            self.clearAll()
            self.append(text.encode(errors="replace"))
        self.emptyUndoBuffer()
        self.setSavePoint()
        self.set_language(self.language)

    def append(self, data: bytes) -> None:
        send_bytes(self, Scintilla.Message.AppendText, len(data), data)

    def replace(self, start: int, end: int, text: str) -> int:
        """Returns where the new text ends."""
        data = text.encode(errors="replace")
        self.setTargetRange(start, end)
        send_bytes(self, Scintilla.Message.ReplaceTarget, len(data), data)
        return start + len(data)

    def replace_all(self, edits: Iterable[tuple[int, int, str]]) -> None:
        """Make several edits as one step to undo. Positions are from before any of them."""
        with self.undo_group():
            for start, end, text in sorted(edits, key=lambda edit: edit[:2])[::-1]:
                self.replace(start, end, text)

    @contextmanager
    def undo_group(self) -> Iterator[None]:
        self.beginUndoAction()
        try:
            yield
        finally:
            self.endUndoAction()

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        read_only = self.readOnly()
        self.setReadOnly(False)
        self.setUndoCollection(False)
        try:
            yield
        finally:
            self.setUndoCollection(True)
            self.setReadOnly(read_only)

    @contextmanager
    def unannounced(self) -> Iterator[None]:
        """Suspend change notifications, each of which copies the inserted text."""
        self.setModEventMask(0)
        try:
            yield
        finally:
            self.setModEventMask(_INSERTED | _DELETED)

    def set_language(self, language: Language) -> None:
        self.language = language
        engine = self._engine_for(language)
        if engine == self._engine:
            return
        self._engine = engine
        self._tree = None
        self.clearDocumentStyle()
        self.startStyling(0, 0)
        if engine[1] == "tree":
            from terax_qt.ui.code.syntax_tree import ROLES, SyntaxTree

            self.setILexer(0)
            self._tree, self.roles = SyntaxTree(language.grammar), ROLES
        else:
            self._use_lexer(engine[1])
        self._refold.start(0)
        self.highlighting_changed.emit()

    def highlight(self, lines: Iterable[int]) -> None:
        """Views call this with the lines that they are about to paint."""
        if self._tree and self.length() <= 2 * MAX_PARSED_BYTES:
            line_start = partial(self.position_of, column=0)
            for start, styles in self._tree.new_styles(lines, self.data, line_start):
                self.set_styles(start, styles)
            self.startStyling(self.length(), 0)

    def styles(self, start: int, end: int) -> bytes:
        """A style for each byte of the range."""
        pairs = ctypes.create_string_buffer(2 * (end - start) + 2)  # of a byte and its style
        span = _TextRange(start, end, ctypes.cast(pairs, ctypes.c_char_p))
        self.send(Scintilla.Message.GetStyledTextFull, 0, ctypes.addressof(span))
        return pairs.raw[1:-2:2]

    def set_styles(self, start: int, styles: bytes) -> None:
        self.startStyling(start, 0)
        send_bytes(self, Scintilla.Message.SetStylingEx, len(styles), styles)

    def role_at(self, position: int) -> str:
        self.highlight([self.lineFromPosition(position)])
        if not self._tree and 0 <= position - self.endStyled() < 100_000:
            start = self.positionFromLine(self.lineFromPosition(self.endStyled()))
            self.colourise(start, self.positionFromLine(self.lineFromPosition(position) + 1))
        style = self.styleIndexAt(position)
        return next((role for role, styles in self.roles.items() if style in styles), "")

    def update_folds(self) -> None:
        if self._folds_by_indentation():
            fold_by_indentation(self, self.data(), self.language.id == "markdown")

    def _folds_by_indentation(self) -> bool:
        unfolded = self._tree or self._engine[1] in _LEXERS_THAT_DO_NOT_FOLD
        return bool(unfolded) and self.length() <= MAX_PARSED_BYTES

    def _engine_for(self, language: Language) -> tuple[str, str]:
        if self.length() > MAX_HIGHLIGHTED_BYTES or self.broken:
            return "text", "null"
        small = language.grammar and self.length() <= MAX_PARSED_BYTES
        return language.id, "tree" if small and not _LONG_LINE.search(
            self.data()
        ) else language.lexer

    def _use_lexer(self, name: str) -> None:
        lexer = lexilla.create_lexer(name)
        assert lexer
        words = self.language.words
        for key, value in (_LEXER_PROPERTIES | _LANGUAGE_PROPERTIES.get(words, {})).items():
            lexer.property_set(key, value)
        for index, word_list in enumerate(table("keywords").get(words, ())):
            lexer.word_list_set(index, word_list)
        self.setILexer(lexer.detach())
        self.roles = table("lexers").get(name, {})

    def _on_modified(
        self, flags: int, position: int, length: int, _lines: int, text: QByteArray, *_: int
    ) -> None:
        self.revision += 1
        self._edited_at.append(position)
        if self._tree:
            if length > MAX_PARSED_LINE:
                self._tree.forget()
                QTimer.singleShot(0, self, lambda: self.set_language(self.language))
            else:
                row, data = self.lineFromPosition(position), bytes_of(text)
                removed, inserted = (b"", data) if flags & _INSERTED else (data, b"")
                point = row, position - self.positionFromLine(row)
                self._tree.note_edit(position, point, removed, inserted)
        if self._folds_by_indentation():
            self._refold.start(_FOLD_DELAY_MS)
        self.edited.emit()
        if flags & int(Scintilla.ModificationFlags.LastStepInUndoRedo):
            self.undone.emit()
