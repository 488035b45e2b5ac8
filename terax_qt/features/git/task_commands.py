"""Ends a task: merge it, squash it, keep its branch or discard it."""

from functools import partial

from terax_qt.core.errors import TeraxError
from terax_qt.features.git.asking import run, run_to_conflicts
from terax_qt.features.git.task import task
from terax_qt.features.git.tracker import Tracker
from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.git import landing
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import printable
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.task_record import TaskRecord
from terax_qt.ui import steps
from terax_qt.ui.agents import AgentReport
from terax_qt.ui.workbench import Workbench

# Each command takes the tracker of the checkout that the task came from.


def agents_of(workbench: Workbench, host: Host, record: TaskRecord) -> list[AgentReport]:
    here = (report for report in workbench.agents() if report.host is host)
    return [report for report in here if is_inside(host.paths, report.folder, record.root)]


@task
async def land(tracker: Tracker, record: TaskRecord, squash: bool) -> None:
    workbench, verb = tracker.workbench, "Squash" if squash else "Merge"
    await tracker.operations.run(lambda job: landing.require_base(job.repository, record))
    title = printable(f"{verb} {record.branch} into {record.base}")
    message, tree = await _commit(tracker, record, title, verb, "worktree and branch")
    work = partial(landing.land, task=record, squash_message=message * squash)
    # Conflicts are resolved there.
    workbench.open_folder(tracker.repository.host, record.origin, or_follow=True)
    await run_to_conflicts(tracker, work, "Landing", printable(f"{record.branch} has landed."))
    await _remove(tracker, record, tree, keep_branch=False)


@task
async def keep_branch(tracker: Tracker, record: TaskRecord) -> None:
    title = printable(f"Keep the branch {record.branch}")
    _, tree = await _commit(tracker, record, title, "Keep", "worktree")
    await _remove(tracker, record, tree, keep_branch=True)


@task
async def discard(tracker: Tracker, record: TaskRecord) -> None:
    def look(job: Job) -> bool:
        return landing.is_unmerged(_worktree(job, record).repository, record)

    is_unmerged = await tracker.operations.run(look)
    loss = (
        f"It has work that is not in {record.base}. That work will be lost." if is_unmerged else ""
    )
    text = printable(f"{loss} Its worktree and its branch are removed.".strip())
    title = printable(f"Discard {record.branch}?")
    await steps.confirm(tracker.workbench.window, title, text, "Discard")
    await _remove(tracker, record, "", keep_branch=False)


async def _commit(
    tracker: Tracker, record: TaskRecord, title: str, verb: str, removed: str
) -> tuple[str, str]:
    """Ask for a message and commit what is left. Returns the message, and the task's files."""
    workbench = tracker.workbench
    agents = agents_of(workbench, tracker.repository.host, record)
    if any(report.state in ("working", "waiting") for report in agents):
        raise TeraxError("An agent is still working on this task. Stop it, or let it finish.")
    text = (
        f"Uncommitted changes are committed with this message. The task's {removed} will be "
        "removed."
    )
    typed = await steps.write(workbench.window, title, text, verb, record.title or record.branch)
    message = typed.strip() or record.branch

    def commit(job: Job) -> str:
        landing.commit_work(there := _worktree(job, record), record, message)
        return there.repository.line("rev-parse", "HEAD^{tree}")

    return message, await tracker.operations.run(commit, "Committing the task")


async def _remove(tracker: Tracker, record: TaskRecord, tree: str, keep_branch: bool) -> None:
    """With `tree`, only if the task's files are still those."""
    workbench, host = tracker.workbench, tracker.repository.host

    def remove(job: Job) -> None:
        if tree and landing.read_work(_worktree(job, record).repository, "HEAD").tree != tree:
            raise TeraxError(f"{record.root} has changed in the meantime, so it is kept.")
        landing.remove_task(job, record, keep_branch)
        workbench.trust.forget(host, record.root)

    await steps.Step[None](
        lambda done, _: workbench.close_folder(host, record.root, partial(done, None))
    )
    await run(tracker, remove, "Removing the worktree", "The task's worktree is removed.")


def _worktree(job: Job, record: TaskRecord) -> Job:
    origin = job.repository
    return job._replace(
        repository=Repository(origin.host, record.root, lambda _: origin.git.trusted)
    )
