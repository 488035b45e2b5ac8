"""What the tabs that show a diff have in common: the view, and the heading above it."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from terax_qt.core.schema import diff as diff_settings
from terax_qt.hosts.base import Host
from terax_qt.services.diff import Diff
from terax_qt.ui.diff.bars import Bar
from terax_qt.ui.diff.view import DiffView
from terax_qt.ui.pane import Pane
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import (
    STRETCH,
    ElidedLabel,
    IconButton,
    Label,
    Surface,
    column,
    restyle,
    row,
)
from terax_qt.ui.workbench import Workbench


class DiffPane(Pane):
    """The base of the tabs that show a diff."""

    def __init__(
        self, workbench: Workbench, host: Host, bar: Callable[[int], Bar] = lambda _: Bar()
    ) -> None:
        super().__init__(host)
        self.workbench = workbench
        self._make_view = partial(DiffView, workbench, bar)
        self.state_label = Label(size="small")
        self.name_label = ElidedLabel(size="small")
        self._added, self._removed = Label("", "success", "small"), Label("", "error", "small")
        self.notes = Label("", "muted", "small", wrap=True)
        self.notes.setContentsMargins(12, 4, 12, 4)
        self.notes.hide()
        self._column = column()
        self._stand_in: QWidget | None = None

    @cached_property
    def frame(self) -> Surface:
        """The widget that will hold the view.

        Empty until `framed_view`. Placing it first spares the view a restyling.
        """
        return Surface("background")

    @cached_property
    def view(self) -> DiffView:
        return self._make_view(self.frame)

    def icon(self) -> str:
        return "git-diff"

    def text(self, everything: bool = False) -> str:
        return self.view.diff.unified() if self.view.diff else self.view.notice.title.text()

    def selected_text(self) -> str:
        return self.view.column.selected_text() if self.view.diff else ""

    def step(self, hunks: int) -> None:
        self.view.go_to_hunk(self.view.current + hunks)

    def toggle_columns(self) -> None:
        settings = self.workbench.settings
        settings.set(diff_settings.SIDE_BY_SIDE, not settings[diff_settings.SIDE_BY_SIDE])

    def framed_view(self, *buttons: QWidget) -> Surface:
        """The view under its heading, with `buttons` at the heading's right end."""
        self.setFocusProxy(self.focusProxy() or self.view)
        hint = self.workbench.actions.with_hint
        moves = QWidget()
        arrows = row(
            IconButton(
                "arrow-up", hint("Previous change", "diff.previous"), partial(self.step, -1)
            ),
            IconButton("arrow-down", hint("Next change", "diff.next"), partial(self.step, 1)),
            IconButton("columns", "Side by side, or unified", self.toggle_columns),
            spacing=0,
        )
        moves.setLayout(arrows)
        facts = (self.state_label, self.name_label, self._added, self._removed)
        heading = row(*facts, STRETCH, moves, *buttons, margins=(12, 4, 8, 4), spacing=8)
        self._column.addWidget(_Heading(heading, moves))
        self._column.addWidget(self.notes)
        self._column.addWidget(self.view, 1)
        self.frame.setLayout(self._column)
        return self.frame

    def show_in_place_of_view(self, widget: QWidget | None) -> None:
        """Show another widget where the view is.

        It takes the keyboard. None deletes it, and brings the view back.
        """
        before, self._stand_in = self._stand_in, widget
        shown = widget or self.view
        if widget:
            self._column.addWidget(widget, 1)
        shown.show()
        self.setFocusProxy(shown)
        if widget or (before and QWidget.hasFocus(before)):
            self.setFocus()
        (before or self.view).hide()
        if before:
            before.deleteLater()

    def describe(
        self, name: str, diff: Diff | None, notes: Sequence[str] = (), tone: Tone = "muted"
    ) -> None:
        self.name_label.setText(name)
        self._added.setText(f"+{diff.added:,}" if diff else "")
        self._removed.setText(f"−{diff.removed:,}" if diff else "")
        self.notes.setText(". ".join(note.rstrip(".") for note in notes))
        self.notes.setVisible(bool(notes))
        restyle(self.notes, tone=tone)


class _Heading(Surface):
    """The line above a diff. Short of room, it drops `spare` before any label is cut."""

    def __init__(self, layout: QBoxLayout, spare: QWidget) -> None:
        super().__init__("background", layout, "bottom")
        self._row, self._spare = layout, spare

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            wanted = self._row.sizeHint().width()
            if self._spare.isHidden():
                wanted += self._spare.sizeHint().width() + self._row.spacing()
            self._spare.setVisible(wanted <= self.width())
        return super().event(event)
