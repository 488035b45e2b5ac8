"""Read-only text that wraps anywhere and loads nothing."""

import math

from PySide6.QtCore import QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QResizeEvent, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextBrowser, QWidget

from terax_qt.ui.widgets import column, restyle

MAX_FITTED = 20_000  # characters; a `TextBlock` lays all of them out whenever its width changes
_LONG_TEXT_LINES = 24
_MAX_LINE = 2000


class Reader(QPlainTextEdit):
    """Read-only text that fills the room that it is given."""

    def __init__(self, name: str, *, mono: bool = False) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        restyle(self, look="flat", mono=mono)

    def set_text(self, text: str) -> None:
        """Text that begins as before keeps its scroll position."""
        before, bar = self.toPlainText(), self.verticalScrollBar()
        if text != before:
            position = bar.value() if text.partition("\n")[0] == before.partition("\n")[0] else 0
            self.setPlainText(text)
            bar.setValue(position)


class TextBlock(QTextBrowser):
    """Read-only text that is as tall as its content."""

    def __init__(self, text: str = "", *, mono: bool = False, max_lines: int = 0) -> None:
        """Past `max_lines` it scrolls."""
        super().__init__()
        self._max_lines = max_lines
        self._plain = ""
        self._at_end = False
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if max_lines else Qt.FocusPolicy.ClickFocus)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if not max_lines:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        restyle(self, mono=mono, fitted=True)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.set_text(text)

    def set_text(self, text: str) -> None:
        """Text that only grew is appended, which keeps the selection and the scroll position."""
        if not (self._plain and text.startswith(self._plain)):
            self.setPlainText(text)
        elif text != self._plain:
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(text[len(self._plain) :])
        self._plain = text

    def keep_words_whole(self, whole: bool) -> None:
        """What does not fit then scrolls sideways."""
        modes, bars = QTextOption.WrapMode, Qt.ScrollBarPolicy
        self.setWordWrapMode(modes.WordWrap if whole else modes.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(
            bars.ScrollBarAsNeeded if whole else bars.ScrollBarAlwaysOff
        )

    def follow_end(self) -> None:
        """Stay scrolled to the end, until the user scrolls away from it."""
        bar = self.verticalScrollBar()
        self._at_end = True
        bar.rangeChanged.connect(self._keep_end)
        bar.actionTriggered.connect(self._scrolled)
        self._keep_end()

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._at_end = bar.sliderPosition() >= bar.maximum()

    def _keep_end(self) -> None:
        if self._at_end:
            if not self.textCursor().hasSelection():  # when first shown, Qt scrolls to the cursor
                self.moveCursor(QTextCursor.MoveOperation.End)
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        return b""

    def sizeHint(self) -> QSize:
        return QSize(0, self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        height = math.ceil(self.document().size().height())
        scrolls = self.wordWrapMode() == QTextOption.WrapMode.WordWrap
        if scrolls and self.document().size().width() > self.viewport().width():
            height += self.horizontalScrollBar().sizeHint().height()
        if self._max_lines:
            height = min(height, math.ceil(self.fontMetrics().lineSpacing() + 1) * self._max_lines)
        if height != self.minimumHeight():
            self.setFixedHeight(height)


class GrowingText(QWidget):
    """Text of any length: a `TextBlock` while it is short, then a box that scrolls."""

    def __init__(self, *, mono: bool = False, max_lines: int = 0) -> None:
        super().__init__()
        self.block = TextBlock(mono=mono, max_lines=max_lines)
        self.reader: Reader | None = None
        self._mono = mono
        self._text = self._shown = ""
        self._column = column(self.block)
        self.setLayout(self._column)
        self._next_turn = QTimer(self, singleShot=True, interval=1)
        self._next_turn.timeout.connect(self._append_some)

    def set_text(self, text: str) -> None:
        if not self.reader and len(text) <= MAX_FITTED:
            self.block.set_text(text)
            return
        if not self.reader:
            self.reader = Reader("Long text", mono=self._mono)
            self.reader.setUndoRedoEnabled(False)
            self.reader.setFixedHeight(self.block.fontMetrics().lineSpacing() * _LONG_TEXT_LINES)
            self.block.hide()
            self.block.set_text("")
            self._column.addWidget(self.reader)
        self._text = text
        if not self._next_turn.isActive():
            self._append_some()

    def _append_some(self) -> None:
        assert self.reader
        if not self._text.startswith(self._shown):
            self._shown = ""
            self.reader.clear()
        piece = self._text[len(self._shown) : len(self._shown) + MAX_FITTED]
        self._shown += piece
        cursor, bar = QTextCursor(self.reader.document()), self.reader.verticalScrollBar()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        follows = bar.value() == bar.maximum()
        # A line is laid out whole, so an endless one is broken.
        lines = ("x" * cursor.positionInBlock() + piece).split("\n")
        cursor.insertText("\n".join(map(_broken, lines))[cursor.positionInBlock() :])
        if follows:
            bar.setValue(bar.maximum())
        if len(self._shown) < len(self._text):
            self._next_turn.start()


def _broken(line: str) -> str:
    return "\n".join(line[at : at + _MAX_LINE] for at in range(0, len(line), _MAX_LINE))
