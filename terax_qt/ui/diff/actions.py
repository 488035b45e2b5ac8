"""The actions of the diff view and of the review. Light: it loads with the window."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from terax_qt.ui.diff.changes import ChangesPane
    from terax_qt.ui.diff.pane import DiffPane
    from terax_qt.ui.diff.review import ReviewPane
    from terax_qt.ui.workbench import Workbench

DIFF_KINDS = ("ai-diff", "ai-changes", "git-diff", "git-history")


def install(workbench: Workbench) -> None:
    action = workbench.actions.register

    @action("diff.next", "Next change", "F7", "J", pane=DIFF_KINDS, remote=True)
    def next_change(pane: DiffPane) -> None:
        pane.step(1)

    @action("diff.previous", "Previous change", "Shift+F7", "K", pane=DIFF_KINDS, remote=True)
    def previous_change(pane: DiffPane) -> None:
        pane.step(-1)

    @action("diff.toggle_columns", "Side by side, or unified", pane=DIFF_KINDS, remote=True)
    def toggle_columns(pane: DiffPane) -> None:
        pane.toggle_columns()

    @action("diff.unfold", "Show all unchanged lines", pane=DIFF_KINDS, remote=True)
    def unfold(pane: DiffPane) -> None:
        pane.view.unfold()

    @action("diff.open_file", "Open the file at this change", "O", pane="ai-changes", remote=True)
    def open_file(pane: ChangesPane) -> None:
        pane.open_file()

    # Never remote, and never a plain letter: the tab can appear while the user is typing.
    @action("review.accept", "Accept this change", "Ctrl+Y", pane="ai-diff")
    def accept(pane: ReviewPane) -> None:
        pane.decide(True)

    @action("review.reject", "Reject this change", "Ctrl+N", pane="ai-diff")
    def reject(pane: ReviewPane) -> None:
        pane.decide(False)

    @action("review.undo", "Undo the last decision", "Ctrl+Z", pane="ai-diff")
    def undo(pane: ReviewPane) -> None:
        pane.undo()

    @action("review.edit", "Edit the proposed text, or finish editing", "Ctrl+E", pane="ai-diff")
    def edit(pane: ReviewPane) -> None:
        pane.toggle_editing()

    @action("review.accept_all", "Accept all undecided changes", "Ctrl+Enter", pane="ai-diff")
    def accept_all(pane: ReviewPane) -> None:
        pane.accept_all()

    @action("review.reject_all", "Reject all undecided changes", "Mod+Backspace", pane="ai-diff")
    def reject_all(pane: ReviewPane) -> None:
        pane.reject_all()
