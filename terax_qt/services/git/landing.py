"""What a task has changed, and the ways to end it: merge, squash, keep the branch, discard."""

import re
from typing import NamedTuple

from terax_qt.services.git import journal, operations
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import decode, fields
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import operation_in
from terax_qt.services.git.task_record import TaskRecord


class TaskWork(NamedTuple):
    """The two ends of a task's whole diff."""

    start: str  # the last commit that it shares with its base
    tree: str  # its files as they are now, committed or not


def read_work(worktree: Repository, base: str) -> TaskWork:
    untracked = fields(worktree.git.read("ls-files", "-z", "--others", "--exclude-standard"))
    tree = journal.saved_tree(worktree, [name for name in untracked if not name.endswith("/")])
    return TaskWork(worktree.line("merge-base", "--end-of-options", base, "HEAD"), tree)


def count_lines(worktree: Repository, work: TaskWork) -> tuple[int, int]:
    """How many were added, and how many removed."""
    summary = worktree.line("diff-tree", "-r", "-M", "--numstat", *work, "--")
    counts = re.findall(r"(?m)^(\d+)\t(\d+)\t", summary)
    return sum(int(added) for added, _ in counts), sum(int(removed) for _, removed in counts)


def is_unmerged(worktree: Repository, task: TaskRecord) -> bool:
    """Whether removing the worktree and its branch would lose anything."""
    work, kept = read_work(worktree, task.base), f"^{task.base}"
    commits = operations.list_commits(worktree, "HEAD", f"refs/heads/{task.branch}", kept)
    return bool(commits) or work.tree != worktree.line("rev-parse", "HEAD^{tree}")


def commit_work(job: Job, task: TaskRecord, message: str) -> None:
    """Commit all that is not yet committed in the worktree, on the task's branch."""
    worktree = job.repository
    if operation := operation_in(worktree):
        raise GitError(f"A {operation.command} is in progress in the task. Finish it first.")
    if worktree.line("branch", "--show-current") != task.branch:
        raise GitError(
            f"The task's worktree is no longer on {task.branch}. Switch back to it first."
        )
    job.run("add", "--all")
    if worktree.git.read("diff-index", "--cached", "--name-only", "HEAD", "--"):
        job.run("commit", "--file=-", stdin=message.encode(errors="replace"))


def require_base(origin: Repository, task: TaskRecord) -> None:
    if task.base not in (origin.line("branch", "--show-current"), origin.line("rev-parse", "HEAD")):
        raise GitError(f"This task lands on {task.base}. Switch to it in {task.origin} first.")


def land(job: Job, task: TaskRecord, squash_message: str = "") -> None:
    """Bring the task's commits into the checkout that it came from. It may stop at conflicts."""
    origin, branch = job.repository, f"refs/heads/{task.branch}"
    require_base(origin, task)
    if not squash_message:
        operations.merge(job, operations.Revision(branch, task.branch))
        return
    # As one picked commit, which unlike `merge --squash` can be continued or aborted.
    parent, message = origin.line("merge-base", "HEAD", branch), squash_message.encode()
    made = job.run("commit-tree", "-p", parent, f"{branch}^{{tree}}", stdin=message)
    commit = operations.Revision(decode(made).strip(), task.branch)
    operations.apply_commit(job, "cherry-pick", commit)


def remove_task(job: Job, task: TaskRecord, keep_branch: bool = False) -> None:
    # Not left to git, which on Windows follows the junctions to the main checkout's packages.
    job.repository.host.remove(task.root)
    job.run("worktree", "remove", "--force", task.root)
    if not keep_branch:
        job.run("branch", "--delete", "--force", "--", task.branch)
