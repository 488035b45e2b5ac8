"""One open chat, driven from the GUI thread. The agent itself runs on a worker, a job at a time."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import msgspec
from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.agent import events
from terax_qt.agent.approval import Approver
from terax_qt.agent.messages import MessageDraft
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError
from terax_qt.core.schema import agent as agent_settings
from terax_qt.core.schema import models
from terax_qt.features.chat.bridge import WindowBridge
from terax_qt.features.chat.transcript.timeline import Timeline
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.agent.chat import Chat
    from terax_qt.services.store.chats import ChatInfo

T = TypeVar("T")
FRAME_MS = 40
# Drawing the stream may take this share of the GUI thread; the terminal gets the rest.
DRAWING_SHARE = 0.1


class _Slot:
    """Holds one chat from before the worker makes it. Opening another chat replaces the slot."""

    def __init__(self, stored: ChatInfo | None) -> None:
        self.stored = stored
        # What the chat starts with: the user may choose and type while a worker still makes it.
        self.first_mode: events.Mode | None = None
        self.queue: deque[MessageDraft] = deque()
        self.chat: Chat | None = None
        self.inbox: deque[events.Event] = deque()
        self.announced = False


class ChatController(QObject):
    """Runs a `Chat` on a worker, and turns its events into signals."""

    changed = Signal()  # the timeline, or any attribute
    replaced = Signal()  # `timeline` is another object
    returned = Signal(object)  # a Draft that was not sent, for the composer
    turn_ended = Signal()  # and no message waits
    planned = Signal()  # a team sets to work on its graph

    def __init__(
        self,
        parent: QObject,
        window: Window,
        space: Space,
        bridge: WindowBridge,
        approver: Approver,
    ) -> None:
        super().__init__(parent)
        self._window, self._space = window, space
        self._bridge, self._approver = bridge, approver
        self._workbench = window.workbench
        self._slot = _Slot(None)
        self._cancel: Cancel | None = None
        self._frame = QTimer(self, singleShot=True, interval=FRAME_MS)
        self._frame.timeout.connect(self._drain)
        self._reset()

    @property
    def chat(self) -> Chat | None:
        return self._slot.chat

    @property
    def mode(self) -> events.Mode:
        default = msgspec.convert(self._workbench.settings[agent_settings.MODE], events.Mode)
        return self.chat.mode if self.chat else self._slot.first_mode or default

    @property
    def model(self) -> str:
        return self.own_model or self._workbench.settings[models.DEFAULT]

    @property
    def has_jobs(self) -> bool:
        return bool(self.chat and any(shell.running for shell in self.chat.shells.background()))

    @property
    def unsent(self) -> list[MessageDraft]:
        return list(self._slot.queue)

    @property
    def stored_id(self) -> str:
        """Empty until the first message, which is when a chat is stored."""
        if self._slot.stored:
            return self._slot.stored.id
        return self.chat.id if self.chat and self.timeline.entries else ""

    @property
    def busy(self) -> bool:
        return self._cancel is not None

    def project_finder(self) -> Callable[[], tuple[str, str]]:
        """Returns a blocking function that gives the host's name and the root of a new chat."""
        host, folder, opened = self._space.host, self._window.root, self._space.root

        def find() -> tuple[str, str]:
            from terax_qt.agent.workspace import find_root

            try:
                return host.name, find_root(host, folder, opened)
            except (TeraxError, OSError):
                return host.name, folder

        return find

    def open(
        self,
        stored: ChatInfo | None = None,
        then: Callable[[], object] | None = None,
        model: str = "",
    ) -> None:
        """Open a stored chat or a new one. `then` runs on a worker once the last one has ended."""
        self._retire(then)
        self._slot = _Slot(stored)
        self._reset()
        self.own_model = model
        self.replaced.emit()
        if stored:
            self._work(lambda _chat, _cancel: None, reload=True)

    def close(self) -> None:
        self.blockSignals(True)
        if self.chat:
            self.chat.suspend()
        self._retire()
        self._bridge.close()

    def send(self, draft: MessageDraft, replacing: int | None = None) -> None:
        """Send a message.

        While a turn runs it is queued. `replacing` drops that turn and all after it first.
        """
        self._slot.queue.append(draft)
        if self.busy:
            self.changed.emit()
        elif replacing is not None:
            self._work(lambda chat, _: chat.rewind(replacing), reload=True)
        else:
            self._work(lambda chat, cancel: chat.send_queued(cancel))

    def resume(self) -> None:
        self._when_idle(lambda chat, cancel: chat.resume(cancel))

    def pause_team(self) -> None:
        if not self.timeline.team.running:
            raise TeraxError("No team is running in this chat.")
        self._set_paused(True)

    def resume_team(self, only_deliver: bool = False) -> None:
        if self.timeline.team.paused and not only_deliver:
            self._set_paused(False)
        else:
            self._when_idle(lambda chat, cancel: chat.resume_team(cancel, only_deliver))

    def keep_lesson(self) -> None:
        self._when_idle(lambda chat, _: chat.keep_lesson())

    def undo(self) -> None:
        self._when_idle(lambda chat, cancel: chat.undo(cancel))

    def redo(self) -> None:
        self._when_idle(lambda chat, _: chat.redo())

    def compact(self) -> None:
        self._when_idle(lambda chat, cancel: chat.compact(cancel))

    def prepare(self, job: Callable[[Chat, Cancel], T], then: Callable[[T], object]) -> None:
        """Do something with the chat outside a turn, making the chat if need be."""
        if self.busy:
            raise TeraxError("The agent is still working. Stop it first.")
        post = partial(self._workbench.tasks.post, owner=self)
        self._work(lambda chat, cancel: post(partial(then, job(chat, cancel))))

    def commands(self) -> dict[str, str]:
        """The slash commands that the chat's servers and outside agent add. Any thread may ask."""
        return chat.commands() if (chat := self.chat) else {}

    def stop(self) -> None:
        if self._cancel:
            self._cancel.cancel()

    def set_mode(self, mode: events.Mode) -> None:
        self._slot.first_mode = mode
        if chat := self.chat:
            chat.mode = mode
        self.changed.emit()

    def set_agent(self, name: str) -> None:
        self.agent = name
        self.changed.emit()

    def _set_paused(self, paused: bool) -> None:
        if chat := self.chat:
            self._workbench.tasks.run(lambda _: chat.pause_team(paused), lane=chat)

    def _reset(self) -> None:
        self._space.keeps_host = False
        self.timeline = Timeline()
        self.agent = ""
        self.own_model = ""  # in place of the default
        self.title = self._slot.stored.title if self._slot.stored else ""
        self.sandboxed: bool | None = None

    def _retire(self, then: Callable[[], object] | None = None) -> None:
        self.stop()
        self._cancel, slot = None, self._slot
        self._slot = _Slot(None)

        def end(_: Cancel) -> None:
            if slot.chat:
                slot.chat.close()
            if then:
                then()

        self._workbench.tasks.run(end, lane=slot, must_finish=True)

    def _when_idle(self, job: Callable[[Chat, Cancel], object]) -> None:
        if self.busy:
            self._workbench.toast("The agent is still working. Stop it first.", "warning")
        elif not self.timeline.entries:
            self._workbench.toast("This chat is empty.")
        else:
            self._work(job)

    def _work(self, job: Callable[[Chat, Cancel], object], reload: bool = False) -> None:
        slot, cancel = self._slot, Cancel()
        self._cancel = cancel
        model = self.model
        make = self._maker(slot)

        def run(quitting: Cancel) -> tuple[object, Timeline | None]:
            with quitting.interrupting(cancel.cancel):
                if not (chat := slot.chat):
                    chat = slot.chat = make()
                    chat.mode = chat.mode if chat.unanswered else slot.first_mode or chat.mode
                chat.model, chat.agent = model, self.agent
                self.sandboxed = chat.sandboxed
                try:
                    outcome = job(chat, cancel)
                except Cancelled:
                    outcome = None
                return outcome, _replayed(chat) if reload else None

        def done(result: tuple[object, Timeline | None]) -> None:
            outcome, timeline = result
            failed = isinstance(outcome, events.TurnEnded) and outcome.reason != "done"
            self._finished(slot, timeline, go_on=not (failed or cancel.cancelled))
            if isinstance(outcome, events.TurnEnded) and slot is self._slot and not self.busy:
                self.turn_ended.emit()

        def on_error(error: Exception) -> None:
            self._workbench.report(error)
            self._finished(slot, None, go_on=False)

        self._workbench.tasks.run(run, done, on_error, owner=self, lane=slot)
        self.changed.emit()

    def _maker(self, slot: _Slot) -> Callable[[], Chat]:
        """Reads the window now, on the GUI thread, for a chat that a worker makes."""
        workbench, host, opened = self._workbench, self._space.host, self._space.root
        folder, stored = self._window.root, slot.stored
        self._space.keeps_host = True  # the chat's files and terminals are there

        def make() -> Chat:
            from terax_qt.agent.chat import Chat
            from terax_qt.agent.workspace import find_root

            if stored and stored.host != host.name:
                raise TeraxError(f"That chat was on {stored.host}. Open it in a space there.")
            return Chat(
                host=host,
                root=stored.root if stored else find_root(host, folder, opened),
                settings=workbench.settings,
                database=workbench.database,
                models=workbench.gateway,
                approver=self._approver,
                on_event=partial(self._arrived, slot),
                window=self._bridge,
                chat_id=stored.id if stored else None,
                queue=slot.queue,
            )

        return make

    def _arrived(self, slot: _Slot, event: events.Event) -> None:
        """Queue an event, on an agent thread. A burst of events wakes the GUI thread once."""
        slot.inbox.append(event)
        if not slot.announced:
            slot.announced = True
            self._workbench.tasks.post(self._frame.start, self)

    def _drain(self) -> None:
        started, slot = time.thread_time(), self._slot
        slot.announced = False
        while slot.inbox:
            event = _take(slot.inbox)
            self.timeline.add(event)
            if isinstance(event, events.UserMessage):
                self.title = self.title or " ".join(event.text.split())[:80]
            elif isinstance(event, events.TeamStarted | events.TeamPlanned):
                is_subtask = isinstance(event, events.TeamPlanned) and event.cause == "subtask"
                if self.timeline.team.tasks and not is_subtask:
                    self.planned.emit()
        self.changed.emit()
        spent_ms = (time.thread_time() - started) * 1000
        self._frame.setInterval(round(min(max(FRAME_MS, spent_ms / DRAWING_SHARE), 500)))

    def _finished(self, slot: _Slot, timeline: Timeline | None, go_on: bool) -> None:
        if slot is not self._slot:
            return
        self._cancel = None
        self._drain()
        if timeline:
            self.timeline = timeline
            self.replaced.emit()
        if slot.chat and slot.chat.unanswered and go_on:
            self._work(lambda chat, cancel: chat.resume(cancel))
            return
        if slot.queue and go_on:
            self._work(lambda chat, cancel: chat.send_queued(cancel))
            return
        while slot.queue:
            self.returned.emit(slot.queue.pop())
        self.changed.emit()


def _take(inbox: deque[events.Event]) -> events.Event:
    """The next event. A run of deltas comes as one, since adding each copies the whole text."""
    event = inbox.popleft()
    if not isinstance(event, events.TextDelta | events.ReasoningDelta):
        return event
    pieces = [event.text]
    while inbox and isinstance(following := inbox[0], type(event)):
        pieces.append(following.text)
        inbox.popleft()
    return type(event)("".join(pieces))


def _replayed(chat: Chat) -> Timeline:
    timeline = Timeline()
    for event in chat.events:
        timeline.add(event)
    if not chat.unanswered:
        timeline.settle()
    return timeline
