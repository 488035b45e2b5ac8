"""Ctrl+Tab: tabs in the order of last use. Letting go of Ctrl picks one."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent

from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window

_HELD_KEYS = (Qt.Key.Key_Control, Qt.Key.Key_Meta, Qt.Key.Key_Alt)
_HELD = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.MetaModifier
    | Qt.KeyboardModifier.AltModifier
)


class RecentTabs(Picker):
    """The picker that switches between recent tabs."""

    @classmethod
    def open(cls, window: Window, step: int) -> None:
        tabs = window.space.recent
        if showing := [each for each in window.findChildren(cls) if each.isVisible()]:
            showing[0].step(step)
        elif len(tabs) > 1 and not QGuiApplication.keyboardModifiers() & _HELD:
            window.focus_pane(tabs[step].pane)
        elif len(tabs) > 1:
            items = [
                Item(tab.title(), tab.pane, tab.pane.folder() or "", icon=tab.pane.icon())
                for tab in tabs
            ]
            cls(window, "Recent tabs", window.focus_pane, items, current=step % len(tabs))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        released = event.type() == QEvent.Type.KeyRelease
        if released and isinstance(event, QKeyEvent) and event.key() in _HELD_KEYS:
            self.pick()
            return True
        return super().eventFilter(watched, event)
