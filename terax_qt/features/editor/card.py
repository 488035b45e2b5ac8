"""Popups that float beside a place in the text without taking the keyboard."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QKeyEvent

from terax_qt.ui.code.view import CodeView
from terax_qt.ui.widgets import Label, Surface, column

MAX_LINES = 24
MAX_CHARACTERS = 2000


class Popup(Surface):
    """A floating box beside the text."""

    def __init__(self, view: CodeView) -> None:
        super().__init__("card")
        self.view = view
        self.setParent(view.parentWidget())
        self.hide()
        view.focusChanged.connect(self.dismiss)
        view.verticalScrollBar().valueChanged.connect(self.dismiss)

    def dismiss(self, _cause: object = None) -> None:
        self.hide()

    def show_at(self, position: int, size: QSize, above: bool = False) -> None:
        """Show the popup below a line, or above it if asked to or for lack of room."""
        view, pane = self.view, self.parentWidget()
        assert pane
        corner = view.viewport().mapTo(pane, view.point_at(position))
        below = corner.y() + view.textHeight(0) + 2
        fits = below + size.height() <= pane.height() or corner.y() < pane.height() - below
        fits = corner.y() < size.height() if above else fits
        left = max(0, min(corner.x() - 8, pane.width() - size.width()))
        self.resize(size.boundedTo(pane.size()))
        self.move(QPoint(left, below if fits else max(0, corner.y() - size.height() - 2)))
        self.show()
        self.raise_()


class Card(Popup):
    """A popup that shows text, such as a type or a problem."""

    def __init__(self, view: CodeView) -> None:
        super().__init__(view)
        self.label = Label(wrap=True, mono=True)
        self.setLayout(column(self.label, margins=8))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._caret = -1
        view.caret_moved.connect(self._on_caret)
        view.assistants.append(self._on_key)

    def show_text(self, position: int, text: str) -> None:
        shown = "\n".join(text[:MAX_CHARACTERS].splitlines()[:MAX_LINES])
        self.label.setText(shown + ("…" if len(shown) < len(text) - MAX_LINES else ""))
        self.label.ensurePolished()
        metrics = self.label.fontMetrics()
        widest = max(map(metrics.horizontalAdvance, self.label.text().splitlines()), default=0)
        width = min(widest + 24, metrics.averageCharWidth() * 90, self.view.width())
        self._caret = self.view.currentPos()
        self.show_at(position, QSize(width, self.heightForWidth(width)))

    def _on_caret(self) -> None:
        if self.view.currentPos() != self._caret:
            self.hide()

    def _on_key(self, _: QKeyEvent) -> bool:
        self.hide()
        return False
