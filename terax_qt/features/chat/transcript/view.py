"""The scrolling transcript. Only the latest entries are widgets, however long the chat is."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from terax_qt.core.lazy import lazy_modules
from terax_qt.features.chat.transcript.fold import Fold
from terax_qt.features.chat.transcript.handlers import Handlers
from terax_qt.features.chat.transcript.timeline import Entry, Timeline
from terax_qt.ui.text import TextBlock
from terax_qt.ui.widgets import STRETCH, Button, Glyph, Label, column, row

if TYPE_CHECKING:
    from terax_qt.features.chat.transcript import rows
    from terax_qt.features.chat.transcript.rows import Row
else:
    [rows] = lazy_modules(__package__, "rows")

PAGE = 30
LAYOUT_MS = 100  # that new rows get to reach their height


class Transcript(QScrollArea):
    """Shows a timeline's entries as rows."""

    def __init__(self, handlers: Handlers) -> None:
        super().__init__()
        self._handlers = handlers
        self._timeline = Timeline()
        self.rows: dict[Entry, Row] = {}
        self._first = self._end = 0  # the entries that have rows
        self._from_bottom: int | None = 0  # kept while the content's height changes
        self._discarded: list[Row] = []
        self._sweep = QTimer(self, interval=10)
        self._sweep.timeout.connect(self._destroy_one)
        self.earlier = Button("Show earlier messages", self._show_earlier, look="flat")
        self._column = column(spacing=2)
        self._busy = QWidget()
        waiting = (Glyph("circle-dashed", "accent", 1.1), Label("Working…", "muted"), STRETCH)
        self._busy.setLayout(row(*waiting, margins=4, spacing=7))
        page = QWidget()
        page.setObjectName("page")
        parts = (row(STRETCH, self.earlier, STRETCH), self._column, self._busy, STRETCH)
        layout = column(*parts, margins=(12, 2, 12, 8), spacing=2)
        # Or a growing answer first squeezes all the rows, and the page grows a turn later.
        layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        page.setLayout(layout)
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setAccessibleName("Chat")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().rangeChanged.connect(self._hold_position)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        handlers.workbench.themes.changing.connect(self._empty_rows)
        handlers.workbench.themes.changed.connect(self._rebuild)
        self._rebuild()

    def set_timeline(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._rebuild()

    def refresh(self, working: bool = False) -> None:
        timeline = self._timeline
        for entry in timeline.touched & self.rows.keys():
            self.rows[entry].refresh()
        timeline.touched.clear()
        total = len(timeline.entries)
        if self._from_bottom == 0 and total - self._first > 2 * PAGE:
            self._drop_before(total - PAGE)
        for entry in timeline.entries[self._end :]:
            self._insert(entry, -1)
        self._end = total
        self.earlier.setVisible(self._first > 0)
        self._busy.setVisible(working and timeline.is_silent)

    def reveal(self, entry: Entry, text: str) -> None:
        """Scroll to an entry and select that text in it. Earlier rows are built a few at a time."""
        if entry not in self._timeline.entries:
            return
        if entry not in self.rows:
            self._show_earlier()
            QTimer.singleShot(1, self, partial(self.reveal, entry, text))
            return
        self._from_bottom, found = None, self.rows[entry]
        if isinstance(found, Fold):
            found.set_open(True)
        QTimer.singleShot(LAYOUT_MS, found, partial(self._select, found, text))

    def _select(self, found: Row, text: str) -> None:
        place: QWidget = found
        point = QPoint()
        for block in found.findChildren(TextBlock):
            if not (match := block.document().find(text)).isNull():
                block.setTextCursor(match)
                place, point = block, block.cursorRect().center()
                break
        top = place.mapTo(self.viewport(), point).y() + self.verticalScrollBar().value()
        self.verticalScrollBar().setValue(top - self.height() // 3)

    def follow(self) -> None:
        self._from_bottom = 0
        self._hold_position()

    def _rebuild(self) -> None:
        self._clear()
        self._first = self._end = max(0, len(self._timeline.entries) - PAGE)
        self.follow()
        self.refresh()

    def _clear(self) -> None:
        self._discard(list(self.rows))

    def _empty_rows(self) -> None:
        """Or Qt would lay out all their text again, just before the rows are replaced."""
        self._clear()
        for block in self.findChildren(TextBlock):
            block.clear()

    def _drop_before(self, index: int) -> None:
        self._discard(self._timeline.entries[self._first : min(index, self._end)])
        self._first, self._end = index, max(index, self._end)

    def _discard(self, entries: Iterable[Entry]) -> None:
        for widget in map(self.rows.pop, entries):
            self._column.removeWidget(widget)
            widget.hide()
            self._discarded.append(widget)
            self._sweep.start()

    def _destroy_one(self) -> None:
        """Destroy one old row. A page of rows at once would stall the window."""
        self._discarded.pop().deleteLater()
        if not self._discarded:
            self._sweep.stop()

    def _insert(self, entry: Entry, position: int) -> None:
        widget = self.rows[entry] = rows.row_for(entry, self._handlers)
        self._column.insertWidget(position, widget)
        widget.refresh()

    def _show_earlier(self) -> None:
        bar = self.verticalScrollBar()
        self._from_bottom = max(1, bar.maximum() - bar.value())
        first = max(0, self._first - PAGE)
        for entry in reversed(self._timeline.entries[first : self._first]):
            self._insert(entry, 0)
        self._first = first
        self.earlier.setVisible(first > 0)

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._from_bottom = 0 if bar.sliderPosition() >= bar.maximum() - 4 else None

    def _hold_position(self) -> None:
        if self._from_bottom is not None:
            bar = self.verticalScrollBar()
            bar.setValue(bar.maximum() - self._from_bottom)
