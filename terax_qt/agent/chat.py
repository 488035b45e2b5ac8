"""A chat: what the panel and `terax-qt agent` hold. Its methods block; one turn runs at a time."""

import contextlib
import logging
import os
import re
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from terax_qt.agent import kept_question
from terax_qt.agent.acp.agents import Option, is_outside
from terax_qt.agent.approval import Approver
from terax_qt.agent.checkpoints import FileChange
from terax_qt.agent.context import attachments as attaching
from terax_qt.agent.context.budget import Budget
from terax_qt.agent.context.compaction import compact
from terax_qt.agent.events import (
    Emit,
    Event,
    LessonKept,
    Mode,
    Notice,
    OutsideSession,
    PlanApproved,
    TeamStarted,
    ToolStarted,
    TurnEnded,
    Undone,
    UserMessage,
)
from terax_qt.agent.kept_question import Kept
from terax_qt.agent.loop_builder import LoopBuilder
from terax_qt.agent.mcp.client.consent import Consent
from terax_qt.agent.mcp.client.mount import Mount
from terax_qt.agent.messages import MessageDraft
from terax_qt.agent.profiles import Profile, load_profiles
from terax_qt.agent.questions import undo_question
from terax_qt.agent.routing import Models
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.team import lessons
from terax_qt.agent.team.state import TeamState
from terax_qt.agent.tools.catalogue import all_tools, plugins
from terax_qt.agent.transcript import APP_ENDED, StoredTranscript
from terax_qt.agent.window import AgentWindow
from terax_qt.agent.workspace import Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError, describe
from terax_qt.core.records import Attachment
from terax_qt.core.schema import models as model_options
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host
from terax_qt.services.store.chats import ChatInfo, Chats
from terax_qt.services.store.database import Database
from terax_qt.services.store.lessons import Lesson, Lessons

if TYPE_CHECKING:
    from terax_qt.agent.acp.turns import OutsideAgent
    from terax_qt.agent.team.run import TeamRun

_NUMBERED_STEP = re.compile(r"^[#*\s]{0,6}(?:Step )?\d+[.):]", re.MULTILINE)
_log = logging.getLogger(__name__)


