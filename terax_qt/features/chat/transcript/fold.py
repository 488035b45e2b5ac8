"""A one-line row that opens to show more."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from terax_qt.ui.widgets import ElidedLabel, Glyph, Label, column, restyle, row


class _Head(QPushButton):
    def sizeHint(self) -> QSize:
        return QSize(0, self.fontInfo().pixelSize() * 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class Fold(QWidget):
    """A heading that shows or hides its body when clicked."""

    def __init__(self, icon: str, title: str, build_body: Callable[[], QWidget]) -> None:
        """The body is built when it is first opened."""
        super().__init__()
        self._build_body = build_body
        self._body: QWidget | None = None
        self.is_open = False
        self.glyph = Glyph(icon, scale=1.1)
        self.title = Label(title)
        self.detail = ElidedLabel("", "muted", mono=True)
        self.detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.mark = Label("", "muted", "small")
        self._caret = Glyph("caret-right", scale=0.85)
        self.head = _Head()
        line = row(self.glyph, self.title, self.mark, self._caret, margins=(4, 0, 4, 0), spacing=7)
        line.insertWidget(2, self.detail, 1)
        self.head.setLayout(line)
        self.head.setAccessibleName(title)
        self.head.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.head.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.head.clicked.connect(self.toggle)
        restyle(self.head, look="flat")
        self._column = column(self.head, spacing=2)
        self.setLayout(self._column)

    def toggle(self) -> None:
        self.set_open(not self.is_open)

    def set_open(self, opened: bool) -> None:
        self.is_open = opened
        self._caret.set_icon("caret-down" if opened else "caret-right", "muted")
        if opened and self._body is None:
            self._body = self._build_body()
            self._column.addWidget(self._body)
        if self._body:
            self._body.setVisible(opened)
