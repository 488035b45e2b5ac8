"""How the agent asks for permission. The window, the CLI and MCP each answer in their way."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from terax_qt.agent.events import Mode, Task
from terax_qt.core.cancel import Cancel

Kind = Literal["command", "path", "url", "input", "plan", "tool", "lesson", "question"]


class Request(NamedTuple):
    """A question for the user about one tool call."""

    call_id: str
    kind: Kind
    title: str
    detail: str  # the whole command, path or plan, with control characters made visible
    folder: str = ""
    verdict: str = ""
    reasons: tuple[str, ...] = ()
    word: str = ""  # when set, the user must type it
    always: tuple[str, ...] = ()  # what "always allow" would store; empty when it is not offered
    sandboxed: bool = False
    tasks: tuple[Task, ...] = ()  # for a team's plan: the graph that `detail` describes
    done: tuple[str, ...] = ()  # the ids of those tasks that are done, and cannot be edited
    environment: str = ""  # for a command: whose variables it gets, in a few words
    choices: tuple[str, ...] = ()  # for a question, whose answer comes as the note

    def is_granted_by(self, answer: "Answer") -> bool:
        return answer.approved and answer.typed.strip().lower() == self.word.lower()

    def repeats(self, earlier: "Request") -> bool:
        """Whether it asks exactly the same, for another call."""
        return self._replace(call_id=earlier.call_id, word=self.word and earlier.word) == earlier


class Answer(NamedTuple):
    """The user's reply to a `Request`."""

    approved: bool
    always: bool = False
    typed: str = ""
    note: str = ""  # the user's words to the model
    mode: Mode | None = None  # for a plan: the mode to carry it out in
    tasks: tuple[Task, ...] | None = None  # for a team's plan: as the user edited it


class ProposedChange(NamedTuple):
    """One file's text before and after an edit that awaits review."""

    path: str
    old: str | None  # None for a new file
    new: str
    warning: str = ""


Question = Request | list[ProposedChange]


class Review(NamedTuple):
    """What the user accepted of the proposed changes."""

    texts: Mapping[str, str]  # by path, with the accepted hunks applied; left out means rejected
    always: bool = False  # stop asking about edits in this chat
    note: str = ""
    edited: frozenset[str] = frozenset()  # the paths whose proposed text the user changed by hand


class Approver(Protocol):
    """Asks the user for approvals and reviews.

    Called on agent threads, one question at a time. Raises `Cancelled` when `cancel` fires.
    """

    def approve(self, request: Request, cancel: Cancel) -> Answer: ...
    def review(self, changes: list[ProposedChange], cancel: Cancel) -> Review: ...


class Unattended:
    """Denies everything, for a run with nobody to ask."""

    NOTE = "It needs approval, but nobody is there to ask."

    def approve(self, request: Request, cancel: Cancel) -> Answer:
        return Answer(False, note=self.NOTE)

    def review(self, changes: Sequence[ProposedChange], cancel: Cancel) -> Review:
        return Review({}, note=self.NOTE)