class Chat:
    """One conversation with the agent, and the only holder of its mode and its waiting messages.

    Any thread may set `mode`, `model` and `agent`, of which the last two wait for a new turn, and
    may append to `queue`, which a running turn reads before each step.
    """

    def __init__(
        self,
        *,
        host: Host,
        root: str,
        settings: Settings,
        database: Database,
        models: Models,
        approver: Approver,
        on_event: Emit,
        window: AgentWindow | None = None,
        chat_id: str | None = None,
        queue: deque[MessageDraft] | None = None,
    ) -> None:
        chats = Chats(database)
        info = chats.get(chat_id) if chat_id else None
        if info and info.host != host.name:
            raise TeraxError(f"That chat belongs to the host {info.host}")
        self.workspace = Workspace(host, info.root if info else root)
        info = info or ChatInfo(os.urandom(8).hex(), "", self.workspace.root, host.name, 0)
        self.id = info.id
        self.model = ""
        self.agent = ""
        self.cwd = self.workspace.root  # where the user is, when no terminal tells
        self._transcript = StoredTranscript(on_event, chats, info)
        self._kept = kept_question.find(self._transcript) if window else Kept()
        if not self.unanswered:
            self._transcript.recover()
        self._runtime = AgentRuntime(
            self.id, self.workspace, settings, database, approver, self._transcript.add, window
        )
        self.shells = self._runtime.shells
        self.mode = self._kept.mode or self.mode
        if not self.workspace.holds_home:
            acted_at = window.user_acted_at if window else lambda: 0.0
            checkpoints = self._runtime.checkpoints
            checkpoints.cover_commands(self.workspace.root, self._transcript.add, acted_at)
        self._loops = LoopBuilder(self._runtime, models)
        self._models = models
        consent = Consent(self.workspace, database, self._runtime.ask)
        self.mount = Mount(self._runtime, consent, self._say_once)
        self._outside: OutsideAgent | None = None
        self._team: TeamRun | None = None
        self._lock = threading.Lock()
        self._busy = False
        self.queue = deque[MessageDraft]() if queue is None else queue
        self._said: set[str] = set()

    @property
    def events(self) -> list[Event]:
        return self._transcript.events

    @property
    def unanswered(self) -> bool:
        """Whether the app ended while a question was open, which `resume` then asks again."""
        return bool(self._kept.calls or self._kept.question)

    @property
    def mode(self) -> Mode:
        return self._runtime.mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self._runtime.mode = mode

    @property
    def sandboxed(self) -> bool:
        return self.shells.sandbox.problem is None

    @property
    def can_undo(self) -> bool:
        return self._runtime.checkpoints.can_undo

    def send(
        self, text: str, attachments: Sequence[Attachment] = (), cancel: Cancel | None = None
    ) -> TurnEnded:
        with self._occupied():
            self._runtime.checkpoints.begin()
            return self._take_turn(partial(self._work, MessageDraft(text, (*attachments,))), cancel)

    def send_queued(self, cancel: Cancel) -> TurnEnded:
        """Start a turn with the first waiting message. One that is refused stays in the queue."""
        if goal := self.queue[0].goal:
            return self.send_team(goal, self.queue[0].attachments, cancel, self.queue.popleft)
        with self._occupied():
            self._runtime.checkpoints.begin()
            return self._take_turn(partial(self._work, None), cancel)

    def send_team(
        self,
        goal: str,
        attachments: Sequence[Attachment] = (),
        cancel: Cancel | None = None,
        on_accepted: Callable[[], object] = lambda: None,
    ) -> TurnEnded:
        """Start a team's run. It takes no queued messages."""
        with self._occupied():
            if not goal.strip():
                raise TeraxError("Describe the team's goal")
            if self.workspace.holds_home:
                raise TeraxError(
                    "A team works on a copy of the workspace. Open a project folder instead "
                    "of your home folder"
                )
            self._add_message(goal, attachments, with_lessons=False)  # each role finds its own
            on_accepted()
            started = TeamStarted(os.urandom(8).hex(), self._user_messages()[-1].text)
            return self._take_turn(partial(self._work_as_team, started, False), cancel, False)

    def resume_team(self, cancel: Cancel | None = None, only_deliver: bool = False) -> TurnEnded:
        """Go on with the latest run. `only_deliver` ends it with the tasks that are done."""
        with self._occupied():
            if not (state := TeamState(self.events)).resumable:
                raise TeraxError("This chat has no unfinished team run")
            if state.tasks and self.mode == "plan":
                raise TeraxError(
                    "A team cannot change files in plan mode. Choose another mode, then resume"
                )
            started = TeamStarted(state.run, state.goal)
            return self._take_turn(
                partial(self._work_as_team, started, only_deliver), cancel, False
            )

    def pause_team(self, paused: bool) -> None:
        """From another thread. What has begun finishes; no request or check begins."""
        if team := self._team:
            team.pause(paused)

    @property
    def offered_lesson(self) -> Lesson | None:
        return lessons.open_offer(self.events, self.workspace.root)

    def keep_lesson(self) -> None:
        with self._occupied():
            if not (lesson := self.offered_lesson):
                raise TeraxError("There is no lesson to keep")
            Lessons(self._runtime.database).add(lesson)
            self._transcript.add(LessonKept())

    def resume(self, cancel: Cancel | None = None) -> TurnEnded:
        """Go on after the step limit, a pause, a stop or an error."""
        if self._kept.question and TeamState(self.events).running:
            self._transcript.add(TurnEnded("stopped", APP_ENDED))
        openers = (e for e in reversed(self.events) if isinstance(e, UserMessage | TeamStarted))
        if isinstance(next(openers, None), TeamStarted) and TeamState(self.events).resumable:
            return self.resume_team(cancel)
        with self._occupied():
            if not self._user_messages():
                raise TeraxError("There is nothing to continue")
            return self._take_turn(partial(self._work, None), cancel)

    def rewind(self, turn: int) -> None:
        """Drop a message of the user's and all that follows it. Files stay as they are."""
        with self._occupied():
            had_session = any(isinstance(event, OutsideSession) for event in self.events)
            self._transcript.drop_from(turn)
            if had_session:  # which would still know the dropped messages
                self._transcript.add(OutsideSession("", ""))

    def commands(self) -> dict[str, str]:
        """The slash commands of its servers and outside agent, described. Any thread may ask."""
        is_in_use = self._outside and is_outside(self._model_name)
        return self.mount.commands() | (
            self._outside.commands if self._outside and is_in_use else {}
        )

    def connect_servers(self, cancel: Cancel, restart: str = "") -> None:
        with self._occupied():
            self.mount.connect(cancel, restart)

    def outside_options(self, cancel: Cancel) -> list[Option]:
        """Start the outside agent if need be, and return its settings."""
        with self._occupied():
            if not is_outside(self._model_name):
                raise TeraxError("Choose an outside agent as the model first.")
            return self._outside_agent().options(self._model_name, cancel)

    def undo(self, cancel: Cancel | None = None) -> Undone:
        """Take back the last turn's changes. The user is asked about any that may be their own."""

        def confirm(changes: list[FileChange]) -> bool:
            question = undo_question(changes, self.workspace)
            return self._runtime.ask(question, cancel or Cancel()).approved

        with self._occupied():
            return self._note_undone(Undone(*self._runtime.checkpoints.undo(confirm)))

    def redo(self) -> Undone:
        with self._occupied():
            return self._note_undone(Undone(*self._runtime.checkpoints.redo(), redo=True))

    def changes(self, checkpoints: Sequence[str] = (), call_id: str = "") -> list[FileChange]:
        """Return what a turn or an edit did, as `FilesChanged` names them. Any thread may ask."""
        return self._runtime.checkpoints.changes(checkpoints, call_id)

    def compact(self, cancel: Cancel | None = None) -> None:
        with self._occupied():
            route, cancel = self._loops.route(Profile(), self.model), cancel or Cancel()
            budget = Budget(route.model.info(cancel))
            if not compact(route, self._transcript, budget, cancel, keep_recent=False):
                raise TeraxError("There is nothing to compact yet")

    def suspend(self) -> None:
        """Before the app ends: keep the open question, if any, for `resume` to ask again."""
        self._transcript.suspend()

    def close(self) -> None:
        """Ends its shells, MCP servers and outside agent. Stop a running turn first."""
        if self._outside:
            self._outside.close()
        self.mount.close()
        self.shells.close()

    @contextlib.contextmanager
    def _occupied(self) -> Iterator[None]:
        with self._lock:
            if self._busy:
                raise TeraxError("The agent is still working; stop it or wait for it first")
            self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def _take_turn(
        self, work: Callable[[Cancel], TurnEnded], cancel: Cancel | None, takes_queued: bool = True
    ) -> TurnEnded:
        self._runtime.waiting = partial(kept_question.keep, self._transcript, self._runtime)
        try:
            ended = work(cancel or Cancel())
        except Cancelled:
            ended = TurnEnded("stopped")
        except Exception as error:
            if not isinstance(error, TeraxError | OSError):
                _log.exception("The turn failed")
            ended = TurnEnded("error", describe(error))
        self._runtime.waiting = contextlib.nullcontext
        self._kept = Kept()
        self._runtime.given_answers.clear()
        self._runtime.given_reviews.clear()
        self._runtime.checkpoints.end()
        self._transcript.settle()
        if takes_queued and ended.reason != "done":
            with contextlib.suppress(TeraxError, OSError):  # a refused message stays in the queue
                self._add_queued()
        self._transcript.add(ended)
        return ended

    def _say_problems(self) -> None:
        for problem in plugins()[1]:
            self._say_once(problem)
        if self.mode == "auto" and (lack := self.shells.sandbox.problem):
            self._say_once(f"Commands run without a sandbox on this system: {lack}.")

    def _work(self, message: MessageDraft | None, cancel: Cancel) -> TurnEnded:
        question, runtime = self._kept.question, self._runtime
        if question and not kept_question.ask_for_agent(
            question, runtime, self._transcript, cancel
        ):
            return TurnEnded("done")
        if message:
            self._add_message(*message)
        self._add_queued()
        self._say_problems()
        if is_outside(model := self._model_name):
            return self._work_outside(model, cancel)
        own = all_tools()
        self._loops.tools = [*own, *self.mount.tools({kind.name for kind in own}, cancel)]
        self._loops.prompts.server_notes = self.mount.notes()
        helpers = load_profiles(self.workspace.host, self.workspace.root, self._say_once)
        if self.agent and self.agent not in helpers:
            raise TeraxError(
                f"There is no agent {self.agent!r}. The agents are: {', '.join(helpers)}"
            )
        profile = helpers.get(self.agent, Profile())
        self._loops.prompts.new_turn(self._runtime.user_environment.folder or self.cwd)
        loop = self._loops.lead(profile, helpers, self.model, self._transcript, self._add_queued)
        while True:
            start, unanswered = len(self.events), self._kept.calls
            self._kept = self._kept._replace(calls=())
            self._transcript.forget_question()
            ended = loop.run(cancel, unanswered)
            if ended.reason != "done":
                return ended
            if not self._plan_accepted(profile, start, cancel) and not self._has_queued():
                return ended

    @property
    def _model_name(self) -> str:
        return self.model or self._runtime.settings[model_options.DEFAULT]

    def _outside_agent(self) -> "OutsideAgent":
        from terax_qt.agent.acp.turns import OutsideAgent

        self._outside = self._outside or OutsideAgent(self._runtime, self._transcript)
        return self._outside

    def _work_outside(self, model: str, cancel: Cancel) -> TurnEnded:
        while True:
            with self._runtime.checkpoints.watching():
                ended = self._outside_agent().take_turn(model, cancel)
            if ended.reason != "done" or not self._has_queued():
                return ended
            self._add_queued()

    def _work_as_team(self, started: TeamStarted, only_deliver: bool, cancel: Cancel) -> TurnEnded:
        from terax_qt.agent.team.project import Project
        from terax_qt.agent.team.run import TeamRun

        self._say_problems()
        parts = (self._runtime, self._transcript, self._models, self.model)
        self._team = TeamRun(Project(self.id, started, *parts))
        try:
            return self._team.run(cancel, only_deliver, self._kept.question)
        finally:
            self._team = None

    def _plan_accepted(self, profile: Profile, start: int, cancel: Cancel) -> bool:
        """Ask the user about a plan that the model wrote as an answer instead of submitting."""
        answer = self._transcript.last_answer()
        submitted = any(
            isinstance(event, ToolStarted) and event.name == "submit_plan"
            for event in self.events[start:]
        )
        planning = self.mode == "plan" and profile.mode != "plan" and not submitted
        if not planning or self._has_queued() or len(_NUMBERED_STEP.findall(answer)) < 2:
            return False
        approved, note = self._runtime.submit_plan(answer, "", cancel)
        if approved:
            self._transcript.add(PlanApproved(note))
        return approved

    def _add_queued(self) -> None:
        while self._has_queued():
            self._add_message(*self.queue[0])
            self.queue.popleft()

    def _has_queued(self) -> bool:
        """Whether a message can join this turn. A goal for a team waits for its own."""
        return bool(self.queue) and not self.queue[0].goal

    def _add_message(
        self, text: str, attachments: Sequence[Attachment], with_lessons: bool = True
    ) -> None:
        window, earlier = self._runtime.window, self._user_messages()
        text = self.mount.expand(text, Cancel())
        self._runtime.user_environment.note_request()
        for event in attaching.message_events(text, attachments, earlier, self.workspace, window):
            if with_lessons and isinstance(event, UserMessage):
                known = {item for message in earlier for item in message.context}
                new = [one for one in lessons.related(self._runtime, text) if one not in known]
                event = msgspec.structs.replace(event, context=(*event.context, *new))
            self._transcript.add(event)

    def _note_undone(self, undone: Undone) -> Undone:
        for path in undone.restored:
            self._runtime.seen.pop(path, None)
        self._transcript.add(undone)
        return undone

    def _user_messages(self) -> list[UserMessage]:
        return [event for event in self.events if isinstance(event, UserMessage)]

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._transcript.add(Notice(text))
