"""Keeps what is typed while a panel loads, so that it goes to the panel and not to the shell."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid


class TypeAhead(QWidget):
    """Holds the keyboard, unseen, until `replay`."""

    def __init__(self, window: QWidget) -> None:
        self._keys: list[QKeyEvent] = []
        super().__init__(window)
        self._before = window.focusWidget()
        self.setAccessibleName("Loading")
        self.setGeometry(-1, -1, 1, 1)
        self.show()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # a shortcut waits for its turn too
            event.accept()
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            self._keys.append(QKeyEvent(event.type(), event.key(), event.modifiers(), event.text()))
            return True
        return super().event(event)

    def replay(self) -> None:
        """Send the keys to what took the keyboard. If nothing did, give it back without them."""
        window = self.window()
        if window.focusWidget() in (self, self._before):
            self._keys.clear()
            if self._before and isValid(self._before):
                self._before.setFocus()
        self.hide()
        self.deleteLater()
        for key in self._keys:
            QApplication.sendEvent(window.focusWidget() or window, key)
