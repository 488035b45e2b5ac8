"""The steps that git's commands share: choosing from a list, and running with a report."""

from collections.abc import Callable
from typing import Any

from terax_qt.core.errors import Cancelled
from terax_qt.core.wording import count
from terax_qt.features.git.ages import age
from terax_qt.features.git.ids import PANEL
from terax_qt.features.git.tracker import Tracker
from terax_qt.services.git import branches
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import printable
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import read_status
from terax_qt.ui import steps
from terax_qt.ui.picker import Item


async def run(tracker: Tracker, work: Callable[[Job], object], title: str, news: str) -> None:
    await tracker.operations.run(work, title)
    tracker.workbench.toast(news, "success")


async def run_to_conflicts(
    tracker: Tracker, work: Callable[[Job], object], title: str, news: str
) -> None:
    """As `run`, for work that may stop at conflicts. Those are shown, and end the task."""

    def attempt(job: Job) -> int | None:
        has_stopped = False
        try:
            work(job)
        except GitError as error:
            if "CONFLICT" not in error.output:
                raise
            has_stopped = True  # even if `rerere` has left no file conflicted
        conflicts = len(read_status(job.repository).changes["conflicted"])
        return conflicts if conflicts or has_stopped else None

    workbench = tracker.workbench
    if (conflicts := await tracker.operations.run(attempt, title)) is not None:
        workbench.window.show_panel(PANEL, focus=False)
        where = f" in {count(conflicts, 'file')}" if conflicts else ", which git has resolved"
        workbench.toast(f"Stopped at conflicts{where}.", "warning")
        raise Cancelled
    workbench.toast(news, "success")


async def pick(
    tracker: Tracker, placeholder: str, items: Callable[[Repository], list[Item]], empty: str
) -> Any:
    workbench = tracker.workbench
    found = await steps.background(workbench.tasks, lambda _: items(tracker.repository), tracker)
    empty = "Nothing matches" if found else empty
    return await steps.pick(workbench.window, placeholder, found, empty)


def branch_item(branch: branches.Branch) -> Item:
    icon = "check" if branch.current else "cloud" if branch.remote else "git-branch"
    hint = " · ".join(filter(None, (branch.track, age(branch.time))))
    return Item(printable(branch.name), branch, printable(branch.subject), hint, icon)
