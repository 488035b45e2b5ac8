"""Merge, rebase and the rest. Each takes its branch or commit from the graph, or asks for one."""

from collections.abc import Callable
from functools import partial

from terax_qt.features.git import opening
from terax_qt.features.git.ages import age
from terax_qt.features.git.asking import branch_item, pick, run, run_to_conflicts
from terax_qt.features.git.sources import WindowSource
from terax_qt.features.git.task import task, window_task
from terax_qt.features.git.tracker import Tracker
from terax_qt.services.git import branches, commit, journal, operations
from terax_qt.services.git.names import printable
from terax_qt.services.git.operations import Revision
from terax_qt.services.git.repository import Repository
from terax_qt.ui import steps
from terax_qt.ui.picker import Item

HEAD = Revision("HEAD", "HEAD")
_EVERYTHING = "HEAD", "--branches", "--remotes"
Command = Callable[[Tracker, Revision | None], None]


def revision_of(name: str, is_remote: bool) -> Revision:
    return Revision(f"refs/{'remotes' if is_remote else 'heads'}/{name}", printable(name))


async def _choose(
    tracker: Tracker, question: str, *log: str, with_branches: bool = True
) -> Revision:
    def items(repository: Repository) -> list[Item]:
        named = branches.list_branches(repository) if with_branches else []
        found = [branch_item(it)._replace(value=revision_of(it.name, it.remote)) for it in named]
        commits = operations.list_commits(repository, *log) if log else []
        return found + [Item(it.subject, it, it.name, icon="git-commit") for it in commits]

    chosen: Revision = await pick(tracker, question, items, "There is nothing to choose from")
    return chosen


@task
async def merge(tracker: Tracker, other: Revision | None = None) -> None:
    other = other or await _choose(tracker, "Merge into this branch")
    work = partial(operations.merge, other=other)
    await run_to_conflicts(tracker, work, "Merging", f"Merged {other.name}.")


@task
async def rebase(tracker: Tracker, onto: Revision | None = None) -> None:
    onto = onto or await _choose(tracker, "Rebase this branch onto")
    work = partial(operations.rebase, onto=onto)
    await run_to_conflicts(tracker, work, "Rebasing", f"Rebased onto {onto.name}.")


@task
async def cherry_pick(tracker: Tracker, chosen: Revision | None = None) -> None:
    others = "--branches", "--remotes", "^HEAD"
    chosen = chosen or await _choose(tracker, "Cherry-pick", *others, with_branches=False)
    work = partial(operations.apply_commit, command="cherry-pick", commit=chosen)
    await run_to_conflicts(tracker, work, "Cherry-picking", f"Cherry-picked {chosen.name}.")


@task
async def revert(tracker: Tracker, chosen: Revision | None = None) -> None:
    chosen = chosen or await _choose(tracker, "Revert", "HEAD", with_branches=False)
    work = partial(operations.apply_commit, command="revert", commit=chosen)
    await run_to_conflicts(tracker, work, "Reverting", f"Reverted {chosen.name}.")


@task
async def reset(tracker: Tracker, target: Revision | None = None) -> None:
    target = target or await _choose(tracker, "Reset this branch to", "HEAD")
    text = (
        "Soft keeps the later changes staged. Mixed keeps them unstaged. Hard discards them, "
        "with your uncommitted changes. Each can be undone."
    )
    window, title = tracker.workbench.window, f"Reset this branch to {target.name}?"
    mode = await steps.choose(window, title, text, Hard="danger", Soft="normal", Mixed="primary")
    work = partial(operations.reset, mode=mode.lower(), target=target)
    await run(tracker, work, "Resetting", f"Reset to {target.name}.")


@task
async def tag(tracker: Tracker, target: Revision | None = None) -> None:
    target = target or HEAD
    text = f"It marks {target.name}. Words after the name become its message."
    typed = await steps.prompt(tracker.workbench.window, "Name of the tag", text, "Tag")
    name, _, message = typed.strip().partition(" ")
    work = partial(operations.tag, name=name, message=message, target=target)
    await run(tracker, work, "Tagging", f"Tagged {name}.")


