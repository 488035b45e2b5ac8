"""The terminal widget: a display of a session, plus keys, mouse, IME, clipboard and drops."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QClipboard, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from terax_qt.core.schema import terminal as options
from terax_qt.core.settings import Settings
from terax_qt.features.terminal.view.display import TerminalDisplay
from terax_qt.features.terminal.view.keyboard import Keyboard
from terax_qt.features.terminal.view.pictures import decode_file
from terax_qt.features.terminal.view.pointer import Pointer
from terax_qt.features.terminal.view.transfer import quote_path, text_of
from terax_qt.ui.screen_readers import SpokenText
from terax_qt.ui.tasks import Tasks
from terax_qt.vt import images, keys
from terax_qt.vt.grid import Point
from terax_qt.vt.keys import Key
from terax_qt.vt.paste import runs_on_paste
from terax_qt.vt.viewport import Viewport

FLASH_MS = 120
_SCROLL_KEYS = {"page_up": -1, "page_down": 1, "home": -(1 << 20), "end": 1 << 20}


class Pasted(NamedTuple):
    """Text that the user pasted, kept to be sent to other panes."""

    text: str


Input = Key | Pasted | str


class TerminalView(TerminalDisplay):
    """Adds input to a terminal's display."""

    typed = Signal(object)
    menu_requested = Signal(QPoint)
    focused = Signal()
    pointer_left = Signal()

    def __init__(self, viewport: Viewport, settings: Settings, tasks: Tasks) -> None:
        super().__init__(viewport, settings)
        self.mouse_filters: list[Callable[[QMouseEvent, Point], bool]] = []
        self.key_filters: list[Callable[[QKeyEvent], bool]] = []
        self.quote_file: Callable[[str], str] = quote_path
        self.confirm_paste: Callable[[str, Callable[[], None]], object] | None = None
        self.keyboard = Keyboard()
        self._keys_down: set[str] = set()
        self._pointer_shape: Qt.CursorShape | None = None
        self._pointer = Pointer(self)
        self._pointer.selected.connect(self._offer_selection)
        self._pointer.paste_requested.connect(self._paste_primary)
        self._pointer.menu_requested.connect(self.menu_requested)
        self.setAccessibleName("Terminal")
        self.frame_shown.connect(SpokenText(self, "Terminal", self.session.reading).changed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        images.set_decoder(decode_file)
        stops = [
            self.session.damaged.connect(tasks.forwarder(self.pacer.request, self)),
            self.session.clipboard_written.connect(tasks.forwarder(self._write_clipboard, self)),
            self.session.bell.connect(tasks.forwarder(self._ring, self)),
        ]
        self.destroyed.connect(lambda: [stop() for stop in stops])

    def select(self, start: Point, end: Point) -> None:
        self.viewport.selection.set(start, end)
        self.redraw()

    def select_all(self) -> None:
        self.select(Point(0, 0), Point(1 << 31, 0))

    def clear_selection(self) -> None:
        if self.viewport.selection.span():
            self.viewport.selection.clear()
            self.redraw()

    def selected_text(self) -> str:
        return self.viewport.selection.text()

    def copy(self) -> None:
        if text := self.selected_text():
            QApplication.clipboard().setText(text)

    def paste(self, primary: bool = False) -> None:
        data = QApplication.clipboard().mimeData(_clipboard_mode(primary))
        self.paste_text(text_of(data, self.quote_file))

    def paste_text(self, text: str) -> None:
        if self.confirm_paste and runs_on_paste(text) and not self.session.modes().bracketed_paste:
            self.confirm_paste(text, lambda: self._enter(Pasted(text)))
        elif text:
            self._enter(Pasted(text))

    def send_text(self, text: str) -> None:
        self._enter(text)

    def replay(self, entered: Input) -> None:
        """Send what `typed` announced, encoded for the modes of this terminal."""
        if isinstance(entered, Pasted):
            self.session.paste(entered.text)
        elif isinstance(entered, str):
            self.session.write(entered.encode(errors="replace"))
        else:
            data = keys.encode_key(entered, self.session.modes())
            self.session.write(data)
            if not data or entered.action == keys.RELEASE or keys.is_modifier(entered):
                return
        self.clear_selection()
        self.scroll_to_bottom()
        self.pacer.expect_echo()

    def set_pointer(self, shape: Qt.CursorShape | None) -> None:
        self._pointer_shape = shape
        self.setCursor(shape or Qt.CursorShape.IBeamCursor)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            key = self._translate(event)
            if key and key.text and _belongs_to_terminal(key):
                event.accept()
                return True
        return super().event(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        return False  # Tab is the shell's

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if any(consumes(event) for consumes in list(self.key_filters)):
            return
        key = self._translate(event)
        if key is None:
            return
        if key.mods == keys.SHIFT and key.name in _SCROLL_KEYS and not self.alternate:
            self.scroll_by(_SCROLL_KEYS[key.name] * max(self.rows - 1, 1))
        elif key[:2] == ("insert", keys.SHIFT):
            self._paste_primary()
        else:
            self._keys_down.add(key.name)
            self._enter(key)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        key = None if event.isAutoRepeat() else self._translate(event)
        if key and key.name in self._keys_down:  # not the end of an app shortcut
            self._keys_down.remove(key.name)
            self._enter(key)

    def inputMethodEvent(self, event: QtGui.QInputMethodEvent) -> None:
        text, kinds = event.preeditString(), QtGui.QInputMethodEvent.AttributeType
        cursors = (item.start for item in event.attributes() if item.type == kinds.Cursor)
        self.set_preedit(text, next(cursors, len(text)))
        if event.commitString():
            self._enter(event.commitString())

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> Any:
        if query == Qt.InputMethodQuery.ImCursorRectangle:
            x, y = self.frame.cursor[:2] if self.frame.cursor else (0, self.rows - 1)
            return self.cell_rect(Point(self.top + y, x)).toRect()
        if query == Qt.InputMethodQuery.ImFont:
            return self.cell_font()
        return super().inputMethodQuery(query)

    def focusInEvent(self, event: QtGui.QFocusEvent) -> None:
        self._report_focus(b"\x1b[I")
        self.focused.emit()

    def focusOutEvent(self, event: QtGui.QFocusEvent) -> None:
        self._keys_down.clear()
        self._report_focus(b"\x1b[O")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._is_filtered(event):
            self._pointer.press(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer.is_busy or not self._is_filtered(event):
            self._pointer.move(event)
        if self._pointer_shape is None:
            shapes, reported = Qt.CursorShape, self._pointer.goes_to_program(event)
            self.setCursor(shapes.ArrowCursor if reported else shapes.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_filtered(event)
        self._pointer.release(event)

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        self._pointer.wheel(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer_left.emit()

    def contextMenuEvent(self, event: QtGui.QContextMenuEvent) -> None:
        if event.reason() == QtGui.QContextMenuEvent.Reason.Keyboard:
            self.menu_requested.emit(event.globalPos())

    def dragEnterEvent(self, event: QtGui.QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            _accept_as_copy(event)

    def dragMoveEvent(self, event: QtGui.QDragMoveEvent) -> None:
        _accept_as_copy(event)

    def dropEvent(self, event: QtGui.QDropEvent) -> None:
        _accept_as_copy(event)
        self.setFocus()
        self.paste_text(text_of(event.mimeData(), self.quote_file))

    def _translate(self, event: QKeyEvent) -> Key | None:
        return self.keyboard.translate(event, self.settings[options.OPTION_AS_ALT])

    def _enter(self, entered: Input) -> None:
        self.replay(entered)
        self.typed.emit(entered)

    def _is_filtered(self, event: QMouseEvent) -> bool:
        point = self.point_at(event.position())
        return any(consumes(event, point) for consumes in list(self.mouse_filters))

    def _report_focus(self, report: bytes) -> None:
        if self.session.modes().focus_events:
            self.session.write(report)
        self.redraw()

    def _offer_selection(self) -> None:
        clipboard = QApplication.clipboard()
        if clipboard.supportsSelection() and (text := self.selected_text()):
            clipboard.setText(text, QClipboard.Mode.Selection)
        if self.settings[options.COPY_ON_SELECT]:
            self.copy()

    def _paste_primary(self) -> None:
        self.paste(primary=True)

    def _write_clipboard(self, text: str, primary: bool) -> None:
        if self.settings[options.CLIPBOARD_WRITE]:
            QApplication.clipboard().setText(text, _clipboard_mode(primary))

    def _ring(self) -> None:
        if self.settings[options.BELL] == "sound":
            QApplication.beep()
        elif self.settings[options.BELL] == "visual" and self.isVisible():
            self.flash(True)
            QTimer.singleShot(FLASH_MS, self, lambda: self.flash(False))


def _belongs_to_terminal(key: Key) -> bool:
    """Typed text, and the control characters that programs count on, are never shortcuts."""
    is_control = key.mods == keys.CTRL and (key.name.isalpha() or key.name in "[]\\ ")
    is_control |= key.mods == keys.CTRL | keys.SHIFT and key.text in "_^@"
    return is_control or not key.mods & ~keys.SHIFT


def _clipboard_mode(primary: bool) -> QClipboard.Mode:
    has_primary = primary and QApplication.clipboard().supportsSelection()
    return QClipboard.Mode.Selection if has_primary else QClipboard.Mode.Clipboard


def _accept_as_copy(event: QtGui.QDropEvent) -> None:
    """Accepted as a move, the file would be deleted where it came from."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
