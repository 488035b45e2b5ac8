"""News in the corner of a window. It never takes the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, Glyph, IconButton, Label, Surface, row

ToastAction = tuple[str, Callable[[], object]]
MAX_SHOWN = 4
MAX_LENGTH = 700
_ICONS = {"error": "warning-circle", "warning": "warning", "success": "check-circle"}


class Toasts:
    """Shows short messages that go away by themselves."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.shown: dict[str, Surface] = {}

    def show(self, text: str, tone: Tone, action: ToastAction | None) -> None:
        self.dismiss(text)
        if len(self.shown) >= MAX_SHOWN:
            self.dismiss(next(iter(self.shown)))
        brief = text if len(text) <= MAX_LENGTH else text[:MAX_LENGTH] + "…"
        layout = row(Glyph(_ICONS.get(tone, "info"), tone), margins=(12, 8, 6, 8), spacing=8)
        label = Label(brief, wrap=True, selectable=True)
        label.setMinimumWidth(1)
        layout.addWidget(label, 1)
        if action:
            layout.addWidget(Button(action[0], lambda: self._take(text, action[1])))
        layout.addWidget(IconButton("x", "Dismiss", lambda: self.dismiss(text)))
        toast = self.shown[text] = Surface("card", layout)
        toast.setParent(self._window)
        toast.setAccessibleName(brief)
        timer = QTimer(toast, interval=12_000 if action or tone == "error" else 5_000)
        timer.setTimerType(Qt.TimerType.VeryCoarseTimer)
        timer.timeout.connect(lambda: None if toast.underMouse() else self.dismiss(text))
        timer.start()
        toast.show()
        self.place()

    def dismiss(self, text: str) -> None:
        if toast := self.shown.pop(text, None):
            toast.hide()
            toast.deleteLater()
            self.place()

    def place(self) -> None:
        width = min(self._window.fontInfo().pixelSize() * 34, self._window.width() - 24)
        bottom = self._window.height() - 40
        for toast in reversed(self.shown.values()):
            height = toast.heightForWidth(width)
            bottom -= height
            toast.setGeometry((self._window.width() - width) // 2, bottom, width, height)
            toast.raise_()
            bottom -= 8

    def _take(self, text: str, then: Callable[[], object]) -> None:
        self.dismiss(text)
        then()
