"""The actions of the diff view and of the review. Light: it loads with the window."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from terax_qt.ui.diff.pane import DiffPane
    from terax_qt.ui.diff.review import ReviewPane

DIFF_KINDS = ("ai-diff", "ai-changes", "git-diff", "git-history")
# Name, title, keys and command.
_IN_A_DIFF: tuple[tuple[str, str, str, Callable[[DiffPane], object]], ...] = (
    ("next", "Next change", "F7 J", lambda it: it.step(1)),
    ("previous", "Previous change", "Shift+F7 K", lambda it: it.step(-1)),
    ("toggle_columns", "Side by side, or unified", "", lambda it: it.toggle_columns()),
    ("unfold", "Show all unchanged lines", "", lambda it: it.view.unfold()),
)
# Never remote, and never a plain letter: the tab can appear while the user is typing.
_IN_A_REVIEW: tuple[tuple[str, str, str, Callable[[ReviewPane], object]], ...] = (
    ("accept", "Accept this change", "Ctrl+Y", lambda it: it.decide(True)),
    ("reject", "Reject this change", "Ctrl+N", lambda it: it.decide(False)),
    ("undo", "Undo the last decision", "Ctrl+Z", lambda it: it.undo()),
    ("edit", "Edit the proposed text, or finish editing", "Ctrl+E", lambda it: it.toggle_editing()),
    ("accept_all", "Accept all undecided changes", "Ctrl+Enter", lambda it: it.accept_all()),
    ("reject_all", "Reject all undecided changes", "Mod+Backspace", lambda it: it.reject_all()),
)


def install(workbench: Workbench) -> None:
    register = workbench.actions.register
    for name, title, keys, show in _IN_A_DIFF:
        register(f"diff.{name}", title, *keys.split(), pane=DIFF_KINDS, remote=True)(show)
    register("diff.open_file", "Open the file at this change", "O", pane="ai-changes", remote=True)(
        lambda pane: pane.open_file()
    )
    for name, title, keys, decide in _IN_A_REVIEW:
        register(f"review.{name}", title, keys, pane="ai-diff")(decide)
