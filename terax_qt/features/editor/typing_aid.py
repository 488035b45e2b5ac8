"""What typing does by itself: indentation after Enter, and closing brackets and quotes."""

import re
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from terax_qt.core.schema import editor as editor_settings
from terax_qt.features.editor.buffer import Buffer
from terax_qt.features.editor.selections import MAX_CURSORS, CursorEdit, change_each, ranges
from terax_qt.ui.code import look
from terax_qt.ui.code.view import CodeView

BRACKETS = {"(": ")", "[": "]", "{": "}"}
PAIRS = BRACKETS | {quote: quote for quote in "\"'`"}
LOOK_BEHIND_BYTES = 2000
_ENDS_BLOCK = re.compile(r"\s*(return|raise|pass|break|continue)\b[^([{\\]*(\(.*\))?\s*")
_Modifier = Qt.KeyboardModifier


class TypingAid(QObject):
    """Indents new lines and closes brackets and quotes."""

    def __init__(self, buffer: Buffer, view: CodeView) -> None:
        super().__init__(view)
        self._buffer, self._view, self._document = buffer, view, view.document
        self._closers_line = -1  # only closers that were added here are typed over
        view.typing_aid = self._handle
        view.caret_moved.connect(self._forget_closers)
        view.viewport().installEventFilter(self)

    def new_line(self) -> None:
        change_each(self._view, self._break_line)

    def open_below(self) -> None:
        def to_end(_start: int, end: int) -> CursorEdit:
            position = self._view.lineEndPosition(self._view.lineFromPosition(end))
            return CursorEdit(position, position, "")

        change_each(self._view, to_end)
        self.new_line()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Alt and a click adds a cursor."""
        if event.type() != QEvent.Type.MouseButtonPress or not isinstance(event, QMouseEvent):
            return False
        if (event.button(), event.modifiers()) != (
            Qt.MouseButton.LeftButton,
            _Modifier.AltModifier,
        ):
            return False
        point = event.position().toPoint()
        position = self._view.positionFromPoint(point.x(), point.y())
        self._view.addSelection(position, position)
        return True

    def _handle(self, event: QKeyEvent) -> bool:
        held, text, view = event.modifiers(), event.text(), self._view
        # Windows reports AltGr as Ctrl with Alt.
        command = held & _Modifier.ControlModifier and not held & _Modifier.AltModifier
        if command or view.readOnly() or view.selections() > MAX_CURSORS:
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.new_line()
            return True
        if event.key() == Qt.Key.Key_Backspace:
            return self._delete_pairs() or self._delete_clusters(-1)
        if event.key() == Qt.Key.Key_Delete and not held & _Modifier.ShiftModifier:
            return self._delete_clusters(1)
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not held & _Modifier.AltModifier:
            direction = -1 if event.key() == Qt.Key.Key_Left else 1
            return self._pass_cluster(direction, extend=bool(held & _Modifier.ShiftModifier))
        if text in PAIRS.values() and all(self._is_closer(*each, text) for each in ranges(view)):
            view.charRight()
            return True
        if text in PAIRS:
            return self._open_pairs(text)
        return text in BRACKETS.values() and self._close_block(text)

    def _break_line(self, start: int, end: int) -> CursorEdit:
        before, after = self._before(start), self._after(end)
        line_start = self._view.positionFromLine(self._view.lineFromPosition(start))
        head = self._document.slice(line_start, min(start, line_start + LOOK_BEHIND_BYTES))
        indent = head[: len(head) - len(head.lstrip(" \t"))]
        ending, last, language = self._buffer.ending, before.rstrip()[-1:], self._document.language
        if not head.strip():  # the line moves down as it is, and no blanks stay behind
            return CursorEdit(line_start, end, ending + indent)
        end += len(after) - len(after.lstrip(" \t"))
        step = self._buffer.conventions.indent
        unit = "\t" if step.tabs else " " * step.size
        opens = last in BRACKETS or (last == ":" and language.indents_after_colon)
        if opens and not self._in_text(start - len(before) + len(before.rstrip()) - 1):
            closed = last in BRACKETS and after.lstrip().startswith(BRACKETS[last])
            return CursorEdit(
                start, end, ending + indent + unit, "", ending + indent if closed else ""
            )
        if language.id == "python" and not after.strip() and _ENDS_BLOCK.fullmatch(before):
            indent = indent.removesuffix(unit)
        return CursorEdit(start, end, ending + indent)

    def _open_pairs(self, opener: str) -> bool:
        view = self._view
        wanted = self._buffer.services.settings[editor_settings.CLOSE_BRACKETS]
        if not (wanted and all(self._may_pair(*each, opener) for each in ranges(view))):
            return False
        change_each(view, partial(self._surround, opener))
        self._closers_line = view.lineFromPosition(view.currentPos())
        self._document.setIndicatorCurrent(look.CLOSER)
        for start, end in ranges(view):
            if start == end:
                self._document.indicatorClearRange(start - 1, 1)
                self._document.indicatorFillRange(end, 1)
        return True

    def _surround(self, opener: str, start: int, end: int) -> CursorEdit:
        return CursorEdit(start, end, opener, self._document.slice(start, end), PAIRS[opener])

    def _may_pair(self, start: int, end: int, opener: str) -> bool:
        if start != end:
            return True
        following = self._after(end)[:1]
        if following.strip() and following not in ")]},;:" and not self._is_added(end):
            return False
        if opener in BRACKETS:
            return True
        previous, language = self._before(start)[-1:], self._document.language.id
        if previous.isalnum() or previous in (opener, "\\") or language in ("text", "markdown"):
            return False
        return not (opener == "'" and language == "rust") and not self._in_text(start - 1)

    def _is_added(self, position: int) -> bool:
        return bool(self._document.indicatorValueAt(look.CLOSER, position))

    def _is_closer(self, start: int, end: int, closer: str) -> bool:
        return start == end and self._is_added(end) and self._after(end).startswith(closer)

    def _delete_pairs(self) -> bool:
        def is_empty_pair(start: int, end: int) -> bool:
            closer = PAIRS.get(self._document.slice(max(0, start - 1), start))
            return closer is not None and self._is_closer(start, end, closer)

        if not all(is_empty_pair(*each) for each in ranges(self._view)):
            return False
        change_each(self._view, lambda start, end: CursorEdit(start - 1, end + 1, ""))
        return True

    def _delete_clusters(self, direction: int) -> bool:
        """Delete what reads as one character, such as a flag; Scintilla takes one code point."""
        view = self._view
        spans = {
            (start, end): self._document.cluster_beside(start, direction)
            if start == end
            else (start, end)
            for start, end in ranges(view)
        }
        beside_carets = (span for (start, end), span in spans.items() if start == end)
        if all(view.countCharacters(*span) <= 1 for span in beside_carets):
            return False
        change_each(view, lambda start, end: CursorEdit(*spans[start, end], ""))
        return True

    def _pass_cluster(self, direction: int, extend: bool) -> bool:
        view = self._view
        if view.selections() > 1 or not (extend or view.selectionEmpty()):
            return False
        start, end = self._document.cluster_beside(view.currentPos(), direction)
        if view.countCharacters(start, end) <= 1:
            return False
        caret = start if direction < 0 else end
        view.setSel(view.anchor() if extend else caret, caret)
        view.chooseCaretX()
        return True

    def _close_block(self, closer: str) -> bool:
        """At the start of a line, a closer lines up with the line that opened it."""
        view = self._view
        caret = view.currentPos()
        if ranges(view) != [(caret, caret)] or self._before(caret).strip():
            return False
        with self._document.undo_group():
            change_each(view, lambda start, end: CursorEdit(start, end, closer))
            line = view.lineFromPosition(caret)
            # Only brackets of one style pair up, and the new one has none yet.
            self._document.role_at(caret)
            if (opener := view.bracket_pair()[1]) >= 0:
                depth = view.lineIndentation(view.lineFromPosition(opener))
                self._document.setLineIndentation(line, depth)
        view.chooseCaretX()
        return True

    def _forget_closers(self) -> None:
        view = self._view
        if self._closers_line not in (-1, view.lineFromPosition(view.currentPos())):
            self._closers_line = -1
            self._document.indicate(look.CLOSER, [])

    def _in_text(self, position: int) -> bool:
        return position >= 0 and self._document.role_at(position) in ("comment", "string")

    def _before(self, position: int) -> str:
        start = self._view.positionFromLine(self._view.lineFromPosition(position))
        return self._document.slice(max(start, position - LOOK_BEHIND_BYTES), position)

    def _after(self, position: int) -> str:
        end = self._view.lineEndPosition(self._view.lineFromPosition(position))
        return self._document.slice(position, min(end, position + LOOK_BEHIND_BYTES))
