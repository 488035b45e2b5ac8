"""Makes shortcuts work on Linux when no Latin keyboard layout is loaded.

Qt then reports Ctrl+С with its Cyrillic letter, which no shortcut has. Other systems translate it.
"""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QWindow
from PySide6.QtWidgets import QApplication

_US_BY_KEYCODE = {
    code: letter
    for first, letters in ((24, "qwertyuiop[]"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for code, letter in enumerate(letters, first)
}
_LAST_LATIN, _FIRST_SPECIAL_KEY = 0x2FF, 0x01000000


def latin_key(event: QKeyEvent) -> str:
    """What a US keyboard has in the place of a key from another script. Empty for other keys."""
    is_foreign = _LAST_LATIN < event.key() < _FIRST_SPECIAL_KEY
    return _US_BY_KEYCODE.get(event.nativeScanCode(), "") if is_foreign else ""


class LatinKeys(QObject):
    """Sends the Latin key in place of such a key that is pressed with Ctrl, in every window."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        application.focusWindowChanged.connect(self._follow)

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

    def _follow(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)
