"""The tools that only a team's roles have."""

from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, Struct

from terax_qt.agent.context.repo_map import find_definitions
from terax_qt.agent.events import Task
from terax_qt.agent.needs import Read
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Tool

Text = Annotated[str, Meta(min_length=1)]


class _HandIn(Tool):
    """A tool that hands a role's result to the scheduler, which may refuse it."""

    ends_turn: ClassVar[bool] = True

    def need(self, runtime: AgentRuntime) -> None:
        return None

    def run(self, call: Call, need: None) -> str:
        assert call.context.hand_in
        receipt = call.context.hand_in(self)
        call.context.finished |= self.ends_turn
        return receipt


class PlannedTask(Struct, forbid_unknown_fields=True):
    """One task as the planner submits it.

    Strict, because a misspelt `needs` would silently take a task out of its order.
    """

    id: str
    title: str
    checks: tuple[str, ...]
    details: str = ""
    needs: tuple[str, ...] = ()


class SubmitTasks(_HandIn):
    """Hand in the plan. Each task has a one-word `id`, a `title`, `details` for its coder, `checks`
    (shell commands), and in `needs` the ids of the tasks that must be done first."""

    name = "submit_tasks"
    tasks: list[PlannedTask]

    @classmethod
    def parse(cls, arguments: dict[str, Any]) -> Self:
        if isinstance(tasks := arguments.get("tasks"), list):
            arguments = {**arguments, "tasks": [_with_ids_as_text(task) for task in tasks]}
        return super().parse(arguments)

    def summary(self) -> str:
        return ", ".join(task.id for task in self.tasks)

    def as_tasks(self) -> list[Task]:
        return [Task(t.id, t.title, t.checks, t.details, t.needs) for t in self.tasks]


def _with_ids_as_text(task: Any) -> Any:
    """Models like to number their tasks."""
    if not isinstance(task, dict):
        return task
    task = {key: str(v) if key == "id" and isinstance(v, int) else v for key, v in task.items()}
    if isinstance(task.get("needs"), list):
        task["needs"] = [str(id) if isinstance(id, int) else id for id in task["needs"]]
    return task


class AddSubtask(_HandIn):
    """Add a task that starts when this one is done, for work that lies outside it. `result` is what
    you hand to its coder: what you found or made that it needs. `checks` are shell commands that
    pass once it is done."""

    name = "add_subtask"
    ends_turn = False
    title: Text
    checks: tuple[str, ...]
    details: str = ""
    result: str = ""


class SubmitReview(_HandIn):
    """Give your verdict. With `approve` false the work goes back to the coder, with `findings`."""

    name = "submit_review"
    approve: bool
    findings: str = ""

    def summary(self) -> str:
        return "approved" if self.approve else f"sent back: {self.findings}"


class FindSymbol(Tool):
    """Where a function, class or method is defined, with its signature."""

    name = "find_symbol"
    parallel = True
    symbol: Text

    def need(self, runtime: AgentRuntime) -> Read:
        return Read(runtime.workspace.locate("."))

    def run(self, call: Call, need: Read) -> str:
        name = self.symbol.rpartition(".")[2].strip("() ")
        found = find_definitions(call.context.runtime.workspace, [name], call.cancel)[name]
        return "\n".join(found) or "The repository map has no such definition; try fs_grep."
