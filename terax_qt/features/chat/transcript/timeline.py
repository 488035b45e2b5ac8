"""Folds the agent's events into the entries that the transcript shows. No Qt."""

import json
from dataclasses import dataclass, field
from typing import Literal

from terax_qt.agent import events
from terax_qt.agent.team.state import TeamState
from terax_qt.core.records import Attachment
from terax_qt.core.wording import count
from terax_qt.services.store.lessons import Lesson

MAX_LIVE_OUTPUT = 20_000


@dataclass(eq=False)
class UserEntry:
    """A message of the user's."""

    message: events.UserMessage
    to_team: bool = False


@dataclass(eq=False)
class AnswerEntry:
    """An answer of the model's."""

    text: str = ""
    streaming: bool = True


@dataclass(eq=False)
class Folded:
    """Reasoning, or the summary that a compaction made."""

    title: str
    text: str = ""
    streaming: bool = True


@dataclass(eq=False)
class ToolUse:
    """A tool call and its result."""

    started: events.ToolStarted
    status: events.Status | Literal["running"] = "running"
    output: str = ""
    exit_code: int | None = None
    timed_out: bool = False
    steps: list[str] = field(default_factory=list)  # of a sub-agent
    has_diff: bool = False


@dataclass(eq=False)
class Remark:
    """A one-line notice."""

    text: str
    icon: str = "info"


@dataclass(eq=False)
class Changes:
    """The files that a turn changed."""

    paths: list[str]
    checkpoints: list[str]
    undoable: bool = True
    redoable: bool = False


@dataclass(eq=False)
class Ending:
    """A turn that did not simply finish. Only the latest can be taken up again."""

    reason: events.Reason
    message: str
    turn: int
    current: bool = True
    of_team: bool = False


@dataclass(eq=False)
class Team:
    """A team's run."""

    state: TeamState
    turn: int
    latest: bool = True  # only the latest run can be taken up again
    moved: bool = False  # it was resumed, and a later entry shows it


@dataclass(eq=False)
class Offer:
    """The offer of a lesson."""

    text: str
    state: Literal["open", "kept", "lapsed"] = "open"


Entry = UserEntry | AnswerEntry | Folded | ToolUse | Remark | Changes | Ending | Team | Offer


