"""Gets a valid graph from the planner, and the user's permission to carry it out."""

import contextlib
from collections.abc import Sequence

from terax_qt.agent import events
from terax_qt.agent.approval import Request
from terax_qt.agent.context.prompt import Prompts
from terax_qt.agent.events import Task
from terax_qt.agent.needs import Command
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.team import graph, lessons
from terax_qt.agent.team.project import Project
from terax_qt.agent.team.roles import Member
from terax_qt.agent.team.tools import SubmitTasks
from terax_qt.agent.toolbox import parse_arguments
from terax_qt.agent.tools.base import Tool
from terax_qt.core.errors import TeraxError
from terax_qt.core.records import Attachment
from terax_qt.core.schema import team as options
from terax_qt.shell.safety import visible

_REPLAN = (
    "The work has run into the failure above. Tasks that are done stay, and their changes are in "
    "the files that you see; the changes of the others are gone. Submit only the tasks that are "
    "still to do, taking another way. They may need tasks that are done."
)


class NotApproved(TeraxError):
    """The user turned the plan down."""


def require_runnable(tasks: Sequence[Task], runtime: AgentRuntime) -> None:
    for command in dict.fromkeys(command for task in tasks for command in task.checks):
        decision = runtime.decide(Command(command, runtime.workspace.root), "auto")
        if decision.action == "refuse":
            raise TeraxError(f"The check {command!r} is refused: {'; '.join(decision.reasons)}")


class Planning:
    """One plan or replan. `runtime` holds the files as the planner should see them."""

    def __init__(self, project: Project, runtime: AgentRuntime) -> None:
        self._project = project
        self._done = [node.task for node in project.state.in_state("done")]
        self._tasks: list[Task] = []
        self._faults: list[str] = []
        self._submitting: set[str] = set()
        self._planner = Member(
            project, "planner", "", runtime, Prompts(runtime), self._take, self._watch
        )

    def run(self, failure: str = "") -> None:
        project, goal = self._project, self._project.state.goal
        attached = [*project.attachments, *lessons.related(project.runtime, f"{goal} {failure}")]
        if failure:
            attached += [self._progress(), Attachment("terminal", "the failure", failure)]
        brief = f"The goal:\n{goal}\n\n{_REPLAN if failure else ''}".strip()
        if shown := self._shown_before_restart():
            self._tasks, brief = shown, f"{brief}\n\nYour last plan:\n{graph.describe(shown)}\n\n"
        else:
            self._obtain(brief, attached)
            brief, attached = "", []
        while wish := self._seek_approval(bool(failure)):
            self._obtain(f"{brief}The user wants another plan: {wish}", attached)
            brief, attached = "", []
        for node in project.state.nodes.values():
            if node.state != "done":
                project.results.save(node.task.id, {})
        project.emit(
            events.TeamPlanned((*self._done, *self._tasks), "replan" if failure else "plan")
        )

    def _shown_before_restart(self) -> list[Task]:
        requests = (request for request, _ in self._project.runtime.given_answers)
        return [task for each in requests for task in each.tasks if task.id not in each.done]

    def _obtain(self, text: str, attached: Sequence[Attachment] = ()) -> None:
        self._tasks, self._faults = [], []
        while True:
            answer = self._planner.ask(text, attached)
            if not (self._tasks or self._out_of_tries):
                self._take_written(answer)
            if self._tasks:
                return
            if self._out_of_tries:
                tries = len(self._faults)
                raise TeraxError(
                    f"The planner gave no valid plan in {tries} tries, so no file was changed. "
                    f"The last error: {self._faults[-1]}"
                )
            text, attached = f"{self._faults[-1]}. Call submit_tasks with the plan.", ()

    @property
    def _out_of_tries(self) -> bool:
        return len(self._faults) >= self._project.settings[options.PLAN_TRIES]

    def _take(self, tool: Tool) -> str:
        assert isinstance(tool, SubmitTasks)
        self._tasks = self._checked(tool.as_tasks())
        return "The plan is valid."

    def _take_written(self, answer: str) -> None:
        """Take a plan from an answer's text, since some models do not make the call."""
        try:
            arguments = parse_arguments(answer[answer.index("{") : answer.rindex("}") + 1])
        except (ValueError, TeraxError):
            self._faults.append("The answer is not a plan")
            return
        try:
            self._take(SubmitTasks.parse(arguments))
        except TeraxError as error:
            self._faults.append(str(error))

    def _watch(self, event: events.Event) -> None:
        """Counts refused plans here, because those with broken arguments never reach `_take`."""
        match event:
            case events.ToolStarted(id, SubmitTasks.name):
                self._submitting.add(id)
            case events.ToolFinished(id, "error", output) if id in self._submitting:
                self._faults.append(output.removeprefix("Error: "))
                self._planner.context.finished |= self._out_of_tries

    def _checked(self, tasks: Sequence[Task]) -> list[Task]:
        done = {task.id: task for task in self._done}
        for task in tasks:
            if task.id in done and task.checks != done[task.id].checks:
                raise TeraxError(f"Task {task.id} is done; give new work a new id")
        new = [task for task in tasks if task.id not in done]
        if done and not new:
            raise TeraxError("The plan has no unfinished task")
        graph.validate([*self._done, *new])
        require_runnable(new, self._project.runtime)
        return new

    def _seek_approval(self, again: bool) -> str:
        """Ask the user about the plan.

        Return what they want changed, or nothing if they approve.
        """
        project, runtime = self._project, self._project.runtime
        if runtime.mode == "auto":
            return ""
        if not runtime.attended:
            project.emit(events.Notice(graph.describe([*self._done, *self._tasks])))
            raise TeraxError("Nobody is there to approve the plan. Use a terminal, or --mode auto")
        title = f"Carry out this {'new ' * again}plan with a team?"
        faults: tuple[str, ...] = ()
        whole, done = (*self._done, *self._tasks), tuple(task.id for task in self._done)
        while True:
            detail = visible(graph.describe(whole))
            request = Request("", "plan", title, detail, reasons=faults, tasks=whole, done=done)
            answer = runtime.ask(request, project.cancel)
            if not answer.approved:
                if answer.note.strip():
                    return answer.note
                raise NotApproved("The plan was not approved, so no file was changed.")
            edited = whole if answer.tasks is None else answer.tasks
            try:
                self._tasks = self._checked(edited)
                break
            except TeraxError as error:
                faults = (f"Your edit could not be used. {error}",)
            # So that one refused check does not cost the user the rest of their edit.
            with contextlib.suppress(TeraxError):
                graph.validate(edited)
                whole = edited
        if answer.mode or runtime.mode == "plan":
            runtime.change_mode(answer.mode or "ask")
        return ""

    def _progress(self) -> Attachment:
        state = self._project.state
        reports = [f"{id} is {node.state}. {node.note}" for id, node in state.nodes.items()]
        text = "\n".join([graph.describe(state.tasks), "", *reports])
        return Attachment("snippet", "the plan so far", text)
