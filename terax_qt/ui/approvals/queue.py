"""Shows questions one at a time. Whoever owns the queue decides where its cards go."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.core.errors import TeraxError

if TYPE_CHECKING:
    from terax_qt.ui.approvals.cards import Card

T = TypeVar("T")
Builder = Callable[[Callable[[T], None]], "Card"]  # is given the function to answer with
MAX_WAITING = 100


class _Question(NamedTuple):
    build: Builder[Any]
    on_answer: Callable[[Any], object]


class ApprovalQueue(QObject):
    """The questions that wait for the user. The first one has a card."""

    shown = Signal(object)  # a card, to be placed
    removed = Signal(bool)  # whether the card had the keyboard

    def __init__(self, parent: QObject, pause_ms: int = 0) -> None:
        """A pause after each answer keeps a double click from answering the next question too."""
        super().__init__(parent)
        self.card: Card | None = None
        self._waiting: list[_Question] = []
        self._pause = QTimer(self, singleShot=True, interval=pause_ms)
        self._pause.timeout.connect(self._show_next)

    def add(self, build: Builder[T], on_answer: Callable[[T], object]) -> Callable[[], object]:
        """Queue a question, and return the function that withdraws it."""
        if len(self._waiting) >= MAX_WAITING:
            raise TeraxError(f"{MAX_WAITING} questions are already waiting for the user")
        self._waiting.append(question := _Question(build, on_answer))
        if not self._pause.isActive():
            self._show_next()
        return partial(self._remove, question)

    def approve(self) -> None:
        if self.card:
            self.card.approve()

    def deny(self) -> None:
        if self.card:
            self.card.deny()

    def _show_next(self) -> None:
        if self._waiting and not self.card:
            self.card = self._waiting[0].build(partial(self._answered, self._waiting[0]))
            self.shown.emit(self.card)

    def _answered(self, question: _Question, answer: object) -> None:
        if self._remove(question):
            question.on_answer(answer)

    def _remove(self, question: _Question) -> bool:
        if question not in self._waiting:
            return False
        card = self.card if question is self._waiting[0] else None
        self._waiting.remove(question)
        if card:
            self.card = None
            card.withdraw()
            self.removed.emit(card.had_keyboard())
            card.hide()
            card.deleteLater()
            self._pause.start()
        return True
