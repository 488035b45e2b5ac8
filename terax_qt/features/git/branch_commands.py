"""Branches, stashes and worktrees: each asks with a picker or a prompt, then runs."""

from functools import partial

from terax_qt.features.git import history_commands
from terax_qt.features.git.ages import age
from terax_qt.features.git.asking import branch_item, pick, run
from terax_qt.features.git.task import task, window_task
from terax_qt.features.git.tracker import Tracker
from terax_qt.hosts.base import shorten
from terax_qt.services.git import branches
from terax_qt.services.git.names import printable
from terax_qt.services.git.repository import Repository
from terax_qt.ui import steps
from terax_qt.ui.picker import Item

_NO_WORKTREE = "There is no other worktree"
_MORE = object()


@window_task
async def switch_branch(tracker: Tracker) -> None:
    def items(repository: Repository) -> list[Item]:
        found = branches.list_branches(repository)
        local = {branch.name for branch in found if not branch.remote}
        others = [b for b in found if not (b.remote and b.name.partition("/")[2] in local)]
        more = Item("Merge, rebase, compare, rename…", _MORE, icon="git-merge")
        return [*map(branch_item, others), Item("Create branch…", icon="plus"), more]

    branch = await pick(tracker, "Switch to branch", items, "There are no branches")
    if not branch:
        branch_from(tracker, None)
    elif branch is _MORE:
        history_commands.act_on_a_branch(tracker)
    elif not branch.current:
        await tracker.operations.run(partial(branches.switch, branch=branch), "Switching")


@window_task
async def create_branch(tracker: Tracker) -> None:
    branch_from(tracker, None)


@task
async def branch_from(tracker: Tracker, start: str | None) -> None:
    text = f"It starts at {start[:7] if start else 'the current commit'}, and you switch to it."
    name = await steps.prompt(tracker.workbench.window, "Name of the new branch", text, "Create")
    work = partial(branches.create_branch, name=name, start=start)
    await tracker.operations.run(work, "Switching")


@window_task
async def delete_branch(tracker: Tracker) -> None:
    def items(repository: Repository) -> list[Item]:
        found = branches.list_branches(repository)
        return [branch_item(branch) for branch in found if not (branch.remote or branch.current)]

    branch = await pick(tracker, "Delete branch", items, "There is no other branch")
    name, delete = printable(branch.name), partial(branches.delete_branch, name=branch.name)
    try:
        await tracker.operations.run(partial(delete, force=False))
    except branches.NotMerged as error:
        window, reason = tracker.workbench.window, printable(str(error))
        await steps.confirm(window, f"Delete {name}?", reason, "Delete anyway")
        await tracker.operations.run(partial(delete, force=True))
    tracker.workbench.toast(f"Deleted {name}.")


@window_task
async def stash(tracker: Tracker) -> None:
    text = "All changes are put aside, untracked files too. The name is optional."
    message = await steps.prompt(tracker.workbench.window, "Name of the stash", text, "Stash")
    await run(tracker, partial(branches.stash, message=message), "Stashing", "Stashed.")


@window_task
async def use_stash(tracker: Tracker) -> None:
    def items(repository: Repository) -> list[Item]:
        found = branches.list_stashes(repository)
        return [Item(printable(it.subject), it, hint=age(it.time), icon="archive") for it in found]

    chosen = await pick(tracker, "Stash", items, "There are no stashes")
    window, title = tracker.workbench.window, printable(chosen.subject)
    text = "Pop applies it and then removes it. Drop removes it without applying it."
    verb = await steps.choose(window, title, text, Drop="danger", Apply="normal", Pop="primary")
    work = partial(branches.use_stash, verb=verb.lower(), chosen=chosen)
    await tracker.operations.run(work, "Updating the stash")


@window_task
async def open_worktree(tracker: Tracker) -> None:
    _open(tracker, await pick(tracker, "Open worktree", _worktree_items, _NO_WORKTREE))


@window_task
async def add_worktree(tracker: Tracker) -> None:
    text = "A new or existing branch. Its folder goes beside this repository, and opens as a space."
    branch = await steps.prompt(tracker.workbench.window, "Branch of the new worktree", text, "Add")
    work = partial(branches.add_worktree, branch=branch)
    _open(tracker, await tracker.operations.run(work, "Adding a worktree"))


@window_task
async def remove_worktree(tracker: Tracker) -> None:
    path = await pick(tracker, "Remove worktree", _worktree_items, _NO_WORKTREE)
    text = "Its folder is deleted, ignored files too, unless it has changes. The branch stays."
    await steps.confirm(tracker.workbench.window, f"Remove {printable(path)}?", text, "Remove")
    await run(tracker, lambda job: job.run("worktree", "remove", path), "Removing", "Removed.")


def _worktree_items(repository: Repository) -> list[Item]:
    here = repository.host.resolve(repository.root)
    return [
        Item(
            printable(tree.branch),
            tree.path,
            printable(shorten(repository.host, tree.path)),
            icon="folder",
        )
        for tree in branches.list_worktrees(repository)
        if tree.path != here
    ]


def _open(tracker: Tracker, folder: str) -> None:
    tracker.workbench.open_folder(tracker.repository.host, folder)
