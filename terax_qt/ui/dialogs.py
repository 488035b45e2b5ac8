"""Questions. None of them blocks: the answer arrives through a callback."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from terax_qt.ui.widgets import STRETCH, Button, Label, Look, column, restyle, row


class Choice(NamedTuple):
    """One button of a dialog."""

    label: str
    then: Callable[[], object]
    look: Look = "primary"
    closes: bool = True  # False: `then` checks the input first, and accepts the dialog itself


class Dialog(QDialog):
    """A question over the window.

    Enter takes the last choice, unless it is a dangerous one. Escape cancels.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        choices: tuple[Choice, ...],
        body: QWidget | None = None,
        on_cancel: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(self.fontInfo().pixelSize() * 34)
        self.buttons = {"Cancel": Button("Cancel" if choices else "Close", self.reject)}
        for choice in choices:
            answer = partial(self._answer, choice)
            self.buttons[choice.label] = Button(choice.label, answer, look=choice.look)
        for button in self.buttons.values():
            button.setAutoDefault(True)
        safe = choices and choices[-1].look != "danger"
        default = self.buttons[choices[-1].label if safe else "Cancel"]
        default.setDefault(True)
        self.message = Label(text, "muted", wrap=True, selectable=True)
        parts = [Label(title, size="heading", wrap=True), self.message, *filter(None, [body])]
        answers = row(STRETCH, *self.buttons.values(), margins=(0, 8, 0, 0), spacing=8)
        self.setLayout(column(*parts, answers, margins=20, spacing=8))
        if not text:
            self.message.hide()
        self._default = default
        for field in self.findChildren(QPlainTextEdit):
            field.installEventFilter(self)
        if on_cancel:
            self.rejected.connect(on_cancel)
        self.open()
        (body if isinstance(body, QLineEdit) else default).setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A form's text box takes Shift+Enter for a line. A lone one takes Enter; Ctrl confirms."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        is_alone = watched.parent() is self and not watched.property("readOnly")
        confirms = held == Qt.KeyboardModifier.ControlModifier or not (held or is_alone)
        if confirms and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._default.click()
            return True
        return False

    def _answer(self, choice: Choice) -> None:
        if choice.closes:
            self.accept()
        choice.then()


def ask(
    parent: QWidget,
    title: str,
    text: str,
    *choices: Choice,
    detail: str = "",
    on_cancel: Callable[[], object] | None = None,
) -> Dialog:
    """Show a question with buttons.

    `detail` is long or exact text, such as a command's output, shown in a scrolling box.
    """
    body = None
    if detail:
        body = QPlainTextEdit()
        body.setPlainText(detail)
        body.setReadOnly(True)
        body.setTabChangesFocus(True)
        restyle(body, mono=True)
    return Dialog(parent, title, text, choices, body, on_cancel)


def prompt(
    parent: QWidget,
    title: str,
    on_text: Callable[[str], object],
    *,
    text: str = "",
    initial: str = "",
    accept: str = "OK",
    secret: bool = False,
    select: bool = True,
    on_cancel: Callable[[], object] | None = None,
) -> Dialog:
    field = QLineEdit(initial)
    field.setAccessibleName(title)
    if select:
        field.selectAll()
    if secret:
        field.setEchoMode(QLineEdit.EchoMode.Password)
    choice = Choice(accept, lambda: on_text(field.text()))
    return Dialog(parent, title, text, (choice,), field, on_cancel)
