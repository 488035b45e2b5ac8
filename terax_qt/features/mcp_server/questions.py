"""MCP clients' questions, one at a time, on a card that floats over the window."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QBoxLayout

from terax_qt.agent.approval import ProposedChange, Request
from terax_qt.shell.safety import visible
from terax_qt.ui.approvals.cards import ApprovalCard, Card, ReviewCard
from terax_qt.ui.approvals.queue import ApprovalQueue
from terax_qt.ui.control_server import ControlReply
from terax_qt.ui.widgets import ElidedLabel, Glyph, row, tooltip
from terax_qt.ui.workbench import Window, Workbench

Subject = Request | list[ProposedChange]
PAUSE_MS = 400
WIDTH, TOP, MARGIN = 400, 52, 16


class Questions(QObject):
    """Puts the questions that come over the ask socket to the user, and sends the answers back."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._workbench = workbench
        self._open: dict[str, tuple[Callable[[], object], ControlReply]] = {}
        self.queue = ApprovalQueue(self, PAUSE_MS)
        self.queue.shown.connect(self._float)
        self.queue.removed.connect(self._taken_down)
        workbench.window_closing.connect(self._window_closing)

    def add(self, id: str, origin: str, subject: Subject, reply: ControlReply) -> None:
        build = partial(self._card, origin, subject)
        self._open[id] = self.queue.add(build, partial(self.settle, id)), reply
        reply.if_abandoned(partial(self.settle, id))

    def settle(self, id: str, answer: object = None) -> None:
        """End a question: with the user's answer, or without one when the client withdrew it."""
        if id in self._open:
            withdraw, reply = self._open.pop(id)
            withdraw()
            reply(msgspec.to_builtins(answer))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest) and self.queue.card:
            self._place(self.queue.card)
        return False

    def _card(self, origin: str, subject: Subject, answer: Callable[[Any], None]) -> Card:
        window = self._window = self._workbench.window
        card: Card
        if isinstance(subject, Request):
            card = ApprovalCard(window, window.host, subject, answer)
        else:
            card = ReviewCard(window, window.space, subject, answer)
        heading, layout = row(Glyph("share-network", scale=1.1), spacing=7), card.layout()
        heading.addWidget(ElidedLabel(visible(origin), "muted", "small"), 1)
        assert isinstance(layout, QBoxLayout)
        layout.insertLayout(0, heading)
        for button, action in ((card.yes, "mcp.approve"), (card.no, "mcp.deny")):
            button.setToolTip(tooltip(self._workbench.actions.with_hint(button.text(), action)))
        return card

    def _float(self, card: Card) -> None:
        # The keyboard stays where it is, so that typing can never answer by accident.
        card.setParent(self._window)
        for watched in (card, self._window):
            watched.installEventFilter(self)
        card.show()
        self._place(card)
        QApplication.alert(self._window)

    def _place(self, card: Card) -> None:
        window, px = card.window(), self._workbench.themes.px
        width = min(px(WIDTH), window.width() - 2 * MARGIN)
        # At the top, clear of toasts and of the chat's own questions.
        height = min(card.sizeHint().height(), window.height() - px(TOP) - MARGIN)
        card.setGeometry(window.width() - width - MARGIN, px(TOP), width, height)
        card.raise_()

    def _taken_down(self, had_keyboard: bool) -> None:
        self._window.removeEventFilter(self)
        if had_keyboard:
            self._window.focus_pane()

    def _window_closing(self, window: Window) -> None:
        if self.queue.card and self._window is window:
            self.queue.deny()
        if self._workbench.windows == [window]:
            for id in list(self._open):
                self.settle(id)
