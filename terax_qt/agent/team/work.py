"""One task from start to end: code, check, review, and again while attempts are left."""

import itertools
from functools import partial

import msgspec

from terax_qt.agent import events
from terax_qt.agent.context.prompt import Prompts
from terax_qt.agent.events import Role, Task, TaskState
from terax_qt.agent.team import graph, lessons, review
from terax_qt.agent.team.checks import run_checks
from terax_qt.agent.team.copies import Copy
from terax_qt.agent.team.planning import require_runnable
from terax_qt.agent.team.project import Project
from terax_qt.agent.team.results import Changes, rebase
from terax_qt.agent.team.roles import Member
from terax_qt.agent.team.tools import AddSubtask, SubmitReview
from terax_qt.agent.tools.base import Tool
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.records import Attachment
from terax_qt.core.schema import team as options
from terax_qt.shell.execution.output import head_and_tail, without_times

_NOTE_CHARACTERS = 8000
_VERDICT_TRIES = 2


class Work:
    """Carries out one task of a team's plan."""

    def __init__(self, project: Project, task: Task) -> None:
        self._project = project
        self._task = task
        self._attempt = 1
        self._verdict: SubmitReview | None = None

    def run(self) -> None:
        """Ends with the task done or failed, unless the whole run is stopped."""
        project, id = self._project, self._task.id
        earlier: list[Attachment] = []
        self._set("coding")
        while True:
            combined = project.results.combined
            with project.snapshot.copy(combined, project.cancel) as copy:
                draft, _ = rebase(project.results.draft(id), combined)
                copy.apply(draft)
                if draft:
                    shown = review.describe_changes(draft, _NOTE_CHARACTERS)
                    earlier.append(Attachment("snippet", "your edits so far, already made", shown))
                changes, report = self._try(copy, earlier)
            if changes is None:
                self._set("failed", report)
                return
            overlapping = project.results.accept(id, changes, partial(self._set, "done", report))
            if not overlapping:
                return
            # This costs no attempt: it can happen only once for each other task.
            label = f"not made, because another task changed the same lines of {overlapping[0]}"
            lost = {name: changes[name] for name in overlapping}
            earlier = [
                Attachment("snippet", label, review.describe_changes(lost, _NOTE_CHARACTERS))
            ]
            self._set("coding", f"Another task changed the same lines of {', '.join(overlapping)}.")

    def _try(self, copy: Copy, earlier: list[Attachment]) -> tuple[Changes | None, str]:
        """The changes and the coder's report, or None and why the task failed."""
        project, prompts = self._project, Prompts(copy.runtime)
        coder = self._member("coder", copy, prompts)
        text, attached = self._brief(), [*self._handed_over(), *earlier]
        last_fault = ""
        while True:
            report, changes = self._code(coder, copy, text, attached)
            self._set("checking")
            if fault := run_checks(project, copy.runtime, [self._task], self._task.id):
                copy.undo_all_but(changes, project.cancel)
                text, attached = "A check failed. Fix it.", [Attachment("terminal", "check", fault)]
            elif fault := self._review(copy, prompts, changes, report):
                copy.undo_all_but(changes, project.cancel)
                text, attached = "The reviewer sent it back.", [Attachment("snippet", "why", fault)]
            else:
                return changes, report
            if without_times(fault) == without_times(last_fault):
                return None, f"It failed twice in the same way.\n{fault}"
            if self._attempt >= project.settings[options.ATTEMPTS]:
                return None, f"It failed in all {self._attempt} attempts.\n{fault}"
            if attached[0].kind == "terminal":
                diagnosis = self._member("runner", copy, prompts).ask(self._brief(), attached)
                attached.append(Attachment("snippet", "the runner's diagnosis", diagnosis))
            last_fault, self._attempt = fault, self._attempt + 1
            self._set("coding", fault)

    def _code(
        self, coder: Member, copy: Copy, text: str, attached: list[Attachment]
    ) -> tuple[str, Changes]:
        project = self._project
        try:
            report = coder.ask(text, attached)
        finally:
            # Also when the run is stopped, so that it can go on from here.
            changes = copy.changes(Cancel())
            project.results.save(self._task.id, changes)
        return report, changes

    def _review(self, copy: Copy, prompts: Prompts, changes: Changes, report: str) -> str:
        """The findings for which it is sent back; empty when it is not."""
        if not changes:
            return ""
        self._set("reviewing")
        reviewer, self._verdict = self._member("reviewer", copy, prompts), None
        attached = [
            Attachment("snippet", "the coder's report", report),
            Attachment("snippet", "the diff", review.describe_changes(changes, reviewer.room)),
        ]
        if names := review.newly_used(changes):
            found = review.look_up(names, copy.runtime.workspace, self._project.cancel)
            attached.append(Attachment("snippet", "newly used symbols", found))
        text = self._brief()
        for _ in range(_VERDICT_TRIES):
            reviewer.ask(text, attached)
            if verdict := self._verdict:
                return "" if verdict.approve else verdict.findings
            text, attached = "Call submit_review with your verdict.", []
        notice = f"The reviewer gave no verdict on {self._task.id}, so its checks alone decide."
        self._project.emit(events.Notice(notice))
        return ""

    def _member(self, role: Role, copy: Copy, prompts: Prompts) -> Member:
        def watch(event: events.Event) -> None:
            if isinstance(event, events.FilesChanged):
                copy.note_written(event.paths)

        task, runtime = self._task.id, copy.runtime
        return Member(self._project, role, task, runtime, prompts, self._take, watch)

    def _take(self, tool: Tool) -> str:
        if isinstance(tool, AddSubtask):
            return self._add_subtask(tool)
        assert isinstance(tool, SubmitReview)
        if not (tool.approve or tool.findings.strip()):
            raise TeraxError("Say in `findings` what the coder must change")
        self._verdict = tool
        return "Noted."

    def _add_subtask(self, wanted: AddSubtask) -> str:
        """Add a subtask. Whatever needs this task then waits for the subtask too."""
        project, parent = self._project, self._task.id
        details = f"{wanted.details}\n\nFrom task {parent}: {wanted.result}".strip()
        require_runnable([Task("", "", wanted.checks)], project.runtime)
        with project.lock:
            tasks = project.state.tasks
            if any(task.title == wanted.title for task in tasks):
                raise TeraxError("There is a task with that title already")
            ids = (f"{parent[:58]}.{number}" for number in itertools.count(1))
            id = next(id for id in ids if id not in project.state.nodes)
            for index, task in enumerate(tasks):
                if parent in task.needs:
                    tasks[index] = msgspec.structs.replace(task, needs=(*task.needs, id))
            tasks.append(Task(id, wanted.title, wanted.checks, details, (parent,)))
            graph.validate(tasks)
            project.emit(events.TeamPlanned(tuple(tasks), "subtask"))
        return f"Added as task {id}. Go on with your own."

    def _brief(self) -> str:
        task, checks = self._task, "\n".join(f"$ {command}" for command in self._task.checks)
        sections = [f"The team's goal:\n{self._project.state.goal}"]
        sections += [f"Task {task.id}: {task.title}\n{task.details}", f"Its checks:\n{checks}"]
        return "\n\n".join(map(str.strip, sections))

    def _handed_over(self) -> list[Attachment]:
        project, task = self._project, self._task
        reports = [
            Attachment("snippet", f"the report of task {id}", project.state.nodes[id].note)
            for id in task.needs
        ]
        learnt = lessons.related(project.runtime, f"{task.title} {task.details}")
        return [*project.attachments, *reports, *learnt]

    def _set(self, state: TaskState, note: str = "") -> None:
        note = head_and_tail(note, _NOTE_CHARACTERS)
        self._project.emit(events.TaskChanged(self._task.id, state, self._attempt, note))
