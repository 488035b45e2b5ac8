"""Fetch, pull and push, with a way on when the branch and the remote have diverged."""

from functools import partial

from terax_qt.core.wording import count
from terax_qt.features.git.asking import run, run_to_conflicts
from terax_qt.features.git.task import window_task
from terax_qt.features.git.tracker import Tracker
from terax_qt.services.git import remotes
from terax_qt.services.git.errors import Diverged
from terax_qt.services.git.names import printable
from terax_qt.ui import steps
from terax_qt.ui.widgets import Look


@window_task
async def fetch(tracker: Tracker) -> None:
    await run(tracker, remotes.fetch, "Fetching", "Fetched.")


@window_task
async def pull(tracker: Tracker) -> None:
    await _pull(tracker)


@window_task
async def push(tracker: Tracker) -> None:
    try:
        await run(tracker, remotes.push, "Pushing", "Pushed.")
    except Diverged:
        await _offer_force(tracker)


@window_task
async def force_push(tracker: Tracker) -> None:
    await _offer_force(tracker)


async def _pull(tracker: Tracker) -> None:
    try:
        await run_to_conflicts(tracker, remotes.pull, "Pulling", "Pulled.")
    except Diverged:
        title = "The branch and its upstream have diverged"
        text = (
            "Rebase puts your commits after the upstream's. Merge joins the two with a new commit. "
            "If you rewrote commits that you had pushed, push instead."
        )
        how = await steps.choose(
            tracker.workbench.window, title, text, Merge="normal", Rebase="primary"
        )
        await run_to_conflicts(
            tracker, partial(remotes.pull, how=how.lower()), "Pulling", "Pulled."
        )


async def _offer_force(tracker: Tracker) -> None:
    seen = await tracker.operations.run(remotes.prepare_force, "Fetching")
    if seen.lost:
        name = printable(f"{seen.remote}/{seen.ref.removeprefix('refs/heads/')}")
        title = f"{name} has {count(len(seen.lost), 'commit')} missing from this branch"
        text = "A forced push removes them from the remote. Pull keeps them."
        ways: dict[str, Look] = {"Pull": "normal", "Force push": "danger"}
        window, lost = tracker.workbench.window, "\n".join(seen.lost)
        if await steps.choose(window, title, text, lost, **ways) == "Pull":
            await _pull(tracker)
            return
    await run(tracker, partial(remotes.force_push, seen=seen), "Pushing", "Pushed.")
