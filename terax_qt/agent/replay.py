"""A stored chat as runs that can be stepped through, with their totals."""

from collections.abc import Iterator
from typing import NamedTuple

from terax_qt.agent import events
from terax_qt.agent.events import Event
from terax_qt.agent.history import for_request, to_messages
from terax_qt.agent.team.state import TeamState, dollars
from terax_qt.agent.transcript import decode_event
from terax_qt.services.models.types import Message
from terax_qt.services.store.chats import Chats
from terax_qt.services.store.database import Database


class Frame(NamedTuple):
    """One event of a run, with its time and the agent that caused it."""

    at: float  # seconds since the epoch
    actor: str  # empty for the chat itself, else a role or a sub-agent's name
    task: str  # a role's task, or the id of the call that started a sub-agent
    event: Event  # never a `RoleEvent` or a `SubagentEvent`


class Totals(NamedTuple):
    """The time, tokens, cost and calls of one run."""

    succeeded: bool | None  # None until the run has an end
    seconds: float  # without the time between a stop and its resumption
    requests: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    tool_calls: int  # checks included
    failed_calls: int
    retries: int  # of requests and of tasks
    timeouts: int

    def figures(self) -> dict[str, str]:
        """Return the totals as text for people, by name."""
        failed = f" ({self.failed_calls:,} failed)" if self.failed_calls else ""
        minutes, seconds = divmod(round(self.seconds), 60)
        return {
            "Success": {True: "yes", False: "no", None: "not ended"}[self.succeeded],
            "Time": f"{minutes} min {seconds} s" if minutes else f"{self.seconds:.1f} s",
            "Requests": f"{self.requests:,}",
            "Tokens": f"{self.input_tokens:,} in, {self.output_tokens:,} out",
            "Cost": "unknown" if self.cost is None else dollars(self.cost),
            "Tool calls": f"{self.tool_calls:,}{failed}",
            "Retries": f"{self.retries:,}",
            "Timeouts": f"{self.timeouts:,}",
        }


class SentRequest(NamedTuple):
    """What was sent to the model at one step."""

    model: str
    tools: tuple[str, ...]
    messages: list[Message]  # the system prompt first


class RecordedRun:
    """A message of the user's with all that it led to, resumptions included."""

    def __init__(self, chat: list[Frame], start: int, end: int) -> None:
        self._chat = chat
        self._start = start
        self.frames = chat[start:end]
        first = self.frames[0].event
        self.title = first.text if isinstance(first, events.UserMessage) else _goal(first)
        self.turn = first.turn if isinstance(first, events.UserMessage) else 0
        self.is_team = any(isinstance(frame.event, events.TeamStarted) for frame in self.frames)

    def request(self, index: int) -> SentRequest:
        """What went to the model at the frame `index`, which holds a `StepStarted`."""
        step = self.frames[index]
        assert isinstance(step.event, events.StepStarted)
        history: list[Event] = []
        for frame in self._chat[: self._start + index]:
            if (frame.actor, frame.task) == (step.actor, step.task):
                is_first = isinstance(frame.event, events.UserMessage) and frame.event.turn == 1
                history = [] if is_first else history
                history.append(frame.event)
        prompts = (event for event in reversed(history) if isinstance(event, events.Prompted))
        prompted = next(prompts, events.Prompted("", ()))
        messages = [Message("system", prompted.text), *for_request(to_messages(history))]
        return SentRequest(step.event.model, prompted.tools, messages)

    def team_at(self, index: int) -> TeamState:
        """The graph as it stood after the frame `index`."""
        roles = ("planner", "coder", "runner", "reviewer")
        return TeamState(
            events.RoleEvent(frame.task, frame.actor, frame.event)  # type: ignore[arg-type]
            if frame.actor in roles
            else frame.event
            for frame in self._chat[: self._start + index + 1]
            if frame.actor in ("", *roles)
        )

    @property
    def totals(self) -> Totals:
        found = [frame.event for frame in self.frames]
        usage = [event for event in found if isinstance(event, events.Usage)]
        costs = [event.cost for event in usage if event.cost is not None]
        calls = [event for event in found if isinstance(event, events.ToolFinished)]
        checks = [event.exit_code for event in found if isinstance(event, events.CheckFinished)]
        ends = [f.event for f in self.frames if _ends_turn(f)]
        team = self.team_at(len(self.frames) - 1) if self.is_team else TeamState()
        all_done = len(team.in_state("done")) == len(team.tasks)
        return Totals(
            (all_done and ends[-1] == events.TurnEnded("done")) if ends else None,
            sum(self._working_seconds()),
            sum(isinstance(event, events.StepStarted | events.Compacted) for event in found),
            sum(event.input_tokens for event in usage),
            sum(event.output_tokens for event in usage),
            sum(costs) if costs else None,
            len(calls) + len(checks),
            sum(call.status == "error" for call in calls) + sum(code != 0 for code in checks),
            sum(map(_is_retry, found)),
            sum(call.timed_out for call in calls) + checks.count(None),
        )

    def _working_seconds(self) -> Iterator[float]:
        working = True
        for earlier, frame in zip(self.frames, self.frames[1:], strict=False):
            working = working and not _ends_turn(earlier)
            if working:
                yield max(0, frame.at - earlier.at)
            working |= isinstance(frame.event, events.StepStarted | events.TeamStarted)


def load_runs(database: Database, chat_id: str) -> list[RecordedRun]:
    """Read a stored chat's runs, oldest first. Blocks."""
    frames = [_frame(at, decode_event(data)) for _, at, data in Chats(database).events(chat_id)]
    starts, in_turn, is_team = [], False, False
    for index, frame in enumerate(frames):
        if frame.actor:
            continue
        match frame.event:
            case events.UserMessage() if not in_turn:
                starts.append(index)
                in_turn, is_team = True, False
            case events.TeamStarted():
                # A team that is resumed after other messages is no part of the last of them.
                starts += [] if in_turn or is_team else [index]
                in_turn = is_team = True
            case events.StepStarted():
                in_turn = True
            case events.TurnEnded():
                in_turn = False
    return [
        RecordedRun(frames, *span) for span in zip(starts, [*starts[1:], len(frames)], strict=False)
    ]


def _frame(at: float, event: Event) -> Frame:
    match event:
        case events.RoleEvent(task, actor, inner) | events.SubagentEvent(task, actor, inner):
            return Frame(at, actor, task, inner)
    return Frame(at, "", "", event)


def _goal(event: Event) -> str:
    return event.goal if isinstance(event, events.TeamStarted) else ""


def _ends_turn(frame: Frame) -> bool:
    return not frame.actor and isinstance(frame.event, events.TurnEnded)


def _is_retry(event: Event) -> bool:
    if isinstance(event, events.TaskChanged):
        return event.state == "coding" and bool(event.note)
    return isinstance(event, events.Notice) and event.retry
