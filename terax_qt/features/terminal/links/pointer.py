"""With Ctrl held (Cmd on macOS), the link under the pointer is underlined; a click opens it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from terax_qt.core.cancel import Cancel
from terax_qt.ui.widgets import tooltip
from terax_qt.vt.grid import Point

if TYPE_CHECKING:
    from terax_qt.features.terminal.links.targets import LinkTarget
    from terax_qt.features.terminal.model import TerminalModel
    from terax_qt.features.terminal.view.widget import TerminalView
    from terax_qt.ui.workbench import Workbench


class LinkPointer(QObject):
    """Underlines and opens the link under the pointer."""

    def __init__(self, model: TerminalModel, view: TerminalView, workbench: Workbench) -> None:
        super().__init__(view)
        self.hovered: LinkTarget | None = None
        self._model, self._view, self._workbench = model, view, workbench
        self._point: Point | None = None
        self._looking = Cancel()
        self._pressed = False
        view.mouse_filters.insert(0, self._on_mouse)
        view.overlays.append(self._paint)
        view.pointer_left.connect(self._leave)
        view.typed.connect(self._leave)  # also when Ctrl is let go

    def look_up(self, point: Point, then: Callable[[LinkTarget | None], object]) -> Cancel:
        from terax_qt.features.terminal.links import targets

        host, rows = self._model.host, range(point.row, point.row + 1)
        on_row = targets.candidates_in(self._model, rows)
        candidates = [target for target in on_row if target.start <= point < target.end]
        return self._workbench.tasks.run(
            lambda _: next(iter(targets.verified(host, candidates)), None), then, owner=self
        )

    def open(self, target: LinkTarget | None) -> None:
        from terax_qt.features.terminal.links.targets import open_target

        self._leave()
        if target:
            open_target(self._workbench, self._model.host, target)

    def _on_mouse(self, event: QMouseEvent, point: Point) -> bool:
        held = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if event.type() == QEvent.Type.MouseMove:
            self._hover(point if held and not event.buttons() else None)
            return self._pressed
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            consumed, self._pressed = self._pressed, False
            return consumed
        # A program that has asked for the mouse keeps its Ctrl-clicks, except on a known link.
        free = self.hovered or not self._model.session.modes().mouse_tracking
        if held and free and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._pressed = True
            if event.type() == QEvent.Type.MouseButtonPress:
                self.look_up(point, self.open)
        return self._pressed

    def _leave(self) -> None:
        self._hover(None)

    def _hover(self, point: Point | None) -> None:
        if point == self._point:
            return
        self._point = point
        self._looking.cancel()
        if point:
            self._looking = self.look_up(point, self._show)
        else:
            self._show(None)

    def _show(self, target: LinkTarget | None) -> None:
        if target == self.hovered:
            return
        self.hovered, view = target, self._view
        view.set_pointer(Qt.CursorShape.PointingHandCursor if target else None)
        view.update_overlays()
        # An OSC 8 link's text need not be where it leads.
        QToolTip.showText(QCursor.pos(), tooltip(target.text[:500]) if target else "", view)

    def _paint(self, painter: QPainter) -> None:
        if self.hovered:
            colour = QColor(self._workbench.themes.current.accent)
            for rect in self._view.span_rects((self.hovered.start, self.hovered.end)):
                painter.fillRect(QRectF(rect.left(), rect.bottom() - 2, rect.width(), 1), colour)
