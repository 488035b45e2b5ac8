"""Staging, discarding and committing, as the panel, the diff tab and the palette ask for them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import shiboken6

from terax_qt.features.git.ids import PANEL
from terax_qt.features.git.sources import WindowSource
from terax_qt.features.git.task import task, window_task
from terax_qt.features.git.tracker import Tracker
from terax_qt.services.git import conflicts, staging
from terax_qt.services.git import discard as discarding
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import printable
from terax_qt.services.git.runner import GitRunner
from terax_qt.services.git.status import Change, Group, SideName, read_status
from terax_qt.ui import steps

SIDES: tuple[conflicts.Side, ...] = "ours", "theirs"


def side_names(tracker: Tracker | None) -> tuple[SideName, SideName]:
    known = tracker.status.sides if tracker and tracker.status else None
    return known or (SideName("ours", "ours"), SideName("theirs", "theirs"))


def show_changes(source: WindowSource) -> None:
    source.window.toggle_panel(PANEL)


def refresh(source: WindowSource) -> None:
    source.with_tracker(Tracker.refresh)


def initialise(source: WindowSource) -> None:
    git = GitRunner(source.window.host, source.window.root)
    source.workbench.tasks.run(lambda _: git.write("init"), lambda _: refresh(source), owner=source)


def commit(source: WindowSource) -> None:
    panel: Any = source.window.show_panel(PANEL)
    source.with_tracker(lambda _: panel.commit_box.commit())


def draft_message(source: WindowSource) -> None:
    panel: Any = source.window.show_panel(PANEL)
    source.with_tracker(lambda _: panel.commit_box.draft())


@task
async def apply(tracker: Tracker, work: Callable[[Job], object]) -> None:
    """Run a change that needs no question."""
    await tracker.operations.run(work)


@window_task
async def stage_all(tracker: Tracker) -> None:
    await tracker.operations.run(stage_everything)


def stage_everything(job: Job) -> None:
    """Conflicted files are left out: staging one says that it is resolved."""
    staging.stage(job.repository, _changes(job, "unstaged", "untracked"))


@window_task
async def unstage_all(tracker: Tracker) -> None:
    apply(tracker, lambda job: staging.unstage(job.repository, _changes(job, "staged")))


@window_task
async def discard_all(tracker: Tracker) -> None:
    changes = tracker.status.changes if tracker.status else {}
    discard(tracker, [*changes.get("unstaged", ()), *changes.get("untracked", ())])


@window_task
async def undo_discard(tracker: Tracker) -> None:
    if discarded := await tracker.operations.run(lambda job: discarding.latest(job.repository)):
        _undo(tracker, discarded)
    else:
        tracker.workbench.toast("There is no discard to undo.")


@task
async def stage(tracker: Tracker, changes: Sequence[Change]) -> None:
    workbench, has_markers = tracker.workbench, partial(conflicts.has_markers, tracker.repository)
    conflicted = [change for change in changes if change.group == "conflicted"]
    marked = conflicted and await steps.background(
        workbench.tasks, lambda _: list(filter(has_markers, conflicted)), tracker
    )
    if marked:
        title = f"{printable(marked[0].name)} still has conflict markers"
        text = "Staging it marks it as resolved."
        await steps.confirm(workbench.window, title, text, "Stage anyway")
    await tracker.operations.run(lambda job: staging.stage(job.repository, changes))


def unstage(tracker: Tracker, changes: Sequence[Change]) -> None:
    apply(tracker, lambda job: staging.unstage(job.repository, changes))


@task
async def take_side(tracker: Tracker, changes: Sequence[Change], side: conflicts.Side) -> None:
    name = side_names(tracker)[SIDES.index(side)]
    title = f"Use {name.full} for all of {_named(changes)}?"
    text = (
        "The other side's changes to it are dropped, and so are any edits made since the conflict."
    )
    await steps.confirm(tracker.workbench.window, title, text, f"Use {name.short}")

    def work(job: Job) -> None:
        for change in changes:
            conflicts.take_file(job.repository, change, side)

    await tracker.operations.run(work)


def discard(tracker: Tracker, changes: Sequence[Change]) -> None:
    if changes:
        what = f"the changes to {_named(changes)}"
        discard_with(tracker, what, lambda job: discarding.discard(job.repository, changes))
    else:
        tracker.workbench.toast("There are no unstaged changes.")


@task
async def discard_with(
    tracker: Tracker, what: str, work: Callable[[Job], discarding.Discarded]
) -> None:
    """Discard without a question, because it can be undone."""
    undo = partial(_undo, tracker, await tracker.operations.run(work))
    tracker.workbench.toast(f"Discarded {what}.", "accent", ("Undo", undo))


def _undo(tracker: Tracker, discarded: discarding.Discarded) -> None:
    if not shiboken6.isValid(tracker):  # the window has left that repository
        tracker.workbench.tasks.run(lambda _: discarding.undo(tracker.repository, discarded))
    else:
        apply(tracker, lambda job: discarding.undo(job.repository, discarded))


def _changes(job: Job, *groups: Group) -> list[Change]:
    changes = read_status(job.repository).changes
    return [change for group in groups for change in changes[group]]


def _named(changes: Sequence[Change]) -> str:
    return printable(changes[0].name) if len(changes) == 1 else f"{len(changes):,} files"
