"""One column of a diff on Scintilla. Rows are coloured only once they come into sight."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from terax_qt.services.diff import Diff
from terax_qt.services.diff.words import Span, word_changes
from terax_qt.ui.code.colours import bgr
from terax_qt.ui.code.view import CodeView, Sci
from terax_qt.ui.diff.bars import Hunks
from terax_qt.ui.diff.highlighting import RowsDocument, Sides
from terax_qt.ui.diff.layout import DiffLayout, Stretch
from terax_qt.ui.diff.painting import DiffRowPainter, Gutter, Target, line_colour
from terax_qt.ui.screen_readers import Reading

if TYPE_CHECKING:
    from terax_qt.ui.workbench import Workbench

SPOKEN_ROWS = 200
MAX_WRAPPED_BYTES = 1 << 20
_MARKERS = {"removed": 0, "added": 1}
_INDICATORS = {"removed": 20, "added": 21}
_GUTTER = 3
# These draw nothing, or reorder the text around them, and so could hide what a change does.
_INVISIBLE = (
    0x200B,
    0x200E,
    0x200F,
    0x2060,
    0xFEFF,
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
)


class DiffColumn(CodeView):
    """Shows one side of a diff, or both in one column."""

    document: RowsDocument

    allows_ligatures = False  # half of a joined `>=` could not be marked

    def __init__(self, workbench: Workbench, hunks: Hunks, sides: Sides, parent: QWidget) -> None:
        super().__init__(workbench, RowsDocument(sides, parent), parent)
        self.document.unfinished.connect(self.viewport().update, Qt.ConnectionType.QueuedConnection)
        self._hunks = hunks
        self.rows = DiffLayout(Diff("", ""), "unified", 0, ())
        self.targets: list[Target] = []
        self.pointer = QPoint(-1, -1)
        self._gutter = Gutter(0, 0)
        self._coloured: set[int] = set()
        self._words: dict[int, tuple[list[Span], list[Span]]] = {}
        self.setAccessibleName("Changes")
        self.setReadOnly(True)
        self.setAutomaticFold(0)
        self.set_line_numbers(False)
        for margin in range(self.margins()):
            self.setMarginWidthN(margin, 0)
        self.setMarginTypeN(_GUTTER, Sci.MarginType.Colour)
        self.setMarginMaskN(_GUTTER, 0)
        for code in _INVISIBLE:
            self.setRepresentation(chr(code), f"U+{code:04X}")
        self.key_filter = self._on_key
        self.restyled.connect(self._apply_colours)
        self._apply_colours()

    def show_rows(self, rows: DiffLayout) -> None:
        self.rows, self.targets = rows, []
        self._coloured.clear()
        self._words.clear()
        self.document.show_rows(rows)
        self.markerDeleteAll(-1)
        self.showLines(0, self.lineCount() - 1)
        for stretch in rows.stretches:
            if stretch.kind == "hidden":
                self.hideLines(stretch.row, stretch.row + stretch.rows - 1)
        # Two columns could not stay level if each wrapped its own lines.
        wraps = rows.column == "unified" and self.length() <= MAX_WRAPPED_BYTES
        self.setWrapMode(Sci.Wrap.Word if wraps else 0)
        self.setScrollWidth(1)
        self._fit_gutter()

    def caret_stretch(self) -> Stretch | None:
        return self.rows.at(self.lineFromPosition(self.currentPos()))

    def _reading(self) -> Reading:
        """Colour and the gutter cannot be heard, so each changed line gets its sign."""
        row, column = self.caret()
        first, lines, caret = max(row // SPOKEN_ROWS - 1, 0) * SPOKEN_ROWS, list[str](), 0
        for number in range(first, min(first + 3 * SPOKEN_ROWS, self.lineCount())):
            kind = stretch.kind if (stretch := self.rows.at(number)) else ""
            sign = {"added": "+ ", "removed": "- "}.get(kind, "")
            if number == row:
                caret = sum(len(line) + 1 for line in lines) + len(sign) + column
            if kind != "hidden":
                lines.append(sign + self.document.line_text(number)[:2000].rstrip("\r\n"))
        return "\n".join(lines), caret

    def selected_rows(self) -> range:
        start, end = self.selectionStart(), self.selectionEnd()
        if start == end:
            return range(0)
        return range(self.lineFromPosition(start), self.lineFromPosition(end - 1) + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        visible = [(row, found) for row in self.visible_lines() if (found := self.rows.at(row))]
        visible = [(row, stretch) for row, stretch in visible if stretch.kind != "hidden"]
        for row, stretch in visible:
            if stretch.kind in _MARKERS and row not in self._coloured:
                self._colour(row, stretch)
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            rows = DiffRowPainter(self, painter, self.rows, self._hunks, self._gutter, self.pointer)
            for row, stretch in visible:
                rows.paint(row, stretch)
        self.targets = rows.targets

    def mousePressEvent(self, event: QMouseEvent) -> None:
        target = self._target_at(event)
        if target and event.button() == Qt.MouseButton.LeftButton:
            self.targets = []
            self.viewport().update()
            target[2]()
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click may have brought another hunk's button under the pointer.
        if not self._target_at(event):
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        target = self._target_at(event)
        if target or any(area.contains(self.pointer) for area, _, _ in self.targets):
            self.viewport().update()
            shape = Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.IBeamCursor
            self.viewport().setCursor(shape)
        self.pointer = event.position().toPoint()

    def _target_at(self, event: QMouseEvent) -> Target | None:
        point = event.position().toPoint()
        return next((target for target in self.targets if target[0].contains(point)), None)

    def _on_key(self, event: QKeyEvent) -> bool:
        stretch = self.caret_stretch()
        opens = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if opens and stretch and stretch.kind == "fold":
            self._hunks.unfold(stretch.hunk)
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self.window().focusNextPrevChild(event.key() == Qt.Key.Key_Tab)
        else:
            return False
        return True

    def _colour(self, row: int, stretch: Stretch) -> None:
        self._coloured.add(row)
        self.markerAdd(row, _MARKERS[stretch.kind])
        diff, hunk = self.rows.diff, self.rows.diff.hunks[stretch.hunk]
        if stretch.hunk not in self._words:
            old = diff.old_lines[hunk.old_start : hunk.old_end]
            self._words[stretch.hunk] = word_changes(
                old, diff.new_lines[hunk.new_start : hunk.new_end]
            )
        self.setIndicatorCurrent(_INDICATORS[stretch.kind])
        for span in self._words[stretch.hunk][stretch.kind == "added"]:
            if span.line == row - stretch.row:
                start, end = (self.document.position_of(row, edge) for edge in span[1:])
                self.indicatorFillRange(start, end - start)

    def _apply_colours(self) -> None:
        for kind, colour in (("removed", self.theme.error), ("added", self.theme.success)):
            self.markerDefine(_MARKERS[kind], Sci.MarkerSymbol.Background)
            self.markerSetBack(_MARKERS[kind], bgr(line_colour(self.theme, kind)))
            indicator = _INDICATORS[kind]
            self.indicSetStyle(indicator, Sci.IndicatorStyle.FullBox)
            self.indicSetFore(indicator, bgr(colour))
            self.indicSetUnder(indicator, True)
            self.indicSetAlpha(indicator, 60)
            self.indicSetOutlineAlpha(indicator, 60)
        self.resetElementColour(Sci.Element.CaretLineBack)
        self.setMarginBackN(_GUTTER, bgr(self.theme.background))
        self._fit_gutter()

    def _fit_gutter(self) -> None:
        diff = self.rows.diff
        digits = max(3, len(str(max(len(diff.old_lines), len(diff.new_lines)))))
        digit = self.textWidth(Sci.StylesCommon.LineNumber, "9")
        number, numbers = (digits + 1) * digit, 2 if self.rows.column == "unified" else 1
        self._gutter = Gutter(number * numbers + 3 * digit, number)
        self.setMarginWidthN(_GUTTER, self._gutter.width)
        self.setMarginLeft(0)
