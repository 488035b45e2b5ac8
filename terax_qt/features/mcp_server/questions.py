"""MCP clients' questions, one at a time, on a card that floats over the window."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from terax_qt.agent.approval import Answer, ProposedChange, Request, Review
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.shell.safety import visible
from terax_qt.ui.control_server import ControlReply
from terax_qt.ui.widgets import ElidedLabel, Glyph, row, tooltip
from terax_qt.ui.workbench import Window, Workbench

Subject = Request | list[ProposedChange]
# Gives one of the chat's cards, which has `approve`, `deny`, `withdraw`, `yes` and `no`.
CardFor = Callable[[Window, Host, Subject, Callable[[Any], None]], Any]
MAX_WAITING = 100
# So that a double click cannot also answer the next question.
PAUSE_MS = 400
WIDTH, TOP, MARGIN = 400, 52, 16


class Question(NamedTuple):
    id: str
    client: str
    host: str
    subject: Subject
    reply: ControlReply


class Questions(QObject):
    def __init__(self, workbench: Workbench, card_for: CardFor) -> None:
        super().__init__(workbench)
        self._workbench, self._card_for = workbench, card_for
        self._waiting: list[Question] = []  # the first is shown
        self.card: Any = None
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._show_next)
        workbench.window_closing.connect(self._window_closing)

    def add(self, question: Question) -> None:
        if len(self._waiting) >= MAX_WAITING:
            raise TeraxError(f"{MAX_WAITING} questions wait for the user already")
        self._waiting.append(question)
        question.reply.if_abandoned(partial(self.withdraw, question.id))
        if not self._pause.isActive():
            self._show_next()

    def withdraw(self, id: str) -> None:
        for question in [each for each in self._waiting if each.id == id]:
            self._settle(question, None)

    def approve(self) -> None:
        if self.card:
            self.card.approve()

    def deny(self) -> None:
        if self.card:
            self.card.deny()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest) and self.card:
            self._place()
        return False

    def _show_next(self) -> None:
        if self.card or not (self._waiting and self._workbench.windows):
            return
        question, workbench = self._waiting[0], self._workbench
        window, answered = workbench.window, partial(self._answered, question)
        self.card = card = self._card_for(window, window.host, question.subject, answered)
        where = "" if question.host == "local" else f", on {question.host}"
        origin = ElidedLabel(
            visible(f"{question.client[:60]} asks through MCP{where}"), "muted", "small"
        )
        heading = row(Glyph("share-network", scale=1.1), spacing=7)
        heading.addWidget(origin, 1)
        card.layout().insertLayout(0, heading)
        for button, action in ((card.yes, "mcp.approve"), (card.no, "mcp.deny")):
            button.setToolTip(tooltip(workbench.actions.with_hint(button.text(), action)))
        # The keyboard stays where it is, so that typing can never answer by accident.
        card.setParent(window)
        for watched in (card, window):
            watched.installEventFilter(self)
        card.show()
        self._place()
        QApplication.alert(window)

    def _place(self) -> None:
        card: QWidget = self.card
        window, px = card.window(), self._workbench.themes.px
        width = min(px(WIDTH), window.width() - 2 * MARGIN)
        # At the top, clear of toasts and of the chat's own questions.
        card.setGeometry(window.width() - width - MARGIN, px(TOP), width, card.sizeHint().height())
        card.raise_()

    def _answered(self, question: Question, answer: Answer | Review) -> None:
        if isinstance(answer, Review):
            self._settle(question, (answer.texts, answer.always, answer.note, [*answer.edited]))
        else:
            self._settle(question, (answer.approved, answer.always, answer.typed, answer.note))

    def _settle(self, question: Question, answer: object) -> None:
        if question not in self._waiting:
            return
        was_shown = question is self._waiting[0]
        self._waiting.remove(question)
        question.reply(answer)
        if was_shown and (card := self.card):
            self.card, window = None, card.window()
            window.removeEventFilter(self)
            card.withdraw()
            if card.had_keyboard():
                window.focus_pane()
            card.hide()
            card.deleteLater()
            self._pause.start()

    def _window_closing(self, window: Window) -> None:
        if self.card and self.card.window() is window:
            self.card.deny()
