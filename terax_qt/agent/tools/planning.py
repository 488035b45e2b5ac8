"""Tools that organise the work: the to-do list, the plan, questions, skills and sub-agents."""

from typing import Annotated

from msgspec import Meta

from terax_qt.agent.approval import Request
from terax_qt.agent.context.skills import read_skill
from terax_qt.agent.events import Todo, TodosChanged
from terax_qt.agent.runtime import AgentRuntime, Denied
from terax_qt.agent.tools.base import Call, Context, Result, Tool
from terax_qt.core.errors import TeraxError
from terax_qt.shell.safety import visible

Text = Annotated[str, Meta(min_length=1)]


class _Organiser(Tool):
    def need(self, runtime: AgentRuntime) -> None:
        return None


class TodoWrite(_Organiser):
    """Replace the to-do list that the user sees. Keep one for work of three or more steps, and
    update it as you go."""

    name = "todo_write"
    todos: Annotated[list[Todo], Meta(max_length=200)]

    def summary(self) -> str:
        done = sum(todo.status == "completed" for todo in self.todos)
        return f"{done} of {len(self.todos)} done"

    def run(self, call: Call, need: None) -> str:
        call.context.emit(TodosChanged(tuple(self.todos)))
        return f"The list is updated: {self.summary()}."


class SubmitPlan(_Organiser):
    """In plan mode: give the user your finished plan, in Markdown. If they approve it, you carry
    it out."""

    name = "submit_plan"
    plan: Text

    @classmethod
    def available(cls, context: Context) -> bool:
        return context.delegate is not None

    def run(self, call: Call, need: None) -> str:
        if call.context.runtime.mode != "plan":
            raise TeraxError("This is only for plan mode. Go on with the work")
        approved, note = call.context.runtime.submit_plan(self.plan, call.id, call.cancel)
        if not approved:
            raise Denied(f"Denied: the plan was not approved, and plan mode goes on. {note}")
        return f"The user approved the plan. Carry it out now. {note}"


class AskUser(_Organiser):
    """Ask the user to choose, when you cannot go on without knowing. They may also write their own
    answer."""

    name = "ask_user"
    question: Annotated[str, Meta(min_length=1, max_length=4000)]
    choices: Annotated[list[Annotated[str, Meta(min_length=1, max_length=300)]], Meta(max_length=8)]

    @classmethod
    def available(cls, context: Context) -> bool:
        return context.delegate is not None

    def run(self, call: Call, need: None) -> str:
        title, choices = "The agent asks", tuple(map(visible, self.choices))
        request = Request(call.id, "question", title, self.question, choices=choices)
        answer = call.context.runtime.ask(request, call.cancel)
        if answer.approved:
            return f"The user answered: {answer.note}"
        return f"The user did not answer, so decide for yourself. {answer.note}"


class LoadSkill(_Organiser):
    """Get the instructions of a skill that your instructions list, or another `file` of it."""

    name = "load_skill"
    parallel = True
    skill: Text
    file: str = ""

    def run(self, call: Call, need: None) -> str:
        return read_skill(call.context.runtime.workspace, self.skill, self.file)


class RunSubagent(_Organiser):
    """Hand a self-contained task to one of the agents named in your instructions, and get its
    report. It sees nothing of this chat, so say all that it needs. Several can run at once."""

    name = "run_subagent"
    parallel = True
    task: Text
    agent: str = "explorer"

    @classmethod
    def available(cls, context: Context) -> bool:
        return context.delegate is not None

    def summary(self) -> str:
        return f"{self.agent}: {self.task}"

    def run(self, call: Call, need: None) -> Result:
        assert call.context.delegate
        return call.context.delegate(self.agent, self.task, call)
