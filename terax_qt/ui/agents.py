"""How a feature describes its agents to the overview of them all."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from terax_qt.hosts.base import Host

# In the order in which they need the user.
AgentState = Literal["waiting", "failed", "stopped", "finished", "working", "idle"]


class OpenQuestion(Protocol):
    """A question of an agent's that can be answered from anywhere."""

    def whole_text(self) -> str: ...
    def answers(self) -> tuple[str, str, str]:
        """The labels of yes, of no, and of the text field."""

    def answer(self, yes: bool, typed: str) -> None: ...


class AgentReport(NamedTuple):
    """One agent, as it is now."""

    owner: object  # the same for as long as the agent exists
    task: str
    host: Host
    folder: str
    state: AgentState
    step: str
    reveal: Callable[[], object]
    send: Callable[[str], object]  # its next message
    check: str = ""  # the last command, and how it ended
    cost: float | None = None
    question: OpenQuestion | None = None
