"""The box at the bottom of the panel. It collects a draft; `Sender` sends it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtWidgets import QWidget

from terax_qt.agent.acp.agents import is_outside
from terax_qt.agent.messages import MessageDraft
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.records import Attachment
from terax_qt.core.schema import models
from terax_qt.features.chat.chips import Chip, ChipRow
from terax_qt.features.chat.composer import attachments
from terax_qt.features.chat.composer.completions import Completions
from terax_qt.features.chat.composer.editor_chip import EditorChip
from terax_qt.features.chat.composer.field import Field
from terax_qt.features.chat.composer.voice import VoiceButton
from terax_qt.ui.picker import Item
from terax_qt.ui.text import TextBlock
from terax_qt.ui.widgets import STRETCH, Button, IconButton, Surface, column, restyle, row
from terax_qt.ui.workbench import Window

MAX_ATTACHMENTS = 40
_NO_SANDBOX = (
    "This system has no sandbox, so commands that change things always need your approval."
)


class Composer(QWidget):
    """Holds the text and attachments of the next message."""

    submitted = Signal(object, object)  # a Draft, and the turn that it replaces or None
    stop_requested = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._tasks = window.workbench.tasks
        self.attachments: list[Attachment] = []
        self._editing: tuple[int, MessageDraft] | None = None  # the turn, and what was typed before
        self._busy = False
        self._empty = True
        self.field = Field()
        self.completions = Completions(window, self.field)
        self.chips = ChipRow()
        self.editor_chip = EditorChip(window)
        self.problem = TextBlock(max_lines=5)
        restyle(self.problem, tone="error", text_size="small")
        self.editing = Button("Editing; later messages are dropped  ×", self._cancel_editing)
        restyle(self.editing, chip=True, tone="warning")
        self.voice = VoiceButton(window)
        parts = (self.problem, self.completions, self.editing, self.editor_chip, self.chips)
        inside = column(*parts, self.field, margins=(4, 2, 2, 0), spacing=6)
        self._box = Surface("card", column(inside, self._controls(), margins=6, spacing=4))
        self.setLayout(column(self._box, margins=(8, 0, 8, 8)))
        self.setFocusProxy(self.field)
        for part in (self.problem, self.editing, self.chips):
            part.hide()
        self.editor_chip.refresh()
        self._connect()

    def draft(self) -> MessageDraft:
        return MessageDraft(self.field.toPlainText().strip(), tuple(self.attachments))

    def restore(self, draft: MessageDraft) -> None:
        """Put back what was not sent, ahead of anything typed since."""
        now = self.draft()
        text = "\n\n".join(filter(None, (draft.text, now.text)))
        chosen = (one for one in draft.attachments if one.kind != "editor")  # that has its own chip
        self._set(MessageDraft(text, (*chosen, *now.attachments)))

    def attach(self, make: Callable[[], Attachment]) -> None:
        """Add what a blocking function returns."""
        self._tasks.run(lambda _: make(), self.add, self.show_problem, owner=self)

    def add(self, attachment: Attachment) -> None:
        if len(self.attachments) >= MAX_ATTACHMENTS:
            self.show_problem(f"A message can have at most {MAX_ATTACHMENTS} attachments.")
        else:
            self._set_attachments([*self.attachments, attachment])

    def show_problem(self, problem: Exception | str) -> None:
        self.problem.set_text(problem if isinstance(problem, str) else describe(problem))
        self.problem.show()

    def begin_editing(self, turn: int, message: MessageDraft) -> None:
        self._editing = turn, self._editing[1] if self._editing else self.draft()
        self._set(message)
        self.editing.show()
        self.editor_chip.suspend(True)
        self.setFocus()

    def end_editing(self) -> None:
        self._editing = None
        self.editing.hide()
        self.editor_chip.suspend(False)

    def show_state(self, mode: Item, agent: str, busy: bool, sandboxed: bool | None) -> None:
        self._busy = busy
        self.mode.set_label(mode.label)
        self.mode.set_icon(mode.icon)
        self.agent.set_label(agent or "Agent")
        self.no_sandbox.setVisible(sandboxed is False)
        self.stop.setVisible(busy)
        idle = "Ask, or type @ for files, # for snippets, / for commands"
        self.field.setPlaceholderText("Queue a message, or press Esc to stop" if busy else idle)
        self.field.viewport().update()  # Qt does not repaint for a new placeholder
        self._show_send()

    def submit(self) -> None:
        draft = self.draft()
        if draft.text or draft.attachments:
            turn, before = self._editing or (None, MessageDraft(""))
            self.end_editing()
            self._set(before)
            self.submitted.emit(draft, turn)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            restyle(self._box, edge="accent" if event.type() == QEvent.Type.FocusIn else "")
        return False

    def _controls(self) -> QWidget:
        run = self._window.run
        self.mode = Button("", partial(run, "chat.mode"), look="flat", tip="What the agent may do")
        self.agent = Button("", partial(run, "chat.agent"), icon="robot", look="flat")
        self.no_sandbox = Button("No sandbox", partial(run, "chat.mode"), tip=_NO_SANDBOX)
        restyle(self.no_sandbox, look="flat", tone="warning")
        self.stop = IconButton("stop-fill", "Stop (Esc)", self.stop_requested.emit)
        self.send = IconButton("arrow-up-bold", "Send (Enter)", self.submit)
        restyle(self.send, look="primary", fitted=True)
        restyle(self.stop, look="normal", fitted=True)
        left = (self.mode, self.agent, self.no_sandbox)
        for button in left:
            restyle(button, text_size="small")
        controls = QWidget()
        controls.setLayout(row(*left, STRETCH, self.voice, self.stop, self.send, spacing=2))
        return controls

    def _connect(self) -> None:
        field = self.field
        field.installEventFilter(self)
        field.entered.connect(self.submit)
        field.escaped.connect(self._escape)
        field.textChanged.connect(self._typed)
        field.image_pasted.connect(self._paste_image)
        field.files_pasted.connect(self._paste_files)
        field.text_pasted.connect(lambda text: self.add(Attachment("selection", "Pasted", text)))
        self.editor_chip.removed.connect(field.setFocus)
        self.completions.attached.connect(self.add)
        self.voice.heard.connect(self._dictated)
        self.voice.failed.connect(self.show_problem)

    def _typed(self) -> None:
        self.problem.hide()
        self._show_send()
        # The gateway takes seconds to start, about as long as a message takes to type.
        chosen = self._window.workbench.settings[models.DEFAULT]
        was_empty, self._empty = self._empty, self.field.document().isEmpty()
        if chosen and was_empty and not self._empty and not is_outside(chosen):
            self._tasks.run(
                self._window.workbench.gateway.warm_up, None, self.show_problem, owner=self
            )

    def _show_send(self) -> None:
        ready = not self.field.document().isEmpty() or bool(self.attachments)
        self.send.setEnabled(ready)
        self.send.setVisible(ready or not self._busy)

    def _escape(self) -> None:
        if self.voice.active:
            self.voice.discard()
        elif self._editing:
            self._cancel_editing()
        elif self._busy:
            self.stop_requested.emit()
        else:
            self._window.focus_pane()

    def _cancel_editing(self) -> None:
        if self._editing:
            self._set(self._editing[1])
        self.end_editing()

    def _set(self, draft: MessageDraft) -> None:
        self.field.setPlainText(draft.text)
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self._set_attachments(list(draft.attachments))

    def _set_attachments(self, attached: list[Attachment]) -> None:
        self.attachments = list(dict.fromkeys(attached))
        self.chips.set_chips([Chip.of(one, partial(self._remove, one)) for one in self.attachments])
        self.chips.setVisible(bool(attached))
        self._show_send()

    def _remove(self, attachment: Attachment) -> None:
        self.field.setFocus(Qt.FocusReason.OtherFocusReason)
        self._set_attachments([one for one in self.attachments if one != attachment])

    def _dictated(self, text: str) -> None:
        gap = " " if self.field.before_cursor()[-1:].strip() else ""
        self.field.insertPlainText(gap + text)
        self.field.setFocus()

    def _paste_image(self, image: QImage) -> None:
        label = f"Image {image.width()}×{image.height()}"
        self._tasks.run(
            lambda _: attachments.from_image(image, label), self.add, self.show_problem, owner=self
        )

    def _paste_files(self, files: list[str]) -> None:
        is_local = self._window.host is self._window.workbench.local
        for path in files[: MAX_ATTACHMENTS + 1]:
            read = partial(_from_local_file, path, is_local)
            self._tasks.run(read, self.add, self.show_problem, owner=self, lane=self)


def _from_local_file(path: str, project_is_local: bool, _cancel: object) -> Attachment:
    if path.lower().endswith(attachments.IMAGE_SUFFIXES):
        return attachments.from_image(QImage(path), Path(path).name)
    if not project_is_local:
        raise TeraxError(f"{path} is on this machine, but the project is on another host.")
    return Attachment("file", path)