class Timeline:
    """The entries of one chat's transcript.

    Entries are only appended. `touched` collects the ones that changed in place.
    """

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.touched: set[Entry] = set()
        self.todos: tuple[events.Todo, ...] = ()
        self.attachments: tuple[Attachment, ...] = ()  # those that the model still has
        self.usage: events.Usage | None = None
        self.cost: float | None = None
        self.team = TeamState()  # of the latest run
        self._team: Team | None = None
        self._offer: Offer | None = None
        self._said: UserEntry | None = None
        self._turn = 0
        self._answer: AnswerEntry | None = None
        self._thought: Folded | None = None
        self._ending: Ending | None = None
        self._running: dict[str, ToolUse] = {}
        self._changed: dict[str, None] = {}
        self._checkpoints: dict[str, None] = {}
        self._uses: dict[str, ToolUse] = {}  # of this turn
        self._undoable: list[Changes] = []
        self._undone: list[Changes] = []
        self._in_turn = False

    @property
    def is_silent(self) -> bool:
        """Whether nothing on screen shows that work is going on."""
        return not (self._answer or self._thought or self._running or self.team.running)

    def add(self, event: events.Event) -> None:
        match event:
            case events.UserMessage():
                self._begin()
                self._turn = event.turn
                self.attachments += event.attachments
                self._said = UserEntry(event)
                self.entries.append(self._said)
                self._close_offer("lapsed")
            case events.TeamStarted():
                self._begin()
                self._start_team(event)
            case events.RoleEvent(_, _, events.Usage() as usage):
                self._add_cost(usage)
            case events.StepStarted():
                self._begin()
            case events.TextDelta(text):
                self._end_thought()
                self._streamed_answer().text += text
            case events.ReasoningDelta(text):
                self._streamed_thought().text += text
            case events.AssistantMessage(text, reasoning):
                if reasoning.strip() and not self._answer:
                    self._streamed_thought().text = reasoning
                if text.strip() or self._answer:
                    self._streamed_answer().text = text
                self._end_streams()
            case events.ToolStarted(call_id):
                if plan := _submitted_plan(event):
                    self.entries.append(AnswerEntry(plan, streaming=False))
                self._running[call_id] = self._uses[call_id] = ToolUse(event)
                self.entries.append(self._running[call_id])
            case events.ToolOutput(call_id, text) if use := self._running.get(call_id):
                use.output = (use.output + text)[-MAX_LIVE_OUTPUT:]
                self.touched.add(use)
            case events.ToolFinished(call_id) if use := self._running.pop(call_id, None):
                use.status, use.output = event.status, event.output
                use.exit_code, use.timed_out = event.exit_code, event.timed_out
                self.touched.add(use)
            case events.SubagentEvent(call_id, _, inner):
                self._add_inner(self._running.get(call_id), inner)
            case events.TurnEnded(reason, message):
                self._end_turn(reason, message)
            case _:
                self._add_aside(event)
        if self._team and (self.team.running or isinstance(event, events.TeamStarted)):
            self.team.add(event)
            self.touched.add(self._team)

    def settle(self) -> None:
        """Close what a stored chat left open, since the app may have died during a turn."""
        if self._in_turn:
            self.add(events.TurnEnded("stopped", "This turn was interrupted."))

    def _add_aside(self, event: events.Event) -> None:
        match event:
            case events.Usage():
                self.usage = event
                self._add_cost(event)
            case events.FilesChanged(paths, checkpoint, calls):
                self._changed |= dict.fromkeys(paths)
                self._checkpoints[checkpoint] = None
                for use in filter(None, map(self._uses.get, calls)):
                    use.has_diff = True
                    self.touched.add(use)
            case events.TodosChanged(todos):
                self.todos = todos
            case events.PlanApproved():
                self.entries.append(Remark("You approved the plan.", "check"))
            case events.Compacted(summary):
                self.usage, self.attachments = None, ()
                self.entries.append(Folded("Compacted into a summary", summary, streaming=False))
            case events.Undone():
                self._mark_undone(event)
                self._close_offer("lapsed")
                self.entries.append(Remark(_undo_report(event), "arrow-counter-clockwise"))
            case events.Pruned(calls):
                removed = count(len(calls), "old result")
                self.entries.append(
                    Remark(f"To make room, {removed} will no longer be sent to the model.")
                )
            case events.Notice(text, retry):
                if retry and self._answer:  # it starts again
                    self._streamed_answer().text = ""
                if retry:
                    self._end_streams()
                self.entries.append(Remark(text))
            case events.LessonOffered(problem, environment, fix, checks):
                self._offer = Offer(Lesson(problem, environment, fix, checks).text())
                self.entries.append(self._offer)
            case events.LessonKept():
                self._close_offer("kept")

    def _start_team(self, started: events.TeamStarted) -> None:
        earlier, resumed = self._team, started.run == self.team.run
        if earlier:
            earlier.latest, earlier.moved = False, resumed
            self.touched.add(earlier)
        if not resumed:
            self.team = TeamState()
            if self._said:
                self._said.to_team = True
        self._team = Team(self.team, earlier.turn if earlier and resumed else self._turn)
        self.entries.append(self._team)

    def _close_offer(self, state: Literal["kept", "lapsed"]) -> None:
        if self._offer:
            self._offer.state = state
            self.touched.add(self._offer)
            self._offer = None

    def _add_inner(self, use: ToolUse | None, event: events.Event) -> None:
        match event:
            case events.SubagentEvent(_, _, inner):
                self._add_inner(use, inner)
            case events.ToolStarted() if use:
                use.steps.append(f"{event.name} {event.summary}")
                self.touched.add(use)
            case events.Usage():
                self._add_cost(event)
            case events.FilesChanged(paths, checkpoint):
                self._add_aside(events.FilesChanged(paths, checkpoint))

    def _add_cost(self, usage: events.Usage) -> None:
        if usage.cost is not None:
            self.cost = (self.cost or 0) + usage.cost

    def _begin(self) -> None:
        self._in_turn = True
        self._end_streams()
        if self._ending:
            self._ending.current = False
            self.touched.add(self._ending)
            self._ending = None

    def _streamed_answer(self) -> AnswerEntry:
        if self._answer is None:
            self._answer = AnswerEntry()
            self.entries.append(self._answer)
        self.touched.add(self._answer)
        return self._answer

    def _streamed_thought(self) -> Folded:
        if self._thought is None:
            self._thought = Folded("Reasoning")
            self.entries.append(self._thought)
        self.touched.add(self._thought)
        return self._thought

    def _end_thought(self) -> None:
        if self._thought:
            self._streamed_thought().streaming = False
            self._thought = None

    def _end_streams(self) -> None:
        self._end_thought()
        if self._answer:
            self._streamed_answer().streaming = False
            self._answer = None

    def _end_turn(self, reason: events.Reason, message: str) -> None:
        self._begin()
        self._in_turn = False
        for use in self._running.values():
            use.status = "stopped"
            self.touched.add(use)
        self._running.clear()
        self._uses.clear()
        if self._changed:
            self._undoable.append(Changes([*self._changed], [*self._checkpoints]))
            self.entries.append(self._undoable[-1])
            self._changed, self._checkpoints = {}, {}
            self._offer_latest_undo()
        if reason != "done":
            team = self._team if self.team.running else None
            turn = team.turn if team else self._turn
            self._ending = Ending(reason, message, turn, of_team=bool(team and not self.team.ended))
            if message or not self._ending.of_team:
                self.entries.append(self._ending)

    def _mark_undone(self, event: events.Undone) -> None:
        source, target = self._undoable, self._undone
        if event.redo:
            source, target = target, source
        if source:
            changes = source.pop()
            changes.undoable = changes.redoable = False
            self.touched.add(changes)
            if event.restored:
                target.append(changes)
            self._offer_latest_undo()

    def _offer_latest_undo(self) -> None:
        for changes in (*self._undoable[-2:], *self._undone[-2:]):
            changes.undoable = [changes] == self._undoable[-1:]
            changes.redoable = [changes] == self._undone[-1:]
            self.touched.add(changes)


def _submitted_plan(call: events.ToolStarted) -> str:
    try:
        return str(json.loads(call.arguments)["plan"]) if call.name == "submit_plan" else ""
    except (ValueError, KeyError, TypeError, RecursionError):
        return call.arguments


def _undo_report(undone: events.Undone) -> str:
    verb = "Brought back" if undone.redo else "Undid"
    lines = [f"{verb} the changes to {count(len(undone.restored), 'file')}."]
    if undone.kept:
        lines[0] += f" Left alone, since they changed later: {', '.join(undone.kept)}"
    lines += [f"An earlier version of {path} is at {copy}" for path, copy in undone.copies]
    if undone.declined:
        lines.append(f"Left alone, as you chose: {', '.join(undone.declined)}")
    return "\n".join(lines)
