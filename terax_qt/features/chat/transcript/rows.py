"""The widget for each kind of entry. `refresh` shows the entry as it is now."""

from functools import partial
from pathlib import PureWindowsPath

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication, QWidget

from terax_qt.core.wording import count
from terax_qt.features.chat.chips import Chip, ChipRow
from terax_qt.features.chat.team.rows import LessonRow, TeamRow
from terax_qt.features.chat.transcript import timeline
from terax_qt.features.chat.transcript.fold import Fold
from terax_qt.features.chat.transcript.handlers import Handlers
from terax_qt.features.chat.transcript.markdown import MarkdownView
from terax_qt.features.chat.transcript.tool_row import ToolRow
from terax_qt.ui.text import GrowingText, TextBlock
from terax_qt.ui.widgets import STRETCH, Button, Glyph, IconButton, Surface, column, restyle, row

MAX_FILE_CHIPS = 12
MAX_SAID = 50_000
_TOP = Qt.AlignmentFlag.AlignTop


class SaidRow(QWidget):
    """Shows a message of the user's."""

    def __init__(self, said: timeline.UserEntry, handlers: Handlers) -> None:
        super().__init__()
        message = said.message
        self.text = TextBlock(message.text[:MAX_SAID], max_lines=12)
        self.edit = IconButton(
            "pencil-simple", "Edit and resend", partial(handlers.edit, message.turn)
        )
        words = row(column(self.text, margins=(0, 4, 0, 4)))
        words.setStretch(0, 1)
        words.addWidget(self.edit, 0, _TOP)
        inside = column(words, margins=(10, 4, 4, 4), spacing=2)
        if attached := (*message.attachments, *message.context):
            inside.addWidget(ChipRow(*map(Chip.of, attached)))
            inside.addSpacing(4)
        self.setLayout(column(Surface("card", inside), margins=(0, 10, 0, 6)))

    def refresh(self) -> None:
        """Do nothing: a message never changes."""


class AnswerRow(QWidget):
    """Shows an answer of the model's."""

    def __init__(self, answer: timeline.AnswerEntry, handlers: Handlers) -> None:
        super().__init__()
        self._answer = answer
        self.markdown = MarkdownView(handlers)
        self.setLayout(column(self.markdown, margins=4))
        self.copy = Button("", self._copy, icon="copy", tip="Copy the answer")
        self.copy.setAccessibleName("Copy the answer")
        self.copy.setParent(self)
        self.copy.hide()

    def refresh(self) -> None:
        self.markdown.set_text(self._answer.text, self._answer.streaming)
        if not self._answer.streaming and not self._answer.text.strip():
            self.hide()

    def enterEvent(self, event: QEnterEvent) -> None:
        size = self.copy.sizeHint()
        self.copy.set_icon("copy")
        self.copy.resize(size)
        self.copy.move(self.width() - size.width(), self.height() - size.height())
        self.copy.setVisible(not self._answer.streaming)
        self.copy.raise_()

    def leaveEvent(self, event: QEvent) -> None:
        self.copy.hide()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._answer.text)
        self.copy.set_icon("check")


class FoldedRow(Fold):
    """Shows reasoning or a summary, folded until clicked."""

    def __init__(self, folded: timeline.Folded) -> None:
        super().__init__("lightbulb", folded.title, self._build)
        self._folded = folded
        self.text: GrowingText | None = None
        restyle(self.title, tone="muted")
        restyle(self.detail, mono=False, text_size="small")

    def refresh(self) -> None:
        folded = self._folded
        self.detail.setText(" ".join(folded.text[-80:].split()[1:]) if folded.streaming else "")
        if self.text:
            self.text.set_text(folded.text.lstrip())

    def _build(self) -> QWidget:
        self.text = GrowingText(max_lines=20)
        restyle(self.text.block, tone="muted")
        self.text.set_text(self._folded.text.lstrip())
        return Surface("card", column(self.text, margins=8))


