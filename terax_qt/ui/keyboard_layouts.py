"""Makes shortcuts and typing agree with keyboard layouts other than the US one."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QWindow
from PySide6.QtWidgets import QApplication

_US_BY_KEYCODE = {
    code: letter
    for first, letters in ((24, "qwertyuiop[]"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for code, letter in enumerate(letters, first)
}
_LAST_LATIN, _FIRST_SPECIAL_KEY = 0x2FF, 0x01000000
WINDOWS_ALTGR = 0x02 | 0x40  # the left Ctrl and the right Alt, in Qt's native modifiers


def latin_key(event: QKeyEvent) -> str:
    """What a US keyboard has in the place of a key from another script. Empty for other keys."""
    is_foreign = _LAST_LATIN < event.key() < _FIRST_SPECIAL_KEY
    return _US_BY_KEYCODE.get(event.nativeScanCode(), "") if is_foreign else ""


def is_altgr_text(event: QKeyEvent) -> bool:
    """Whether Windows typed a character with AltGr, which it reports as Ctrl and Alt."""
    return event.nativeModifiers() & WINDOWS_ALTGR == WINDOWS_ALTGR and event.text() > " "


class _WindowFilter(QObject):
    """Sees each window's keys before its shortcuts and widgets do."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        application.focusWindowChanged.connect(self._follow)

    def _follow(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)


class AltGrKeys(_WindowFilter):
    """On Windows, keeps German `[` and Polish `ć` from being taken for Ctrl+Alt shortcuts."""

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not is_altgr_text(event):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        elif target := QApplication.focusWidget():
            plain = Qt.KeyboardModifier.NoModifier
            key = ord(event.text()[0].upper()[0])
            typed = QKeyEvent(event.type(), key, plain, event.text(), event.isAutoRepeat())
            QApplication.sendEvent(target, typed)
        return True


class LatinKeys(_WindowFilter):
    """On Linux with no Latin layout loaded, Qt reports Ctrl+С with its Cyrillic letter.

    This sends the Latin key in its place, as the other systems do.
    """

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() not in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            return False
        assert isinstance(event, QKeyEvent)
        held, target = event.modifiers(), QApplication.focusWidget()
        if not (held & Qt.KeyboardModifier.ControlModifier and target and latin_key(event)):
            return False
        key = ord(latin_key(event).upper())
        QApplication.sendEvent(target, QKeyEvent(event.type(), key, held, "", event.isAutoRepeat()))
        return True
