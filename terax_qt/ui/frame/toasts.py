"""News at the foot of a window. It never takes the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QWidget

from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, Glyph, IconButton, Label, Surface, row

ToastAction = tuple[str, Callable[[], object]]
MAX_SHOWN = 4
MAX_LENGTH = 700
_ICONS = {"error": "warning-circle", "warning": "warning", "success": "check-circle"}


class Toasts(QObject):
    """Shows short messages that go away by themselves."""

    def __init__(self, window: QWidget, content: QWidget) -> None:
        """They are centred over `content`."""
        super().__init__(window)
        self._window, self._content = window, content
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
        self._content.installEventFilter(self)
        self._place()

    def dismiss(self, text: str) -> None:
        if toast := self.shown.pop(text, None):
            toast.hide()
            toast.deleteLater()
            self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place()
        return False

    def _place(self) -> None:
        em, content = self._window.fontInfo().pixelSize(), self._content
        width = min(em * 34, content.width() - 24)
        foot = content.mapTo(self._window, QPoint(content.width() // 2, content.height()))
        bottom = foot.y() - em * 4  # clear of an editor's bar, and of a shell's prompt
        for toast in reversed(self.shown.values()):
            height = toast.heightForWidth(width)
            bottom -= height
            toast.setGeometry(foot.x() - width // 2, bottom, width, height)
            toast.raise_()
            bottom -= 8

    def _take(self, text: str, then: Callable[[], object]) -> None:
        self.dismiss(text)
        then()
