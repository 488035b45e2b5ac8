"""The line above each pane of a split."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from terax_qt.ui.pane import Pane
from terax_qt.ui.widgets import ElidedLabel, Glyph, IconButton, Surface, restyle, row

# So that the panes of a split shrink alike, whatever room their contents would like.
_LEAST_SIDE = 40


class PaneTitle(Surface):
    """Names a pane, and is the handle to drag it by. It lies in the pane's top margin."""

    def __init__(self, pane: Pane) -> None:
        self._icon, self.label = Glyph("file", scale=1), ElidedLabel(size="small")
        close = IconButton("x", "Close pane", pane.close_clicked.emit)
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row(self._icon, margins=(8, 1, 2, 1), spacing=6)
        layout.addWidget(self.label, 1)
        layout.addWidget(close)
        super().__init__("panel", layout, "bottom")
        self._pane, self._pressed = pane, QPoint()
        self.setObjectName("pane-title")
        self.setParent(pane)
        pane.setMinimumSize(_LEAST_SIDE, _LEAST_SIDE)
        pane.installEventFilter(self)
        pane.changed.connect(self._refresh)
        self._refresh()
        self._fit()
        self.show()

    def set_active(self, active: bool) -> None:
        restyle(self, active=active)
        restyle(self.label, tone="foreground" if active else "muted")

    def remove(self) -> None:
        self._pane.changed.disconnect(self._refresh)
        self._pane.removeEventFilter(self)
        self._pane.setContentsMargins(0, 0, 0, 0)
        self._pane.setMinimumSize(0, 0)
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.StyleChange):
            self._fit()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        self._pane.setFocus()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = event.position().toPoint() - self._pressed
        if moved.manhattanLength() >= QApplication.startDragDistance():
            self._pane.drag_started.emit()

    def _fit(self) -> None:
        height = self.fontInfo().pixelSize() * 2
        self._pane.setContentsMargins(0, height, 0, 0)
        self.setGeometry(0, 0, self._pane.width(), height)

    def _refresh(self) -> None:
        pane = self._pane
        self._icon.set_icon(pane.icon(), pane.badge() or "muted")
        self.label.setText(" ".join(pane.title()[:200].split()) + " •" * pane.modified())
