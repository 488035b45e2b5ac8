"""What happens in a chat. The stored events are the chat: the model's history is made from them.

They are a stored format. A tag or a field is never renamed, and a new field needs a default.
"""

from collections.abc import Callable
from typing import Any, Literal

import msgspec

from terax_qt.core.records import Attachment
from terax_qt.services.models.types import Image, ToolCall

Mode = Literal["plan", "ask", "edits", "auto"]
Status = Literal["ok", "error", "denied", "stopped"]
Reason = Literal["done", "stopped", "step_limit", "repeating", "error"]
Role = Literal["planner", "coder", "runner", "reviewer"]
TaskState = Literal["pending", "coding", "checking", "reviewing", "done", "failed", "dropped"]


class Todo(msgspec.Struct, frozen=True):
    """One item of the to-do list."""

    content: str
    status: Literal["pending", "in_progress", "completed"] = "pending"


class Task(msgspec.Struct, frozen=True):
    """One node of a team's graph. `checks` are commands; `needs` are the ids of earlier tasks."""

    id: str
    title: str
    checks: tuple[str, ...]
    details: str = ""
    needs: tuple[str, ...] = ()


class _Event(msgspec.Struct, frozen=True, tag=True):
    pass


class UserMessage(_Event, frozen=True, tag="user_message"):
    """The user sent a message.

    `context` is what the app added by itself: the terminal's last command.
    """

    turn: int
    text: str
    attachments: tuple[Attachment, ...] = ()
    context: tuple[Attachment, ...] = ()


class Prompted(_Event, frozen=True, tag="prompted"):
    """The system prompt and the tools of the requests from here on."""

    text: str
    tools: tuple[str, ...]
    sections: dict[str, str] = {}  # a digest of each part of `text`, by name


class Informed(_Event, frozen=True, tag="informed"):
    """A part of the system prompt is out of date. The model gets the new one as a message."""

    section: str
    text: str


class Pruned(_Event, frozen=True, tag="pruned"):
    """From here on the model goes without these calls' results."""

    calls: tuple[str, ...]


class Dropped(_Event, frozen=True, tag="dropped"):
    """From here on the model goes without these parts of the history, which a provider rejected."""

    pictures: bool = False
    thinking: bool = False


class OutsideSession(_Event, frozen=True, tag="outside_session"):
    """An outside agent's own session, which knows the chat's first `told` messages."""

    model: str
    id: str  # empty: there is none to go back to
    told: int = 0


class StepStarted(_Event, frozen=True, tag="step_started"):
    """A request goes out to the model."""

    step: int
    model: str


class TextDelta(_Event, frozen=True, tag="text_delta"):
    """More of the answer has arrived."""

    text: str


class ReasoningDelta(_Event, frozen=True, tag="reasoning_delta"):
    """More of the model's reasoning has arrived."""

    text: str


class AssistantMessage(_Event, frozen=True, tag="assistant_message"):
    """The model's whole answer.

    Replaces the deltas before it. `replay` holds what a provider wants to be sent back.
    """

    text: str
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    replay: dict[str, Any] = {}


class Usage(_Event, frozen=True, tag="usage"):
    """The tokens and cost of one request.

    `input_tokens` includes the cached ones; `cost` is in US dollars.
    """

    input_tokens: int
    output_tokens: int
    cached_tokens: int
    cost: float | None
    context_window: int


class ToolStarted(_Event, frozen=True, tag="tool_started"):
    """A tool call has begun."""

    call_id: str
    name: str
    summary: str
    arguments: str


class ToolOutput(_Event, frozen=True, tag="tool_output"):
    """A running command's latest output. The one event that is never stored."""

    call_id: str
    text: str


class ToolFinished(_Event, frozen=True, tag="tool_finished"):
    """A tool call has ended, with its result."""

    call_id: str
    status: Status
    output: str
    images: tuple[Image, ...] = ()
    timed_out: bool = False
    exit_code: int | None = None  # of a command that ran to its end


class FilesChanged(_Event, frozen=True, tag="files_changed"):
    """Files were changed.

    `checkpoint` holds the changes, and `calls` are the edits that made them.
    """

    paths: tuple[str, ...]
    checkpoint: str = ""
    calls: tuple[str, ...] = ()


