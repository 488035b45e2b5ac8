"""Where a run stands, worked out from its events. The scheduler and the views both read this."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from terax_qt.agent import events
from terax_qt.agent.events import Event, Task, TaskState

AT_WORK: tuple[TaskState, ...] = ("coding", "checking", "reviewing")
LOG_LINES = 200


def dollars(cost: float) -> str:
    return f"${cost:.{2 if cost >= 0.1 else 3}f}"


@dataclass
class Spending:
    """The steps, tokens and cost that one agent has used."""

    model: str = ""  # the latest
    steps: int = 0
    tokens: int = 0
    cost: float | None = None  # None while no price is known

    def add(self, event: Event) -> None:
        if isinstance(event, events.StepStarted):
            self.model, self.steps = event.model, self.steps + 1
        elif isinstance(event, events.Usage):
            self.tokens += event.input_tokens + event.output_tokens
            if event.cost is not None:
                self.cost = (self.cost or 0) + event.cost

    def __str__(self) -> str:
        return f"{self.tokens:,} tokens" + ("" if self.cost is None else f" · {dollars(self.cost)}")


@dataclass
class Node:
    """The state of one task in the graph."""

    task: Task
    spent: Spending
    state: TaskState = "pending"
    attempt: int = 0
    note: str = ""
    log: deque[str] = field(default_factory=lambda: deque(maxlen=LOG_LINES))


class TeamState:
    """The state of a chat's latest run.

    Give it every event of a chat; it describes the latest run. For one thread at a time.
    """

    def __init__(self, history: Iterable[Event] = ()) -> None:
        self._reset("", "")
        for event in history:
            self.add(event)

    def _reset(self, run: str, goal: str) -> None:
        self.run, self.goal = run, goal
        self.nodes: dict[str, Node] = {}  # with the dropped ones
        self.planner = Spending()
        self.total = Spending()
        self.log: deque[str] = deque(maxlen=LOG_LINES)  # of what belongs to no task
        self.approved: set[str] = set()  # the checks in plans; a subtask's are not
        self.first_failure = ""
        self.running = self.paused = self.ended = self.verified = False

    @property
    def tasks(self) -> list[Task]:
        return [node.task for node in self.nodes.values() if node.state != "dropped"]

    @property
    def resumable(self) -> bool:
        return bool(self.run) and not (self.running or self.ended)

    def in_state(self, state: TaskState) -> list[Node]:
        return [node for node in self.nodes.values() if node.state == state]

    def add(self, event: Event) -> None:
        if isinstance(event, events.RoleEvent | events.CheckFinished) and (line := _logged(event)):
            (self.nodes[event.task].log if event.task in self.nodes else self.log).append(line)
        match event:
            case events.TeamStarted(run, goal):
                if run != self.run:
                    self._reset(run, goal)
                self.running = True
            case events.TeamPlanned():
                self._plan(event)
            case events.TaskChanged(id, state, attempt, note) if node := self.nodes.get(id):
                node.state, node.attempt, node.note = state, attempt, note
            case events.CheckFinished(_, command, exit_code, output) if exit_code != 0:
                self.first_failure = self.first_failure or f"$ {command}\n{output}"
            case events.RoleEvent(id, _, inner):
                self.total.add(inner)
                (self.nodes[id].spent if id in self.nodes else self.planner).add(inner)
            case events.TeamPaused(paused):
                self.paused = paused
            case events.TeamEnded(verified):
                self.ended, self.verified = True, verified
            case events.TurnEnded():
                self.running = self.paused = False
                for node in self.nodes.values():
                    node.state = "pending" if node.state in AT_WORK else node.state

    def _plan(self, planned: events.TeamPlanned) -> None:
        ids = {task.id for task in planned.tasks}
        for node in self.nodes.values():
            node.state = node.state if node.task.id in ids else "dropped"
        for task in planned.tasks:
            node = self.nodes.setdefault(task.id, Node(task, Spending()))
            node.task = task
            if planned.cause != "subtask" and node.state != "done":
                self.approved.update(task.checks)
                node.state, node.attempt, node.note = "pending", 0, ""


def _logged(event: Event) -> str:
    match event:
        case events.CheckFinished(_, command, exit_code):
            result = "timed out" if exit_code is None else f"exit code {exit_code}"
            return f"runner: $ {command} ({result})"
        case events.RoleEvent(_, role, events.ToolStarted(_, name, summary)):
            return f"{role}: {name} {summary}"
        case events.RoleEvent(_, role, events.Notice(text)):
            return f"{role}: {text}"
    return ""