class RemarkRow(QWidget):
    """Shows a one-line notice."""

    def __init__(self, remark: timeline.Remark) -> None:
        super().__init__()
        self.text = TextBlock(remark.text)
        restyle(self.text, tone="muted")
        line = row(margins=4, spacing=7)
        line.addWidget(Glyph(remark.icon, scale=1.1), 0, _TOP)
        line.addWidget(self.text, 1)
        self.setLayout(line)

    def refresh(self) -> None:
        """Do nothing: a remark never changes."""


class ChangesRow(QWidget):
    """Lists the files that a turn changed, with Undo and Redo."""

    def __init__(self, changes: timeline.Changes, handlers: Handlers) -> None:
        super().__init__()
        self._changes = changes
        show = partial(handlers.open_changes, changes.checkpoints)
        self.undo = Button("Undo", handlers.undo, icon="arrow-counter-clockwise", look="flat")
        self.redo = Button("Redo", handlers.redo, icon="arrow-clockwise", look="flat")
        title = f"Changed {count(len(changes.paths), 'file')}"
        self.title = Button(
            title, partial(show, ""), icon="git-diff", look="flat", tip="Show the diff"
        )
        chips = [
            Button(PureWindowsPath(path).name, partial(show, path), tip=path)
            for path in changes.paths[:MAX_FILE_CHIPS]
        ]
        if len(changes.paths) > MAX_FILE_CHIPS:
            chips.append(Button("All…", partial(show, "")))
        for chip in chips:
            restyle(chip, chip=True)
        head = row(self.title, STRETCH, self.undo, self.redo, spacing=7)
        self.setLayout(column(head, ChipRow(*chips), margins=(0, 4, 4, 4), spacing=4))

    def refresh(self) -> None:
        self.undo.setVisible(self._changes.undoable)
        self.redo.setVisible(self._changes.redoable)


class EndingRow(QWidget):
    """Says why a turn stopped early, and offers to go on."""

    def __init__(self, ending: timeline.Ending, handlers: Handlers) -> None:
        super().__init__()
        self._ending = ending
        failed = ending.reason == "error"
        self.text = TextBlock(ending.message or "Stopped.")
        self.resume = Button("Retry" if failed else "Continue", handlers.resume)
        self._ways_on = [self.resume]
        if failed:
            self._ways_on.append(Button("Edit", partial(handlers.edit, ending.turn), look="flat"))
            self._ways_on.append(Button("Providers…", handlers.show_setup, look="flat"))
        glyph = Glyph("warning-circle", "error") if failed else Glyph("pause-circle")
        line = row(spacing=7)
        line.addWidget(glyph, 0, _TOP)
        line.addLayout(column(self.text, row(*self._ways_on, STRETCH), spacing=8), 1)
        card = Surface("card", column(line, margins=10))
        restyle(card, edge="error" if failed else "")
        self.setLayout(column(card, margins=(0, 4, 0, 4)))

    def refresh(self) -> None:
        for button in self._ways_on:
            button.setVisible(self._ending.current)
        if self._ending.of_team:
            self.resume.hide()  # the team's own card has the ways on


Row = (
    SaidRow
    | AnswerRow
    | FoldedRow
    | ToolRow
    | RemarkRow
    | ChangesRow
    | EndingRow
    | TeamRow
    | LessonRow
)


def row_for(entry: timeline.Entry, handlers: Handlers) -> Row:
    match entry:
        case timeline.UserEntry():
            return SaidRow(entry, handlers)
        case timeline.AnswerEntry():
            return AnswerRow(entry, handlers)
        case timeline.Folded():
            return FoldedRow(entry)
        case timeline.ToolUse():
            return ToolRow(entry, handlers.open_edit)
        case timeline.Remark():
            return RemarkRow(entry)
        case timeline.Changes():
            return ChangesRow(entry, handlers)
        case timeline.Ending():
            return EndingRow(entry, handlers)
        case timeline.Team():
            return TeamRow(entry, handlers)
        case timeline.Offer():
            return LessonRow(entry, handlers)
