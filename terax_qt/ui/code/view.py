"""A themed, highlighted view of a `CodeDocument`. Positions are UTF-8 bytes; lines count from 0."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QWidget
from pyside6_scintilla import Scintilla, ScintillaEdit

from terax_qt.core.schema import editor as editor_settings
from terax_qt.ui.code import look
from terax_qt.ui.code.bidi import Overlay
from terax_qt.ui.code.characters import NEEDS_OVERLAY, Representations
from terax_qt.ui.code.document import CodeDocument
from terax_qt.ui.code.keymap import tidy_keymap
from terax_qt.ui.menus import add_entry, popup_menu
from terax_qt.ui.screen_readers import Reading, SpokenText
from terax_qt.ui.shared_services import SharedServices

Sci = Scintilla
KeyHandler = Callable[[QKeyEvent], bool]
_BRACKETS = b"()[]{}"
# An unmatched bracket is searched to the end of the text, on every move of the caret.
MAX_BRACKET_SEARCH_BYTES = 2 << 20
SPOKEN_BYTES = 50_000
_FONT_KEYS = {
    setting.key
    for setting in (
        editor_settings.FONT_FAMILY,
        editor_settings.LINE_HEIGHT,
        editor_settings.FONT_SIZE,
        editor_settings.LIGATURES,
    )
}
_CHANGE_MASK = sum(1 << marker for marker in look.CHANGE_MARKERS.values())
_FOLD_MASK = 0x7F << Sci.MarkerOutline.FolderEnd
_MOVED = int(Sci.Update.Selection) | int(Sci.Update.Content)


class CodeView(ScintillaEdit):
    """Shows a `CodeDocument`.

    Markers 0-15, indicators 20-31, styles 200-239 and margin 3 are free for its users.
    """

    allows_ligatures = True

    restyled = Signal()  # a user's own styles need setting again
    caret_moved = Signal()
    typed = Signal(str)  # a key put this character, or a new line, before the caret
    change_mark_clicked = Signal(int)
    note_clicked = Signal(QPoint)  # on the screen
    zoom_requested = Signal(int)  # steps of Ctrl and the wheel

    def __init__(
        self,
        services: SharedServices,
        document: CodeDocument | None = None,
        parent: QWidget | None = None,
    ) -> None:
        self.key_filter: KeyHandler | None = None  # True: the key was consumed
        self.claims_key: KeyHandler | None = None  # True: the key is no shortcut
        self.assistants: list[KeyHandler] = []  # popups and the like, asked before the filter
        self.typing_aid: KeyHandler | None = None  # asked last
        self.overlays: list[Callable[[QPainter], None]] = []
        super().__init__(parent)
        self._themes, self._settings = services.themes, services.settings
        self.document = document or CodeDocument(self)
        self.zoom_steps = 0
        self._numbered = True
        self._digits = 0
        self._note: tuple[int, str] | None = None
        self._note_area = QRect()
        self._wheel = 0
        self._representations = Representations(self)
        spoken = SpokenText(self, "EditableText", self._reading)
        self.painted.connect(spoken.changed)
        self._scanned: tuple[object, list[int]] = None, []
        self.setDocPointer(self.document.docPointer())
        self._configure()
        self.restyle()
        self.updateUi.connect(self._on_update)
        self.marginClicked.connect(self._on_margin_clicked)
        self.document.edited.connect(self.fit_numbers)
        self.document.highlighting_changed.connect(self._recolour)
        services.themes.changed.connect(self.restyle)
        services.settings_changed.connect(self._on_settings_changed)

    def take_focus(self) -> None:
        """Scintilla's `setFocus` hides Qt's."""
        QWidget.setFocus(self)

    def caret(self) -> tuple[int, int]:
        """Its line, and its column in characters."""
        position = self.currentPos()
        line = self.lineFromPosition(position)
        if broken := self.document.broken:
            return broken.place(position, line)
        return line, self.countCharacters(self.positionFromLine(line), position)

    def go_to(self, line: int, column: int = 0) -> None:
        position = self.document.stored_position(line, column)
        self.reveal(position, position)

    def reveal(self, anchor: int, caret: int) -> None:
        """Select the range, unfold it, and bring it to the middle if it is out of sight."""
        line = self.lineFromPosition(caret)
        self.ensureVisible(line)
        seen = 0 <= self.visibleFromDocLine(line) - self.firstVisibleLine() < self.linesOnScreen()
        self.setSel(anchor, caret)
        self.chooseCaretX()
        if not seen:
            self.verticalCentreCaret()

    def selected_text(self) -> str:
        start, end = self.selectionStart(), self.selectionEnd()
        if broken := self.document.broken:
            return broken.stored[broken.to_stored(start) : broken.to_stored(end)].decode()
        return self.document.slice(start, end)

    def point_at(self, position: int) -> QPoint:
        """The top left of that character, in the viewport."""
        return QPoint(self.pointXFromPosition(position), self.pointYFromPosition(position))

    def visible_lines(self) -> list[int]:
        first = self.firstVisibleLine()
        rows = range(first, first + self.linesOnScreen() + 2)
        last = self.lineCount() - 1
        return sorted({min(self.docLineFromVisible(row), last) for row in rows})

    def set_line_numbers(self, shown: bool) -> None:
        if shown == self._numbered:
            return
        self._numbered, self._digits = shown, 0
        self.setMarginWidthN(look.NUMBER_MARGIN, 0)
        self.fit_numbers()

    def fit_numbers(self) -> None:
        digits = max(3, len(str(self.lineCount())))
        if self._numbered and digits != self._digits:
            self._digits = digits
            width = self.textWidth(Sci.StylesCommon.LineNumber, "9" * (digits + 2))
            self.setMarginWidthN(look.NUMBER_MARGIN, width)

    def set_ruler(self, column: int) -> None:
        self.setEdgeMode(Sci.EdgeVisualStyle.Line if column else 0)
        self.setEdgeColumn(column)

    def set_change_marks(self, changes: Iterable[tuple[int, int, str]]) -> None:
        """Show git's marks in the gutter.

        Each is a first line, a count, and `added`, `modified` or `removed` (above that line).
        """
        for marker in look.CHANGE_MARKERS.values():
            self.markerDeleteAll(marker)
        for first, count, kind in changes:
            first = min(first, self.lineCount() - 1)
            for line in range(first, first + (1 if kind == "removed" else count)):
                self.markerAdd(line, look.CHANGE_MARKERS[kind])

    def change_mark(self, line: int) -> str | None:
        found = self.markerGet(line)
        return next((kind for kind, bit in look.CHANGE_MARKERS.items() if found >> bit & 1), None)

    def set_line_note(self, line: int | None, text: str = "") -> None:
        note = None if line is None or not text else (line, text)
        if note != self._note:
            self._note = note
            self.viewport().update()

    def line_note(self) -> tuple[int, str] | None:
        return self._note

    def restyle(self) -> None:
        size = max(6, self._settings[editor_settings.FONT_SIZE] + self.zoom_steps)
        self.code_font = self._themes.monospace(size, self._settings[editor_settings.FONT_FAMILY])
        self.theme = self._themes.editor
        look.space_lines(
            self, self.code_font.pixelSize(), self._settings[editor_settings.LINE_HEIGHT]
        )
        look.apply_look(self, self.theme, self.code_font, self.document.roles)
        ligatures = self.allows_ligatures and self._settings[editor_settings.LIGATURES]
        self._representations.set_ligatures(ligatures)
        if self._numbered:
            self.setMarginWidthN(look.CHANGE_MARGIN, round(self.code_font.pixelSize() * 0.8))
            self.setMarginWidthN(look.FOLD_MARGIN, self.code_font.pixelSize())
        self._digits = 0
        self.fit_numbers()
        self.restyled.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if self.claims_key and self.claims_key(event):
                event.accept()
                return True
        elif event.type() == QEvent.Type.DevicePixelRatioChange:
            self.restyle()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.accept()
        if any(assistant(event) for assistant in list(self.assistants)):
            return
        revision, text = self.document.revision, event.text()
        if not any(handler and handler(event) for handler in (self.key_filter, self.typing_aid)):
            super().keyPressEvent(event)
        if text and self.document.revision != revision:
            caret = self.currentPos()
            if text == "\r" or self.document.slice(self.positionBefore(caret), caret) == text:
                self.typed.emit(text.replace("\r", "\n"))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._wheel += event.angleDelta().y()
        if steps := int(self._wheel / 120):
            self._wheel -= steps * 120
            self.zoom_requested.emit(steps)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_on_note = self._note and self._note_area.contains(event.position().toPoint())
        if is_on_note and event.button() == Qt.MouseButton.LeftButton:
            self.note_clicked.emit(event.globalPosition().toPoint())
        else:
            super().mousePressEvent(self._in_stored_order(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(self._in_stored_order(event) if event.buttons() else event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(self._in_stored_order(event))

    def _in_stored_order(self, event: QMouseEvent) -> QMouseEvent:
        """Return the event, mirrored if it is over right-to-left text."""
        if not (lines := self._scan_visible_text()):
            return event
        point = Overlay(self, self.document, lines).stored_point(event.position())
        held = event.button(), event.buttons(), event.modifiers()
        return QMouseEvent(event.type(), point, event.globalPosition(), *held)

    def _scan_visible_text(self) -> list[int]:
        """Give special characters in sight their look. Return the lines that need an `Overlay`."""
        document, lines = self.document, self.visible_lines()
        state = document.revision, document.length(), lines
        if state != self._scanned[0]:
            texts = {n: text for n in lines if not (text := document.line_text(n)).isascii()}
            self._representations.cover(list(texts.values()))
            self._scanned = state, [n for n, text in texts.items() if NEEDS_OVERLAY.search(text)]
        return self._scanned[1]

    def _reading(self) -> Reading:
        """Of a long document, a screen reader gets the part around the caret."""
        caret, length = self.currentPos(), self.document.length()
        first = self.positionBefore(max(caret // SPOKEN_BYTES - 1, 0) * SPOKEN_BYTES + 1)
        last = self.positionAfter(min(first + 3 * SPOKEN_BYTES, length))
        before, after = (
            self.document.slice(*span).replace("\r\n", "\n")
            for span in ((first, caret), (caret, last))
        )
        return before + after, len(before)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = popup_menu(self)
        add_entry(menu, "Copy", self.copy, not self.selectionEmpty())
        add_entry(menu, "Select all", self.selectAll)
        menu.popup(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        self.document.highlight(self.visible_lines())
        overlaid = self._scan_visible_text()
        super().paintEvent(event)
        if overlaid:
            overlay = Overlay(self, self.document, filter(self.lineVisible, overlaid))
            with QPainter(self.viewport()) as painter:
                overlay.paint(painter, event.region(), self.code_font, self.theme.warning)
        if self._note or self.overlays:
            with QPainter(self.viewport()) as painter:
                left = sum(map(self.marginWidthN, range(self.margins())))
                painter.setClipRect(self.viewport().rect().adjusted(left, 0, 0, 0))
                painter.setFont(self.code_font)
                painter.setPen(QColor(self.theme.muted))
                for paint in self.overlays or [self._paint_note]:
                    paint(painter)

    def _paint_note(self, painter: QPainter) -> None:
        self._note_area = QRect()
        if self._note and self._note[0] in self.visible_lines():
            line, text = self._note
            start = self.point_at(self.lineEndPosition(line)) + QPoint(
                3 * self.code_font.pixelSize(), 0
            )
            width = painter.fontMetrics().horizontalAdvance(text) + 2
            area = self._note_area = QRect(start.x(), start.y(), width, self.textHeight(line))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)

    def _configure(self) -> None:
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Code")
        self.setIdleStyling(Sci.IdleStyling.ToVisible)
        self.setModEventMask(0)
        self.setCommandEvents(False)
        self.setBufferedDraw(False)
        self.setLayoutCache(Sci.LineCache.Page)
        self.setScrollWidth(1)
        self.setScrollWidthTracking(True)
        self.setCaretWidth(2)
        self.setWhitespaceSize(2)
        self.setXCaretPolicy(int(Sci.CaretPolicy.Slop) | int(Sci.CaretPolicy.Even), 60)
        self.setWrapIndentMode(Sci.WrapIndentMode.Same)
        self.usePopUp(Sci.PopUp.Never)
        self.braceHighlightIndicator(True, look.BRACKET)
        self.setMarginTypeN(look.NUMBER_MARGIN, Sci.MarginType.Number)
        self.setMarginTypeN(look.CHANGE_MARGIN, Sci.MarginType.Colour)
        for margin, mask in ((look.CHANGE_MARGIN, _CHANGE_MASK), (look.FOLD_MARGIN, _FOLD_MASK)):
            self.setMarginMaskN(margin, mask)
            self.setMarginSensitiveN(margin, True)
            self.setMarginCursorN(margin, Sci.CursorShape.Arrow)
        self.setMarginCursorN(look.NUMBER_MARGIN, Sci.CursorShape.Arrow)
        self.setAutomaticFold(int(Sci.AutomaticFold.Show) | int(Sci.AutomaticFold.Change))
        self.setDefaultFoldDisplayText(" ⋯ ")
        self.foldDisplayTextSetStyle(Sci.FoldDisplayTextStyle.Standard)
        tidy_keymap(self)

    def _recolour(self) -> None:
        look.colour_text(self, self.theme, self.document.roles)
        self.restyled.emit()

    def _on_update(self, updated: int) -> None:
        if updated & _MOVED:
            self.braceHighlight(*self.bracket_pair())
            self.caret_moved.emit()

    def bracket_pair(self) -> tuple[int, int]:
        """The bracket beside the caret and its partner, or -1 twice."""
        caret = self.currentPos()
        if self.length() <= MAX_BRACKET_SEARCH_BYTES:
            for position in (caret - 1, caret):
                is_bracket = position >= 0 and self.charAt(position) & 0xFF in _BRACKETS
                if is_bracket and (partner := self.braceMatch(position, 0)) >= 0:
                    return position, partner
        return -1, -1

    def _on_margin_clicked(self, position: int, _modifiers: int, margin: int) -> None:
        line = self.lineFromPosition(position)
        if margin == look.FOLD_MARGIN and self.foldLevel(line) & int(Sci.FoldLevel.HeaderFlag):
            self.toggleFold(line)
        elif margin == look.CHANGE_MARGIN and self.change_mark(line):
            self.change_mark_clicked.emit(line)

    def _on_settings_changed(self, keys: set[str]) -> None:
        if keys & _FONT_KEYS:
            self.restyle()
