"""Markdown as it streams: prose as rich text, and code in cards with copy and insert."""

from functools import partial
from string import Template

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QCursor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from terax_qt.features.chat.transcript.handlers import Handlers
from terax_qt.features.chat.transcript.segments import Segment, Splitter
from terax_qt.ui.text import MAX_FITTED, GrowingText, TextBlock
from terax_qt.ui.theme import highlight
from terax_qt.ui.widgets import STRETCH, ElidedLabel, IconButton, Surface, column, row, tooltip

# A part takes milliseconds to build, so the window handles events between a few of them.
PARTS_A_TURN = 2
_SHELLS = {"sh", "bash", "zsh", "fish", "shell", "powershell", "pwsh", "cmd"}
_STYLE = Template("""
    p, li { line-height: 120%; }
    p, ul, ol, pre, table, blockquote { margin-top: 0; margin-bottom: 8px; }
    li { margin-bottom: 2px; }
    h1, h2, h3, h4, h5, h6 { font-size: medium; font-weight: 600; margin: 6px 0; }
    h1, h2 { font-size: large; }
    strong { font-weight: 600; }
    a { color: $accent; text-decoration: none; }
    code, pre { font-family: "$mono"; font-size: ${size}px; background-color: $hover; }
    pre { white-space: pre-wrap; }
    blockquote { color: $muted; margin-left: 12px; margin-right: 0; }
    table { border-collapse: collapse; }
    th, td { padding: 4px 6px; border-bottom: 1px solid $border; text-align: left; }
    th { font-weight: 600; }
""")


class Prose(TextBlock):
    """Shows a stretch of Markdown as rich text."""

    def __init__(self, handlers: Handlers) -> None:
        super().__init__()
        self._html = ""
        themes = handlers.workbench.themes
        mono = themes.monospace().family()
        style = _STYLE.substitute(themes.current._asdict(), mono=mono, size=themes.px(12))
        self.document().setDefaultStyleSheet(style)
        self.document().setIndentWidth(themes.px(20))
        self.anchorClicked.connect(handlers.open_link)
        self.highlighted.connect(self._show_address)

    def show_segment(self, segment: Segment, finished: bool) -> None:
        if segment.text != self._html:
            self._html = segment.text
            self.keep_words_whole(segment.text.startswith("<table"))
            self.setHtml(segment.text)
            # Tab stops only where there is a link for Enter to open.
            policy = Qt.FocusPolicy
            self.setFocusPolicy(policy.StrongFocus if "<a " in segment.text else policy.ClickFocus)

    def _show_address(self, url: QUrl) -> None:
        QToolTip.showText(QCursor.pos(), tooltip(url.toString()), self)


class CodeCard(Surface):
    """Shows a code block, with buttons to copy and insert it."""

    def __init__(self, handlers: Handlers) -> None:
        super().__init__("card")
        self._handlers = handlers
        self._segment = Segment("", "")
        self._coloured = False
        self.code = GrowingText(mono=True)
        self._language = ElidedLabel("", "muted", "small")
        self.insert = IconButton("terminal", "Insert at the terminal's prompt", self._insert)
        self.copy = IconButton("copy", "Copy", self._copy)
        head = row(self._language, STRETCH, self.insert, self.copy, spacing=0)
        body = column(self.code, margins=(0, 0, 6, 0))
        self.setLayout(column(head, body, margins=(10, 2, 4, 8)))

    def show_segment(self, segment: Segment, finished: bool) -> None:
        if segment != self._segment:
            self._segment, self._coloured = segment, False
            self.code.set_text(segment.text)
        language = (segment.language or "").lower()
        self._language.setText(language)
        self.insert.setVisible(finished and language in _SHELLS)
        if finished and language and not self._coloured and len(segment.text) <= MAX_FITTED:
            self._coloured = True
            self._handlers.workbench.tasks.run(
                lambda _: highlight.spans(segment.text, language),
                partial(self._colour, segment),
                owner=self,
                lane=highlight,
            )

    def _colour(self, segment: Segment, spans: list[highlight.Span]) -> None:
        if segment != self._segment:
            return
        syntax = self._handlers.workbench.themes.current.syntax
        document = self.code.block.document()
        cursor, last = QTextCursor(document), document.characterCount() - 1
        cursor.beginEditBlock()
        for start, end, token in spans:
            style = QTextCharFormat()
            style.setForeground(QColor(syntax[token]))
            cursor.setPosition(min(start, last))
            cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(style)
        cursor.endEditBlock()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._segment.text)
        self.copy.set_icon("check")

    def _insert(self) -> None:
        self._handlers.insert_command(self._segment.text)


class MarkdownView(QWidget):
    """Shows a whole answer as prose and code cards."""

    def __init__(self, handlers: Handlers) -> None:
        super().__init__()
        self._handlers = handlers
        self._splitter = Splitter()
        self._text, self._streaming = "", False
        self._shown: list[tuple[Segment, bool]] = []  # each, and whether it is finished
        self.parts: list[Prose | CodeCard] = []
        self._column = column(spacing=8)
        self.setLayout(self._column)
        self._next_turn = QTimer(self, singleShot=True, interval=1)
        self._next_turn.timeout.connect(self._show_more)

    def set_text(self, text: str, streaming: bool = False) -> None:
        self._text, self._streaming = text, streaming
        if not self._next_turn.isActive():
            self._show_more()

    def _show_more(self) -> None:
        segments = self._splitter.split(self._text, windows=1)
        growing = segments[-1:] if self._streaming and not self._splitter.behind else []
        wanted = [
            (one, not (growing and one is growing[0]))
            for one in segments[: len(self.parts) + PARTS_A_TURN]
        ]
        for index, (segment, finished) in enumerate(wanted):
            if self._shown[index : index + 1] == [(segment, finished)]:
                continue
            kind = Prose if segment.language is None else CodeCard
            if index < len(self.parts) and not isinstance(self.parts[index], kind):
                self._drop_from(index)
            if index == len(self.parts):
                self.parts.append(kind(self._handlers))
                self._column.addWidget(self.parts[-1])
            self.parts[index].show_segment(segment, finished)
        self._drop_from(len(wanted))
        self._shown = wanted
        if self._splitter.behind or len(wanted) < len(segments):
            self._next_turn.start()

    def _drop_from(self, index: int) -> None:
        for part in self.parts[index:]:
            part.hide()
            part.deleteLater()
        del self.parts[index:], self._shown[index:]
