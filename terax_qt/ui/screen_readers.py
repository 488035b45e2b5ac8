"""Gives a widget that draws its own text a voice. It costs nothing until a screen reader runs."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QWidget

Reading = tuple[str, int]  # the text, and the caret's place in it
UPDATE_MS = 40


class SpokenText(QObject):
    """Keeps a screen reader up to date with a widget's text and caret."""

    def __init__(self, widget: QWidget, role: str, read: Callable[[], Reading]) -> None:
        """`role` names a `QAccessible.Role`."""
        super().__init__(widget)
        self._widget, self._role, self._read = widget, role, read
        self._show: Callable[[str, int], None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=UPDATE_MS)
        self._timer.timeout.connect(self._update)

    def changed(self) -> None:
        if QAccessible.isActive() and not self._timer.isActive():
            self._timer.start()

    def _update(self) -> None:
        from terax_qt.ui.accessible_text import TextMirror

        self._show = self._show or TextMirror(self._widget, self._role).show_text
        self._show(*self._read())


def announce(source: QWidget, message: str) -> None:
    """Have a screen reader say this, wherever the keyboard is."""
    if QAccessible.isActive():
        from PySide6.QtGui import QAccessibleAnnouncementEvent

        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, message))
