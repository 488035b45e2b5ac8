"""Staging, discarding and committing, as the panel, the diff tab and the palette ask for them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import shiboken6

from terax_qt.features.git.ids import PANEL
from terax_qt.features.git.sources import WindowSource
from terax_qt.features.git.tracker import Tracker
from terax_qt.services.git import conflicts, staging
from terax_qt.services.git import discard as discarding
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import printable
from terax_qt.services.git.runner import GitRunner
from terax_qt.services.git.status import Change, Group, read_status
from terax_qt.ui import dialogs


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


def stage_all(source: WindowSource) -> None:
    source.with_tracker(lambda tracker: tracker.operations.run(stage_everything))


def stage_everything(job: Job) -> None:
    """Conflicted files are left out: staging one says that it is resolved."""
    staging.stage(job.repository, _changes(job, "unstaged", "untracked"))


def unstage_all(source: WindowSource) -> None:
    def work(job: Job) -> None:
        staging.unstage(job.repository, _changes(job, "staged"))

    source.with_tracker(lambda tracker: tracker.operations.run(work))


def discard_all(source: WindowSource) -> None:
    def ask(tracker: Tracker) -> None:
        changes = tracker.status.changes if tracker.status else {}
        discard(tracker, [*changes.get("unstaged", ()), *changes.get("untracked", ())])

    source.with_tracker(ask)


def undo_discard(source: WindowSource) -> None:
    def work(job: Job) -> bool:
        if discarded := discarding.latest(job.repository):
            discarding.undo(job.repository, discarded)
        return discarded is not None

    def report(undone: bool) -> None:
        if not undone:
            source.workbench.toast("There is no discard to undo.")

    source.with_tracker(lambda tracker: tracker.operations.run(work, report, owner=source))


def stage(tracker: Tracker, changes: Sequence[Change]) -> None:
    def run() -> None:
        tracker.operations.run(lambda job: staging.stage(job.repository, changes))

    def decide(marked: list[str]) -> None:
        if not marked:
            run()
            return
        title = f"{printable(marked[0])} still has conflict markers"
        choice = dialogs.Choice("Stage anyway", run, "danger")
        dialogs.ask(tracker.workbench.window, title, "Staging it says that it is resolved.", choice)

    if conflicted := [change for change in changes if change.group == "conflicted"]:
        has_markers = partial(conflicts.has_markers, tracker.repository)
        tracker.workbench.tasks.run(
            lambda _: [change.name for change in filter(has_markers, conflicted)],
            decide,
            owner=tracker,
        )
    else:
        run()


def unstage(tracker: Tracker, changes: Sequence[Change]) -> None:
    tracker.operations.run(lambda job: staging.unstage(job.repository, changes))


def take_side(tracker: Tracker, changes: Sequence[Change], side: conflicts.Side) -> None:
    def work(job: Job) -> None:
        for change in changes:
            conflicts.take_file(job.repository, change, side)

    text = "The other side's changes to it go, and so do any edits made since the conflict."
    choice = dialogs.Choice(f"Use {side}", partial(tracker.operations.run, work), "danger")
    dialogs.ask(tracker.workbench.window, f"Use {side} for all of {_named(changes)}?", text, choice)


def discard(tracker: Tracker, changes: Sequence[Change]) -> None:
    if changes:
        what = f"the changes to {_named(changes)}"
        discard_with(tracker, what, lambda job: discarding.discard(job.repository, changes))
    else:
        tracker.workbench.toast("There are no unstaged changes.")


def discard_with(tracker: Tracker, what: str, work: Callable[[Job], discarding.Discarded]) -> None:
    """No question first, because it can be undone."""

    def done(discarded: discarding.Discarded) -> None:
        undo = ("Undo", partial(_undo, tracker, discarded))
        tracker.workbench.toast(f"Discarded {what}.", "accent", undo)

    tracker.operations.run(work, done)


def _undo(tracker: Tracker, discarded: discarding.Discarded) -> None:
    if not shiboken6.isValid(tracker):  # the window has left that repository
        tracker.workbench.tasks.run(lambda _: discarding.undo(tracker.repository, discarded))
    else:
        tracker.operations.run(lambda job: discarding.undo(job.repository, discarded))


def _changes(job: Job, *groups: Group) -> list[Change]:
    changes = read_status(job.repository).changes
    return [change for group in groups for change in changes[group]]


def _named(changes: Sequence[Change]) -> str:
    return printable(changes[0].name) if len(changes) == 1 else f"{len(changes):,} files"
