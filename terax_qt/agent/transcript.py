"""A chat's events in order: stored first, then announced. Safe on any thread."""

import contextlib
import os
import threading
from collections.abc import Iterator, Sequence

import msgspec

from terax_qt.agent import events
from terax_qt.agent.events import Emit, Event
from terax_qt.agent.history import closing_events, to_messages
from terax_qt.core.errors import TeraxError
from terax_qt.services.models.types import Message, ToolCall, ToolSpec
from terax_qt.services.store.chats import ChatInfo, Chats

APP_ENDED = "The app ended during this turn."
_DELTAS = (events.TextDelta, events.ReasoningDelta)
_TITLE_LENGTH = 60
_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class Transcript:
    """A chat's events in order, in memory alone, as a sub-agent's are."""

    def __init__(self, listener: Emit) -> None:
        self._listener = listener
        self._lock = threading.RLock()
        self._events: list[Event] = []
        self.offered: dict[str, ToolSpec] = {}  # each tool as it was first described to the model

    @property
    def events(self) -> list[Event]:
        with self._lock:
            return list(self._events)

    def add(self, event: Event) -> None:
        with self._lock:
            if not _is_transient(event):
                self._store(event)
                self._keep(event)
        self._listener(event)

    def messages(self, images: bool = True) -> list[Message]:
        return to_messages(self.events, images)

    def results(self, calls: Sequence[ToolCall]) -> list[str]:
        finished = (event for event in self.events if isinstance(event, events.ToolFinished))
        outputs = {event.call_id: event.output for event in finished}
        return [outputs.get(call.id, "") for call in calls]

    def last_answer(self) -> str:
        """Return the last answer, joined to its earlier parts if it was cut off and went on."""
        parts: list[str] = []
        goes_back = True
        for event in reversed(self.events):
            if isinstance(event, events.Nudged):
                goes_back = True
            elif isinstance(event, events.AssistantMessage):
                if not goes_back:
                    break
                parts.append(event.text)
                goes_back = False
        return "".join(reversed(parts))

    def with_unique_ids(self, calls: Sequence[ToolCall]) -> tuple[ToolCall, ...]:
        """Give each call an id that the chat has not used.

        Some servers number the calls of every answer from 0, and others refuse a repeated id.
        """
        answers = (event for event in self.events if isinstance(event, events.AssistantMessage))
        used = {"", *(call.id for answer in answers for call in answer.calls)}
        unique = []
        for call in calls:
            id = os.urandom(5).hex()[:9] if call.id in used else call.id
            unique.append(ToolCall(id, call.name, call.arguments))
            used.add(id)
        return tuple(unique)

    def _store(self, event: Event) -> None:
        pass

    def _keep(self, event: Event) -> None:
        if isinstance(event, events.AssistantMessage):
            start = len(self._events)
            while start and isinstance(self._events[start - 1], (*_DELTAS, events.Notice)):
                start -= 1
            self._events[start:] = [e for e in self._events[start:] if not isinstance(e, _DELTAS)]
        self._events.append(event)

    def settle(self) -> None:
        """After a stop or a failure, turn streamed fragments into a message and close the calls."""
        for event in closing_events(self.events):
            self.add(event)


