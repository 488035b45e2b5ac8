"""The side panel: the branch, an unfinished merge or rebase, the commit box and the changes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractItemView, QApplication, QStackedLayout, QWidget

from terax_qt.core.errors import describe
from terax_qt.features.git import change_commands as commands
from terax_qt.features.git.change_list import VERBS, ChangeList
from terax_qt.features.git.commit_box import CommitBox
from terax_qt.features.git.opening import open_change, open_history
from terax_qt.features.git.sources import WindowSource
from terax_qt.services.git.errors import NotARepository
from terax_qt.services.git.names import printable
from terax_qt.services.git.status import Change, Status
from terax_qt.ui.menus import action_menu, add_entry, popup_menu
from terax_qt.ui.widgets import (
    STRETCH,
    Button,
    EmptyState,
    IconButton,
    Label,
    Surface,
    column,
    row,
    tooltip,
)

_MORE = (
    *("git.fetch", "git.pull", "git.push", "git.force_push", ""),
    *(
        "git.merge",
        "git.rebase",
        "git.cherry_pick",
        "git.edit_history",
        "git.compare",
        "git.undo",
        "",
    ),
    *("git.stage_all", "git.unstage_all", "git.discard_all", "git.undo_discard", ""),
    *("git.create_branch", "git.delete_branch", "git.stash", "git.stashes", ""),
    *("git.open_worktree", "git.add_worktree", "git.remove_worktree", "", "git.refresh"),
)
_COMMANDS = {"Stage": commands.stage, "Unstage": commands.unstage, "Discard": commands.discard}


class ChangesPanel(QWidget):
    """Git's side panel."""

    def __init__(self, source: WindowSource) -> None:
        super().__init__()
        self.source = source
        run = source.window.run
        self.branch = Button(
            "",
            partial(run, "git.switch_branch"),
            icon="git-branch",
            look="flat",
            tip="Switch branch",
        )
        self.pull = Button("", partial(run, "git.pull"), icon="arrow-down", look="flat", tip="Pull")
        self.push = Button("", partial(run, "git.push"), icon="arrow-up", look="flat")
        self.pull.setAccessibleName("Pull")
        self.push.setAccessibleName("Push")
        self._more = IconButton("dots-three", "More", self._show_more)
        history = IconButton("clock-counter-clockwise", "History", partial(run, "git.history"))
        self.operation = Label("", "warning", "small", wrap=True)
        self.proceed = Button("Continue", partial(run, "git.continue"))
        self._skip = Button("Skip", partial(run, "git.skip"), look="flat")
        ways_on = row(
            self._skip,
            STRETCH,
            Button("Abort", partial(run, "git.abort"), look="danger"),
            self.proceed,
        )
        self._banner = QWidget()
        card = Surface("card", column(self.operation, ways_on, margins=8, spacing=6))
        self._banner.setLayout(column(card, margins=(8, 0, 8, 8)))
        self.commit_box = CommitBox(source)
        self.list = ChangeList(source.workbench.themes)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.clean = EmptyState("check-circle", "No changes", "Files that you edit appear here.")
        self.initialise = Button("Create a repository", partial(run, "git.init"))
        self._retry = Button("Try again", partial(run, "git.refresh"))
        self.absent = EmptyState("git-branch", "", "", self.initialise, self._retry)
        heading = row(
            self.branch,
            STRETCH,
            self.pull,
            self.push,
            history,
            self._more,
            margins=(4, 6, 6, 6),
            spacing=0,
        )
        layout = column(heading, self._banner, self.commit_box)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.clean, 1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.absent)
        self._pages.addWidget(Surface("panel", layout))
        self.setFocusProxy(self.commit_box)
        self.list.opened.connect(self._open)
        source.workbench.preload("git-diff")
        self.list.requested.connect(self._request)
        self.list.letter_typed.connect(self._pass_to_diff)
        self.list.customContextMenuRequested.connect(self._show_menu)
        source.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        tracker, problem = self.source.tracker, self.source.problem
        self._pages.setCurrentIndex(0 if problem else 1)
        if problem:
            outside = isinstance(problem, NotARepository)
            self.absent.title.setText(
                "Not a repository" if outside else "Git cannot read this folder"
            )
            hint = "Open a folder in a git repository, or create a repository here."
            self.absent.detail.setText(hint if outside else printable(describe(problem)))
            self.initialise.setVisible(outside)
            self._retry.setVisible(not outside)
        else:
            self._show_status(tracker.status if tracker else None)

    def _show_status(self, status: Status | None) -> None:
        changed = bool(status and any(status.changes.values()))
        self.list.show_groups(status.changes if status else {})
        self.list.setVisible(changed or not status)
        self.clean.setVisible(bool(status) and not changed)
        self._banner.setVisible(bool(status and status.operation))
        self.branch.set_label(printable(status.head) if status else "Reading…")
        if not status:
            return
        self.pull.set_label(str(status.behind or ""))
        self.push.set_label(str(status.ahead or ""))
        self.pull.setEnabled(bool(status.upstream))
        self.push.setEnabled(bool(status.branch and status.commit))
        target = f"Push to {status.upstream}" if status.upstream else "Publish this branch"
        self.push.setToolTip(tooltip(printable(target)))
        if operation := status.operation:
            left = len(status.changes["conflicted"])
            state = (
                f"{left} {'file' if left == 1 else 'files'} to resolve"
                if left
                else "Ready to continue"
            )
            title = " ".join(filter(None, (operation.command.capitalize(), operation.progress)))
            sides = (
                f" This is {status.sides[0].full} against {status.sides[1].full}."
                if status.sides
                else ""
            )
            self.operation.setText(f"{title} in progress. {state}.{sides}")
            self._skip.setVisible(operation.command != "merge")
            self.proceed.setEnabled(not left)

    def _open(self, change: Change, keep: bool) -> None:
        if self.source.tracker:
            open_change(self.source.tracker, change, keep)

    def _pass_to_diff(self, key: str) -> None:
        window = self.source.window
        if window.pane and window.pane.kind == "git-diff":
            window.shortcuts.press_for_pane(key)

    def _request(self, verb: str, changes: Sequence[Change]) -> None:
        if self.source.tracker:
            _COMMANDS[verb](self.source.tracker, changes)

    def _show_more(self) -> None:
        action_menu(self.source.window, _MORE).popup(
            self._more.mapToGlobal(self._more.rect().bottomLeft())
        )

    def _show_menu(self, point: QPoint) -> None:
        tracker, changes = self.source.tracker, self.list.chosen()
        if not (tracker and changes):
            return
        menu, workbench, repository = popup_menu(self), self.source.workbench, tracker.repository
        for verb in dict.fromkeys(verb for change in changes for verb in VERBS[change.group]):
            add_entry(menu, verb, partial(self.list.request, verb, changes))
        if conflicted := [change for change in changes if change.group == "conflicted"]:
            for side, name in zip(commands.SIDES, commands.side_names(tracker), strict=True):
                add_entry(
                    menu,
                    f"Use {name.short}",
                    partial(commands.take_side, tracker, conflicted, side),
                )
        if len(changes) == 1:
            path = repository.path(changes[0].name)
            menu.addSeparator()
            open_file = partial(workbench.open_path, path, host=repository.host)
            add_entry(menu, "Open file", open_file, changes[0].letter != "D")
            add_entry(
                menu,
                "File history",
                partial(open_history, workbench, repository.host, repository.root, changes[0].name),
            )
            add_entry(menu, "Show in explorer", partial(workbench.requests.reveal.emit, path))
            add_entry(menu, "Copy path", partial(QApplication.clipboard().setText, printable(path)))
        menu.popup(self.list.viewport().mapToGlobal(point))
