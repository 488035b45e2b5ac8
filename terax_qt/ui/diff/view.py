"""A diff, in one column or two. It only shows: its owner says what each hunk's bar offers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from terax_qt.core.schema import diff as diff_settings
from terax_qt.services.diff import Diff
from terax_qt.ui.diff.bars import Bar
from terax_qt.ui.diff.column import DiffColumn
from terax_qt.ui.diff.highlighting import Sides
from terax_qt.ui.diff.layout import Column, DiffLayout
from terax_qt.ui.widgets import EmptyState, Surface, row
from terax_qt.ui.workbench import Workbench

LEAD_ROWS = 4  # above a hunk that is scrolled to


class DiffView(QWidget):
    """Shows one file's diff."""

    moved = Signal()  # the current hunk or the selection

    def __init__(
        self,
        workbench: Workbench,
        bar: Callable[[int], Bar] = lambda _: Bar(),
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.bar = bar
        self.diff: Diff | None = None
        self.current = 0
        self._settings = workbench.settings
        self.sides = Sides(self)
        self._unfolded: set[int] = set()
        self.notice = EmptyState("git-diff", "")
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.notice)
        page = Surface("panel")
        self._pages.addWidget(page)
        self._pair = (
            DiffColumn(workbench, self, self.sides, page),
            DiffColumn(workbench, self, self.sides, page),
        )
        page.setLayout(row(*self._pair, spacing=2))
        self._pages.setCurrentIndex(1)  # so that it can take the keyboard while the diff loads
        self._pair[0].hide()
        self.setFocusProxy(self._pair[1])
        for column, other in (self._pair, self._pair[::-1]):
            column.caret_moved.connect(partial(self._follow_caret, column))
            column.verticalScrollBar().valueChanged.connect(other.setFirstVisibleLine)
        self._pair[0].setVScrollBar(False)
        workbench.settings_changed.connect(self._on_settings_changed)

    @property
    def columns(self) -> tuple[DiffColumn, ...]:
        """The columns in use. A file that is all new, or all gone, has nothing to put beside it."""
        both = self.diff and self.diff.old and self.diff.new
        return self._pair if both and self._settings[diff_settings.SIDE_BY_SIDE] else self._pair[1:]

    @property
    def column(self) -> DiffColumn:
        return next((column for column in self.columns if column.hasFocus()), self._pair[1])

    def show_diff(self, diff: Diff, name: str, keep_place: bool = False) -> None:
        top = self.column.firstVisibleLine() if keep_place else 0
        if not (keep_place and self.diff and len(self.diff.hunks) == len(diff.hunks)):
            self._unfolded.clear()
        self.diff = diff
        self.sides.load(diff.shown, name)
        had_keyboard = self.notice.hasFocus()
        self._pages.setCurrentIndex(1)
        if had_keyboard:
            self.setFocus()
        self._lay_out(top)
        self.go_to_hunk(self.current if keep_place else 0, scroll=not keep_place)

    def show_notice(self, title: str, text: str = "") -> None:
        self.diff = None
        had_keyboard = self.column.hasFocus()
        self.notice.title.setText(title)
        self.notice.detail.setText(text)
        self._pages.setCurrentIndex(0)
        if had_keyboard:
            self.notice.setFocus()

    def go_to_hunk(self, index: int, scroll: bool = True) -> None:
        if not (self.diff and self.diff.hunks):
            self.current = 0
            return
        self.current = max(0, min(index, len(self.diff.hunks) - 1))
        for column in self.columns:
            column.setEmptySelection(column.positionFromLine(column.rows.bars[self.current]))
        column, hunk = self._pair[1], self.diff.hunks[self.current]
        first = column.visibleFromDocLine(column.rows.bars[self.current])
        last = first + len(hunk.old) + len(hunk.new)
        top, height = column.firstVisibleLine(), column.linesOnScreen()
        if scroll and not (top <= first and last < top + height):
            column.setFirstVisibleLine(max(0, first - LEAD_ROWS))
        self.refresh()

    def unfold(self, *hunks: int) -> None:
        """Show the unchanged lines before these hunks; before all, given none."""
        if self.diff:
            caret = self.column.caret()[0]
            self._unfolded.update(hunks or range(len(self.diff.hunks) + 1))
            self._lay_out(self.column.firstVisibleLine())
            self.column.setEmptySelection(self.column.positionFromLine(caret))
            if not hunks:
                self.go_to_hunk(self.current)

    def selected_lines(self) -> tuple[set[int], set[int]] | None:
        """The changed lines in the selection. Side by side, a row counts for both columns."""
        rows = self.column.selected_rows() if self.diff else None
        if not rows:
            return None
        found = [column.rows.changed_lines(rows) for column in self.columns]
        lines = found[0][0], found[-1][1]
        return lines if any(lines) else None

    def caret_line(self) -> int:
        """The line of the new version that is nearest to the caret, from 0."""
        stretch = self.column.caret_stretch()
        if not stretch:
            return 0
        inside = stretch.kind in ("same", "added")
        return stretch.new + (self.column.caret()[0] - stretch.row if inside else 0)

    def refresh(self) -> None:
        for column in self.columns:
            column.viewport().update()
        self.moved.emit()

    def _lay_out(self, top: int) -> None:
        assert self.diff
        context = self._settings[diff_settings.CONTEXT]
        kinds: tuple[Column, ...] = ("old", "new") if len(self.columns) == 2 else ("unified",)
        self._pair[0].setVisible(len(kinds) == 2)
        for column, kind in zip(self.columns, kinds, strict=True):
            column.show_rows(DiffLayout(self.diff.shown, kind, context, self._unfolded))
        for column in self.columns:
            column.setFirstVisibleLine(top)

    def _follow_caret(self, column: DiffColumn) -> None:
        if self.diff and column is self.column:
            stretch = column.caret_stretch()
            if stretch and stretch.kind in ("bar", "removed", "added", "filler"):
                self.current = stretch.hunk
            self.refresh()

    def _on_settings_changed(self, keys: set[str]) -> None:
        if self.diff and keys & {diff_settings.SIDE_BY_SIDE.key, diff_settings.CONTEXT.key}:
            self._lay_out(0)
            self.go_to_hunk(self.current)