@task
async def rename_branch(tracker: Tracker, branch: Revision | None = None) -> None:
    def items(repository: Repository) -> list[Item]:
        local = (it for it in branches.list_branches(repository) if not it.remote)
        return [branch_item(it)._replace(value=revision_of(it.name, False)) for it in local]

    chosen: Revision = branch or await pick(tracker, "Rename branch", items, "There are none")
    window, old = tracker.workbench.window, chosen.spec.removeprefix("refs/heads/")
    new = await steps.prompt(window, f"New name of {chosen.name}", "", "Rename", chosen.name)
    await run(tracker, partial(operations.rename_branch, old=old, new=new), "Renaming", "Renamed.")


@task
async def compare(tracker: Tracker, base: Revision | None = None) -> None:
    base = base or await _choose(tracker, "Compare, starting from", *_EVERYTHING)
    other = await _choose(tracker, f"Compare {base.name} with", *_EVERYTHING)
    opening.open_tab(tracker, "git-compare", base=base.spec, target=other.spec)


def edit_history(tracker: Tracker, oldest: Revision | None = None) -> None:
    opening.open_tab(tracker, "git-rebase", commit=oldest.spec if oldest else "")


def asked_in(source: WindowSource, command: str) -> None:
    """Run one of this module's commands for the palette."""
    source.with_tracker(lambda tracker: _BY_ACTION[command](tracker, None))


_BY_ACTION: dict[str, Command] = {
    each.__name__: each
    for each in (
        merge,
        rebase,
        cherry_pick,
        revert,
        reset,
        tag,
        rename_branch,
        compare,
        edit_history,
    )
}


def entries_for(chosen: Revision) -> dict[str, Command]:
    """What a menu offers for a branch, or for a commit."""
    name, is_branch = chosen.name, chosen.spec.startswith("refs/")
    entries: dict[str, Command] = {
        f"Merge {name} into this branch": merge,
        f"Rebase this branch onto {name}": rebase,
        f"Compare {name} with…": compare,
        f"Reset this branch to {name}…": reset,
        f"Cherry-pick {name}": cherry_pick,
        f"Tag {name}…": tag,
    }
    if not is_branch:
        return entries | {f"Revert {name}": revert, "Edit the history from here…": edit_history}
    is_local = chosen.spec.startswith("refs/heads/")
    return entries | ({f"Rename {name}…": rename_branch} if is_local else {})


@task
async def act_on_a_branch(tracker: Tracker) -> None:
    chosen = await _choose(tracker, "Which branch?")
    items = [Item(label, command) for label, command in entries_for(chosen).items()]
    command = await steps.pick(tracker.workbench.window, chosen.name, items, "Nothing matches")
    command(tracker, chosen)


@window_task
async def amend(tracker: Tracker) -> None:
    workbench = tracker.workbench
    last = await steps.background(
        workbench.tasks, lambda _: commit.last_message(tracker.repository), tracker
    )
    text = "The commit gets this message and any staged changes."
    message = await steps.write(workbench.window, "Amend the last commit", text, "Amend", last)
    await run(tracker, partial(commit.commit, message=message, amend=True), "Amending", "Amended.")


@window_task
async def undo(tracker: Tracker) -> None:
    entry = await tracker.operations.run(lambda job: journal.latest(job.repository))
    text = (
        f"The operation was {age(int(entry.time))}. Anything that you have pushed stays on the "
        "remote."
    )
    await steps.confirm(tracker.workbench.window, f"Undo {entry.title}?", text, "Undo", "primary")
    await tracker.operations.run(lambda job: journal.undo(job.repository, entry))
    tracker.workbench.toast(f"Undid {entry.title}.", "success")


@window_task
async def continue_operation(tracker: Tracker) -> None:
    work = partial(operations.end_operation, how="--continue")
    await run_to_conflicts(tracker, work, "Continuing", "Finished.")


@window_task
async def skip_commit(tracker: Tracker) -> None:
    text = "The commit's changes are left out, along with any conflicts that you resolved in it."
    await steps.confirm(tracker.workbench.window, "Skip this commit?", text, "Skip")
    work = partial(operations.end_operation, how="--skip")
    await run_to_conflicts(tracker, work, "Continuing", "Finished.")


@window_task
async def abort_operation(tracker: Tracker) -> None:
    text = "Everything goes back to how it was before. Conflicts that you resolved are lost."
    await steps.confirm(tracker.workbench.window, "Abort it?", text, "Abort")
    await tracker.operations.run(partial(operations.end_operation, how="--abort"), "Aborting")
