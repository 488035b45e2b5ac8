"""Registers source control's actions, panel and tabs, and imports none of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from operator import methodcaller
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from terax_qt.core.lazy import lazy_modules
from terax_qt.features.git.ids import PANEL
from terax_qt.ui.frame.side import Panel
from terax_qt.ui.pane import PaneKind
from terax_qt.ui.workbench import StatusItem, Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.git import (
        blame_pane,
        branch_commands,
        change_commands,
        compare_pane,
        diff_pane,
        editor_marks,
        history_commands,
        history_pane,
        opening,
        panel,
        rebase_pane,
        remote_commands,
        status_item,
        task_pane,
    )
    from terax_qt.features.git.sources import Sources, WindowSource

    Action = tuple[str, str, Callable[[WindowSource], object], str]  # id, title, command and keys
else:
    branch_commands, change_commands = lazy_modules(__package__, "branch_commands change_commands")
    diff_pane, history_pane, opening = lazy_modules(__package__, "diff_pane history_pane opening")
    history_commands, remote_commands = lazy_modules(
        __package__, "history_commands remote_commands"
    )
    blame_pane, compare_pane, rebase_pane = lazy_modules(
        __package__, "blame_pane compare_pane rebase_pane"
    )
    [task_pane] = lazy_modules(__package__, "task_pane")
    editor_marks, panel, status_item = lazy_modules(__package__, "editor_marks panel status_item")

P = ParamSpec("P")
T = TypeVar("T")
# These are open to `ctl run`.
_OPEN: tuple[Action, ...] = (
    ("git.changes", "Show changes", change_commands.show_changes, "Mod+G"),
    ("git.history", "Show history", opening.show_history, "Mod+Alt+G"),
    ("git.file_history", "Show this file's history", opening.show_front_history, ""),
    ("git.open_diff", "Show this file's changes", opening.show_front_changes, ""),
    ("git.refresh", "Refresh", change_commands.refresh, ""),
    ("git.stage_all", "Stage all changes", change_commands.stage_all, ""),
    ("git.unstage_all", "Unstage all changes", change_commands.unstage_all, ""),
    ("git.undo_discard", "Undo the last discard", change_commands.undo_discard, ""),
    ("git.commit", "Commit", change_commands.commit, ""),
    ("git.draft_message", "Draft a commit message", change_commands.draft_message, ""),
    ("git.switch_branch", "Switch branch…", branch_commands.switch_branch, ""),
    ("git.create_branch", "Create branch…", branch_commands.create_branch, ""),
    ("git.delete_branch", "Delete branch…", branch_commands.delete_branch, ""),
    ("git.fetch", "Fetch", remote_commands.fetch, ""),
    ("git.pull", "Pull", remote_commands.pull, ""),
    ("git.push", "Push", remote_commands.push, ""),
    ("git.force_push", "Force push…", remote_commands.force_push, ""),
    *(
        (f"git.{name}", title, partial(history_commands.asked_in, command=name), "")
        for name, title in {
            "merge": "Merge…",
            "rebase": "Rebase…",
            "cherry_pick": "Cherry-pick…",
            "revert": "Revert a commit…",
            "reset": "Reset…",
            "tag": "Tag this commit…",
            "rename_branch": "Rename branch…",
            "compare": "Compare branches or commits…",
            "edit_history": "Edit history…",
        }.items()
    ),
    ("git.amend", "Amend the last commit…", history_commands.amend, ""),
    ("git.undo", "Undo the last git operation…", history_commands.undo, ""),
    ("git.blame", "Blame this file", opening.show_front_blame, ""),
    ("git.stash", "Stash changes…", branch_commands.stash, ""),
    ("git.stashes", "Apply or drop a stash…", branch_commands.use_stash, ""),
    ("git.open_worktree", "Open worktree…", branch_commands.open_worktree, ""),
    ("git.add_worktree", "Add worktree…", branch_commands.add_worktree, ""),
    ("git.remove_worktree", "Remove worktree…", branch_commands.remove_worktree, ""),
    ("git.init", "Create a repository here", change_commands.initialise, ""),
)
_USER_ONLY: tuple[Action, ...] = (
    ("git.discard_all", "Discard all unstaged changes", change_commands.discard_all, ""),
    ("git.continue", "Continue the merge or rebase", history_commands.continue_operation, ""),
    ("git.skip", "Skip the conflicting commit…", history_commands.skip_commit, ""),
    ("git.abort", "Abort the merge or rebase…", history_commands.abort_operation, ""),
)
_ON_A_HUNK = (
    ("stage", "Stage this change, or the selected lines", "S"),
    ("unstage", "Unstage this change, or the selected lines", "U"),
    ("discard", "Discard this change, or the selected lines", "D"),
    ("ours", "Resolve this conflict with its first side, ours", "O"),
    ("theirs", "Resolve this conflict with its second side, theirs", "T"),
    ("both", "Resolve this conflict with both", "B"),
)

_ON_A_TASK = (
    ("comment", "Comment on this line of the task…", "C"),
    ("send", "Send the comments to the task's agent", "Ctrl+Enter"),
    ("merge", "Merge the task…", ""),
    ("squash", "Squash the task…", ""),
    ("keep", "Keep the task's branch, and remove its worktree…", ""),
    ("discard", "Discard the task…", ""),
)
_ON_A_COMMIT = (
    ("up", "Move the commit up, to be later", "Alt+Up"),
    ("down", "Move the commit down, to be earlier", "Alt+Down"),
    ("reword", "Reword the commit…", "R"),
    ("squash", "Squash the commit into the one below", "S"),
    ("fixup", "Fix up the commit below with this one", "F"),
    ("drop", "Drop the commit", "D"),
    ("fold", "Fold the staged changes into the commit", "A"),
    ("apply", "Apply the edits to the history", "Ctrl+Enter"),
)


def install(workbench: Workbench) -> None:
    @cache
    def sources() -> Sources:
        from terax_qt.features.git.sources import Sources

        return Sources(workbench)

    def in_window(function: Callable[[WindowSource], T]) -> Callable[[Window], T]:
        return lambda window: function(sources().of(window))

    def with_sources(function: Callable[Concatenate[Sources, P], T]) -> Callable[P, T]:
        return lambda *arguments, **options: function(sources(), *arguments, **options)

    register = workbench.actions.register
    for table in (_OPEN, _USER_ONLY):
        for action_id, title, command, keys in table:
            register(action_id, title, *keys.split(), remote=table is _OPEN)(in_window(command))
    for verb, title, key in _ON_A_HUNK:
        register(f"git.{verb}_hunk", title, key, pane="git-diff")(methodcaller("act_on_hunk", verb))
    register("git.find_commit", "Search the history", "Ctrl+F", pane="git-history", remote=True)(
        lambda pane: pane.focus_search()
    )
    for verb, title, key in _ON_A_COMMIT:
        register(f"git.commit_{verb}", title, key, pane="git-rebase")(methodcaller("act", verb))
    for verb, title, key in _ON_A_TASK:
        register(f"git.task_{verb}", title, *key.split(), pane="git-task")(
            methodcaller("act", verb)
        )
    review_task = with_sources(task_pane.review_task)
    register("git.review_task", "Review and land this task", remote=True)(
        lambda window: review_task(window.host, window.root)
    )
    workbench.requests.review_task.connect(review_task)
    workbench.add_kind(PaneKind("git-task", with_sources(task_pane.TaskPane)))
    on_blame = partial(register, pane="git-blame", remote=True)
    on_blame("git.blame_commit", "Show this line's commit", "Enter")(methodcaller("show_commit"))
    on_blame("git.blame_before", "Blame before this line's commit", "B")(
        methodcaller("blame_before")
    )
    workbench.add_kind(PaneKind("git-blame", with_sources(blame_pane.BlamePane)))
    workbench.add_kind(PaneKind("git-compare", with_sources(compare_pane.ComparePane)))
    workbench.add_kind(PaneKind("git-rebase", with_sources(rebase_pane.RebasePane)))
    for kind, create, name in (
        ("git-diff", diff_pane.ChangePane, "diff_pane"),
        ("git-history", history_pane.HistoryPane, "history_pane"),
    ):
        modules = "pyside6_scintilla", f"{__package__}.{name}"
        workbench.add_kind(PaneKind(kind, with_sources(create), modules=modules))
    workbench.panels.append(
        Panel(PANEL, "Git", "git-branch", "left", in_window(panel.ChangesPanel))
    )
    workbench.status_items.append(StatusItem("left", 10, in_window(status_item.BranchItem)))
    workbench.editors.opened.connect(with_sources(editor_marks.EditorMarks))
    workbench.requests.file_history.connect(with_sources(opening.show_file_history))
