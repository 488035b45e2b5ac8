"""A run from the goal to the review: plan, schedule, replan, check together, deliver."""

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from terax_qt.agent import events
from terax_qt.agent.approval import Question
from terax_qt.agent.events import Task, TurnEnded
from terax_qt.agent.export import fenced
from terax_qt.agent.kept_question import ask_for_team
from terax_qt.agent.team import lessons
from terax_qt.agent.team.checks import run_checks
from terax_qt.agent.team.delivery import Delivered, deliver
from terax_qt.agent.team.inventory import take_inventory
from terax_qt.agent.team.planning import NotApproved, Planning
from terax_qt.agent.team.project import Project
from terax_qt.agent.team.work import Work
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError
from terax_qt.core.schema import team as options


class TeamRun:
    """Carries out one goal with a team of agents."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._state = project.state

    def pause(self, paused: bool) -> None:
        project = self._project
        with project.lock:
            if paused != project.allowance.paused and not project.cancel.cancelled:
                project.allowance.paused = paused
                project.emit(events.TeamPaused(paused))

    def run(
        self, cancel: Cancel, only_deliver: bool = False, left_open: Question | None = None
    ) -> TurnEnded:
        project = self._project
        try:
            with cancel.interrupting(project.cancel.cancel):
                if left_open:
                    ask_for_team(left_open, project.runtime, cancel)
                if not only_deliver:
                    self._carry_out()
                while (delivered := self._deliver()).rejected and delivered.wish:
                    self._carry_out(f"The user rejected changes, and says: {delivered.wish}")
                return self._conclude(delivered)
        except NotApproved as refusal:
            return TurnEnded("stopped", str(refusal))
        except Cancelled:
            if project.allowance.exhausted and not cancel.cancelled:
                return TurnEnded("step_limit", project.allowance.exhausted)
            raise
        finally:
            project.cancel.cancel()
            project.allowance.close()
            project.snapshot.discard()

    def _carry_out(self, objection: str = "") -> None:
        project = self._project
        if not self._state.tasks:
            take_inventory(project.runtime.workspace, project.cancel)  # to refuse a huge one now
            Planning(project, project.runtime).run()
        project.snapshot.take(project.cancel)
        if objection:
            self._replan(objection)
        replans = project.settings[options.REPLANS]
        while failure := self._schedule() or self._check_together():
            if not replans:
                done = f"{len(self._state.in_state('done'))} of {len(self._state.tasks)}"
                raise TeraxError(
                    f"The team gave up with {done} tasks done, and no file was changed. {failure}"
                )
            replans -= 1
            self._replan(failure)

    def _replan(self, failure: str) -> None:
        project = self._project
        with project.snapshot.copy(project.results.combined, project.cancel) as copy:
            Planning(project, copy.runtime).run(failure)

    def _schedule(self) -> str:
        """Works until no task can start. Returns the failures, described."""
        project = self._project
        running: dict[Future[None], str] = {}
        at_once = project.settings[options.CODERS]
        with ThreadPoolExecutor(at_once, thread_name_prefix="team-task") as pool:
            try:
                while True:
                    project.allowance.wait_while_paused()
                    ready = [task for task in self._ready() if task.id not in running.values()]
                    for task in ready[: at_once - len(running)]:
                        running[pool.submit(Work(project, task).run)] = task.id
                    if not running:
                        break
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        del running[future]
                        future.result()
            except BaseException:
                project.cancel.cancel()
                raise
        failed = self._state.in_state("failed")
        return "\n\n".join(f"Task {node.task.id} failed. {node.note}" for node in failed)

    def _ready(self) -> list[Task]:
        with self._project.lock:
            done = {task.id for task in self._done()}
            pending = self._state.in_state("pending")
            return [node.task for node in pending if done.issuperset(node.task.needs)]

    def _done(self) -> list[Task]:
        return [node.task for node in self._state.in_state("done")]

    def _check_together(self) -> str:
        """Tasks that pass apart can break one another."""
        project = self._project
        if len(self._state.tasks) == 1:
            return ""
        with project.snapshot.copy(project.results.combined, project.cancel) as copy:
            failure = run_checks(project, copy.runtime, self._state.tasks)
        return failure and f"All tasks are done, but together they fail a check.\n{failure}"

    def _deliver(self) -> Delivered:
        project, runtime = self._project, self._project.runtime
        project.allowance.wait_while_paused()
        if not self._done():
            raise TeraxError("The team has not finished any task yet")
        runtime.checkpoints.begin(self._state.run)
        return deliver(runtime, project.results.combined, project.emit, project.cancel)

    def _conclude(self, delivered: Delivered) -> TurnEnded:
        project, runtime = self._project, self._project.runtime
        project.allowance.close()
        files = sorted(project.results.combined)
        if delivered.rejected and not delivered.written:
            return TurnEnded("stopped", "The team's changes were rejected, so no file was changed.")
        failure = run_checks(project, runtime, self._done())
        project.emit(events.AssistantMessage(self._summary(delivered, failure)))
        project.emit(events.TeamEnded(verified=not failure))
        project.results.clear()
        if failure:
            return TurnEnded(
                "error", "The changes are written, but a check fails in the workspace."
            )
        is_whole = not delivered.rejected and self._done() == self._state.tasks
        if files and is_whole and project.settings[options.LESSONS]:
            project.emit(lessons.offer_for(self._state, files, runtime))
        return TurnEnded("done")

    def _summary(self, delivered: Delivered, failure: str) -> str:
        show = self._project.runtime.workspace.show
        tasks = [
            f"- **{node.task.title}**: {' '.join(node.note.split()) or 'done'}"
            for node in self._state.in_state("done")
        ]
        lists = {
            "Not done": [task.title for task in self._state.tasks if task not in self._done()],
            "Changed": [f"`{show(path)}`" for path in delivered.written],
            "Rejected, wholly or in part": [f"`{show(path)}`" for path in delivered.rejected],
        }
        paragraphs = [f"{title}: {', '.join(items)}." for title, items in lists.items() if items]
        verdict = "The checks pass in the workspace."
        if failure:
            verdict = f"A check fails in the workspace:\n\n{fenced(failure)}"
        return "\n\n".join(["\n".join(tasks), *paragraphs, verdict])