class StoredTranscript(Transcript):
    """A transcript that is kept in the database."""

    def __init__(self, listener: Emit, chats: Chats, info: ChatInfo) -> None:
        super().__init__(listener)
        self._chats = chats
        self._info = info
        self._turn_rows: dict[int, int] = {}
        self._announced: set[str] = set()  # calls that were started before the app ended
        self._suspended = False
        self._waiting_row = 0
        self.left_open: events.Waiting | None = None  # a question that the app's end cut off
        for row, _, data in chats.events(info.id):
            if isinstance(event := decode_event(data), events.Waiting):
                self._waiting_row, self.left_open = row, event
            else:
                self._note_row(event, row)
                self._events.append(event)

    def add(self, event: Event) -> None:
        if not (isinstance(event, events.ToolStarted) and event.call_id in self._announced):
            super().add(event)

    @contextlib.contextmanager
    def waiting(self, question: events.Waiting) -> Iterator[None]:
        """If the app ends during the block, the question is `left_open` at the next launch."""
        with self._lock:
            self._stop_waiting()
            mark = msgspec.json.encode(question)
            self._waiting_row = self._chats.append(
                self._info, mark, "", draft=False, replaces_drafts=False
            )
        try:
            yield
        finally:
            self.forget_question()

    def suspend(self) -> None:
        """If a question is open, store nothing more, so that it is open at the next launch."""
        with self._lock:
            self._suspended = bool(self._waiting_row)

    def unanswered_calls(self) -> list[ToolCall]:
        """The calls that waited for the user when the app ended, and those after them."""
        started, finished = set[str](), set[str]()
        for event in reversed(self._events if self.left_open else ()):
            match event:
                case events.ToolStarted(call_id):
                    started.add(call_id)
                case events.ToolFinished(call_id):
                    finished.add(call_id)
                case events.AssistantMessage(calls=calls) if started - finished:
                    self._announced = started - finished
                    return [call for call in calls if call.id not in finished]
                case events.AssistantMessage() | events.SubagentEvent() | events.TurnEnded():
                    break
        return []

    def settle(self) -> None:
        self.forget_question()
        super().settle()

    def _stop_waiting(self) -> None:
        if self._waiting_row and not self._suspended:
            self._chats.drop(self._waiting_row)
            self._waiting_row = 0

    def forget_question(self) -> None:
        """The calls go ahead, or are dropped: either way they wait no longer."""
        with self._lock:
            self._stop_waiting()

    def recover(self) -> None:
        """Close a turn that a crash cut short, without announcing it."""
        self.forget_question()
        marks = (events.UserMessage, events.StepStarted, events.TeamStarted, events.TurnEnded)
        last = next((event for event in reversed(self._events) if isinstance(event, marks)), None)
        if last and not isinstance(last, events.TurnEnded):
            ended = events.TurnEnded("stopped", APP_ENDED)
            for event in (*closing_events(self._events), ended):
                self._store(event, at=self._info.updated)
                self._keep(event)

    def drop_from(self, turn: int) -> None:
        with self._lock:
            for index, event in enumerate(self._events):
                if isinstance(event, events.UserMessage) and event.turn == turn:
                    self._chats.drop_from(self._info.id, self._turn_rows[turn])
                    del self._events[index:]
                    return
        raise TeraxError(f"This chat has no message number {turn}")

    def _store(self, event: Event, at: float | None = None) -> None:
        if self._suspended:
            return
        is_message = isinstance(event, events.UserMessage | events.AssistantMessage)
        words: str = getattr(event, "text", "") if is_message else ""
        if not self._info.title:
            title = " ".join(words.split())
            cut = title[:_TITLE_LENGTH] + "…" * (len(title) > _TITLE_LENGTH)
            self._info = self._info._replace(title=cut or "New chat")
        row = self._chats.append(
            self._info,
            msgspec.json.encode(event),
            words,
            draft=isinstance(event, _DELTAS),
            replaces_drafts=isinstance(event, events.AssistantMessage),
            at=at,
        )
        self._note_row(event, row)

    def _note_row(self, event: Event, row: int) -> None:
        if isinstance(event, events.UserMessage):
            self._turn_rows[event.turn] = row


def decode_event(data: bytes) -> Event:
    try:
        return _decoder.decode(data)
    except msgspec.MsgspecError:
        return events.Notice("This release cannot read one entry of the chat.")


def _is_transient(event: Event) -> bool:
    if isinstance(event, events.SubagentEvent | events.RoleEvent):
        return isinstance(event.event, (*_DELTAS, events.ToolOutput))
    return isinstance(event, events.ToolOutput)
