"""The field in which a name is typed, over its row."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from terax_qt.ui.widgets import Label, Surface, column


class NameEditor(QLineEdit):
    """The field in which a file's name is typed.

    It stays open until `finish`, so that a refused name can be corrected.
    """

    def __init__(
        self,
        parent: QWidget,
        path: str,
        name: str,
        on_enter: Callable[[str], object],
        on_end: Callable[[], object],
    ) -> None:
        super().__init__(name, parent)
        self.path = path
        self.problem = Label(tone="error", size="small", wrap=True)
        self._on_enter = on_enter
        self._on_end: Callable[[], object] | None = on_end
        self._card = Surface("card", column(self.problem, margins=6))
        self._card.setParent(parent)
        self.setAccessibleName("Name")
        self.textEdited.connect(self._card.hide)
        self.show()
        self.setFocus()

    def place(self, rect: QRect) -> None:
        self.setGeometry(rect)
        left, width = 4, rect.right() - 3
        height = self._card.heightForWidth(width)
        room_below = rect.bottom() + height < (self.parentWidget() or self).height()
        top = rect.bottom() + 3 if room_below else rect.top() - height - 2
        self._card.setGeometry(left, top, width, height)

    def refuse(self, reason: str) -> None:
        self.problem.setText(reason)
        self.setReadOnly(False)
        self.place(self.geometry())
        self._card.show()

    def finish(self) -> None:
        on_end, self._on_end = self._on_end, None
        if on_end:
            on_end()
            for widget in (self._card, self):
                widget.hide()
                widget.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finish()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not self.isReadOnly():
            self.setReadOnly(True)
            self._on_enter(self.text())
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        comes_back = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
        if event.reason() not in comes_back and not self.isReadOnly():
            self.finish()
