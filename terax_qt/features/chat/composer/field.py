"""The text field. It grows with its text; Enter sends and Shift+Enter starts a line."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from terax_qt.ui.widgets import restyle

MIN_LINES, MAX_LINES = 2, 10
# A longer paste is data more than words, and becomes a chip.
LONG_PASTE = 5000


class Field(QPlainTextEdit):
    """The composer's text field."""

    entered = Signal()
    escaped = Signal()
    find_requested = Signal()
    image_pasted = Signal(object)
    files_pasted = Signal(list)
    text_pasted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.key_filter: Callable[[int], bool] = lambda _: False
        self.sent_before: Callable[[], list[str]] = list
        self.setAccessibleName("Message to the agent")
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(1)
        restyle(self, look="flat", fitted=True)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def before_cursor(self) -> str:
        """The current line, up to the cursor."""
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(cursor.MoveOperation.StartOfBlock, cursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def replace_before_cursor(self, old: str, new: str) -> None:
        cursor = self.textCursor()
        units = len(old.encode("utf-16-le", "replace")) // 2
        cursor.setPosition(cursor.position() - units, cursor.MoveMode.KeepAnchor)
        cursor.insertText(new)

    def focusNextPrevChild(self, forward: bool) -> bool:
        if forward and self.key_filter(Qt.Key.Key_Tab):
            return True
        return super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        is_enter = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        elif self.key_filter(key):
            return
        elif is_enter:
            self.entered.emit()
        elif key == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.matches(QKeySequence.StandardKey.Find):
            self.find_requested.emit()
        elif not self._recall(event):
            super().keyPressEvent(event)

    def _recall(self, event: QKeyEvent) -> bool:
        """Up and Down go through the messages sent, unless that would replace new text."""
        moves = QTextCursor.MoveOperation
        way = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key(), 0)
        if not way or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        known = [*[*dict.fromkeys(reversed(self.sent_before()))][::-1], ""]
        text, can_move = self.toPlainText(), self.textCursor().movePosition
        if text not in known or can_move(moves.Up if way < 0 else moves.Down):
            return False
        if 0 <= (index := known.index(text) + way) < len(known):
            self.setPlainText(known[index])
            self.moveCursor(moves.Start if way < 0 else moves.End)
        return True

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or source.hasUrls() or source.hasText()

    def insertFromMimeData(self, source: QMimeData) -> None:
        files = [url.toLocalFile() for url in source.urls() if url.isLocalFile()]
        if files:
            self.files_pasted.emit(files)
        # A spreadsheet offers its cells as a picture too, and a browser a picture's address.
        elif source.hasImage() and len(source.text().split()) <= 1:
            self.image_pasted.emit(source.imageData())
        elif len(source.text()) > LONG_PASTE:
            self.text_pasted.emit(source.text())
        else:
            super().insertFromMimeData(source)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        lines = min(max(round(self.document().size().height()), MIN_LINES), MAX_LINES)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 4)
