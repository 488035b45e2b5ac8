"""Where the agent's questions appear, above the composer. This is the window's `Approver`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from terax_qt.agent.approval import Answer, ProposedChange, Request, Review
from terax_qt.core.cancel import Cancel
from terax_qt.core.lazy import lazy_modules
from terax_qt.features.chat.bridge import WindowBridge
from terax_qt.ui.approvals.queue import ApprovalQueue, Builder
from terax_qt.ui.space import Space
from terax_qt.ui.widgets import column
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.chat.team import plan_card
    from terax_qt.ui.approvals import cards
else:
    [cards] = lazy_modules("terax_qt.ui.approvals", "cards")
    [plan_card] = lazy_modules(f"{__package__}.team", "plan_card")

T = TypeVar("T")


class Questions(QWidget):
    """Holds the card of the agent's current question."""

    changed = Signal()
    asked = Signal()

    def __init__(self, window: Window, composer: QWidget) -> None:
        super().__init__()
        self._composer = composer
        self._tasks = window.workbench.tasks
        self.queue = ApprovalQueue(self)
        self.queue.shown.connect(self._put_up)
        self.queue.removed.connect(self._taken_down)
        self._column = column(margins=(8, 0, 8, 6))
        self.setLayout(self._column)
        self.hide()

    def ask(self, build: Builder[T], cancel: Cancel) -> T:
        """Show a card and wait for its answer. On an agent thread."""
        added: list[Callable[[], object]] = []

        def begin(answer: Callable[[T], None]) -> None:
            added.append(self.queue.add(build, answer))

        try:
            return self._tasks.wait_for_answer(begin, cancel)
        finally:
            self._tasks.post(lambda: [withdraw() for withdraw in added], self)

    def _put_up(self, card: cards.Card) -> None:
        self._column.addWidget(card)
        self.show()
        self.changed.emit()
        self.asked.emit()

    def _taken_down(self, had_keyboard: bool) -> None:
        if had_keyboard and self._composer.isVisible():
            self._composer.setFocus()
        self.hide()
        self.changed.emit()


class WindowApprover:
    """Shows an agent's requests as cards, and waits for the answers."""

    def __init__(
        self, window: Window, space: Space, questions: Questions, bridge: WindowBridge
    ) -> None:
        self._window, self._space = window, space
        self._questions, self._bridge = questions, bridge

    def approve(self, request: Request, cancel: Cancel) -> Answer:
        build: Builder[Answer] = partial(
            cards.ApprovalCard, self._window, self._space.host, request
        )
        if request.kind == "question":
            build = partial(cards.QuestionCard, self._window, request)
        elif request.tasks:
            build = partial(plan_card.PlanCard, self._window, self._space, request)
        answer = self._questions.ask(build, cancel)
        if request.kind == "input" and answer.approved:
            self._bridge.return_to_described()
        return answer

    def review(self, changes: list[ProposedChange], cancel: Cancel) -> Review:
        build: Builder[Review] = partial(cards.ReviewCard, self._window, self._space, changes)
        return self._questions.ask(build, cancel)