class TodosChanged(_Event, frozen=True, tag="todos_changed"):
    """The agent has replaced its to-do list."""

    todos: tuple[Todo, ...]


class ModeChanged(_Event, frozen=True, tag="mode_changed"):
    """The chat's permission mode has changed."""

    mode: Mode


class PlanApproved(_Event, frozen=True, tag="plan_approved"):
    """The user accepted the plan in the answer before this event."""

    note: str = ""


class Nudged(_Event, frozen=True, tag="nudged"):
    """A message from the app to the model, such as that its answer was cut off or empty."""

    text: str


class Compacted(_Event, frozen=True, tag="compacted"):
    """The history was summarised.

    From here on the model gets `summary` in place of all but the last `kept` messages.
    """

    summary: str
    kept: int = 0


class Undone(_Event, frozen=True, tag="undone"):
    """A checkpoint was undone. With `redo`, an earlier undo was taken back."""

    restored: tuple[str, ...]
    kept: tuple[str, ...] = ()  # left alone, because they have changed since
    copies: tuple[tuple[str, str], ...] = ()  # for those: where an earlier version of each lies
    declined: tuple[str, ...] = ()  # left alone, because the change may be the user's
    redo: bool = False


class Notice(_Event, frozen=True, tag="notice"):
    """A message for the user alone. With `retry`, a request is about to be made again."""

    text: str
    retry: bool = False


class SubagentEvent(_Event, frozen=True, tag="subagent_event"):
    """Wraps an event of a sub-agent."""

    call_id: str
    agent: str
    event: "Event"


class TeamStarted(_Event, frozen=True, tag="team_started"):
    """A team's run has started, or resumed with the same `run`."""

    run: str
    goal: str


class TeamPlanned(_Event, frozen=True, tag="team_planned"):
    """The whole graph, with the tasks that are done. A task that it leaves out is dropped."""

    tasks: tuple[Task, ...]
    cause: Literal["plan", "replan", "subtask"] = "plan"


class TaskChanged(_Event, frozen=True, tag="task_changed"):
    """A task's state has changed.

    `note` is why it failed or was sent back or, once it is done, the coder's report.
    """

    task: str
    state: TaskState
    attempt: int = 0
    note: str = ""


class CheckFinished(_Event, frozen=True, tag="check_finished"):
    """A check has ended.

    `task` is empty for a check of all tasks together. `exit_code` is None after a timeout.
    """

    task: str
    command: str
    exit_code: int | None
    output: str


class RoleEvent(_Event, frozen=True, tag="role_event"):
    """Wraps an event of one role's conversation. `task` is empty for the planner."""

    task: str
    role: Role
    event: "Event"


class TeamPaused(_Event, frozen=True, tag="team_paused"):
    """A team's run was paused or resumed."""

    paused: bool


class TeamEnded(_Event, frozen=True, tag="team_ended"):
    """A run is over and cannot resume. `verified`: every check passed in the workspace itself."""

    verified: bool


class LessonOffered(_Event, frozen=True, tag="lesson_offered"):
    """A verified run offers a lesson, which is stored only if the user keeps it."""

    problem: str
    environment: str
    fix: str
    checks: str


class LessonKept(_Event, frozen=True, tag="lesson_kept"):
    """The user chose to store the offered lesson."""


class Waiting(_Event, frozen=True, tag="waiting"):
    """Stored, and never announced, for as long as a question waits for the user."""

    mode: Mode
    question: str = ""  # as JSON


class TurnEnded(_Event, frozen=True, tag="turn_ended"):
    """A turn is over, and why."""

    reason: Reason
    message: str = ""


Event = (
    UserMessage
    | Prompted
    | Informed
    | Pruned
    | Dropped
    | OutsideSession
    | StepStarted
    | TextDelta
    | ReasoningDelta
    | AssistantMessage
    | Usage
    | ToolStarted
    | ToolOutput
    | ToolFinished
    | FilesChanged
    | TodosChanged
    | ModeChanged
    | PlanApproved
    | Nudged
    | Compacted
    | Undone
    | Notice
    | SubagentEvent
    | TeamStarted
    | TeamPlanned
    | TaskChanged
    | CheckFinished
    | RoleEvent
    | TeamPaused
    | TeamEnded
    | LessonOffered
    | LessonKept
    | Waiting
    | TurnEnded
)
Emit = Callable[[Event], object]
