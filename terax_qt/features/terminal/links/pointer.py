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
    from terax_qt.features.terminal.terminal import Terminal


class LinkPointer(QObject):
    def __init__(self, terminal: Terminal) -> None:
        super().__init__(terminal)
        self.hovered: LinkTarget | None = None
        self._terminal = terminal
        self._point: Point | None = None
        self._looking = Cancel()
        self._pressed = False
        terminal.view.mouse_filters.insert(0, self._on_mouse)
        terminal.view.overlays.append(self._paint)
        terminal.view.pointer_left.connect(self._leave)
        terminal.view.typed.connect(self._leave)  # also when Ctrl is let go

    def look_up(self, point: Point, then: Callable[[LinkTarget | None], object]) -> Cancel:
        from terax_qt.features.terminal.links import targets

        terminal = self._terminal
        host, candidates = terminal.pane.host, targets.candidates_at(terminal, point)
        return terminal.workbench.tasks.run(
            lambda _: next(iter(targets.verified(host, candidates)), None), then, owner=self
        )

    def open(self, target: LinkTarget | None) -> None:
        from terax_qt.features.terminal.links.targets import open_target

        self._leave()
        if target:
            open_target(self._terminal, target)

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
        free = self.hovered or not self._terminal.session.modes().mouse_tracking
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
        self.hovered, view = target, self._terminal.view
        view.set_pointer(Qt.CursorShape.PointingHandCursor if target else None)
        view.update_overlays()
        # An OSC 8 link's text need not be where it leads.
        QToolTip.showText(QCursor.pos(), tooltip(target.text[:500]) if target else "", view)

    def _paint(self, painter: QPainter) -> None:
        if self.hovered:
            from terax_qt.features.terminal.links.targets import row_rects

            colour = QColor(self._terminal.workbench.themes.current.accent)
            for rect in row_rects(self._terminal.view, self.hovered.start, self.hovered.end):
                painter.fillRect(QRectF(rect.left(), rect.bottom() - 2, rect.width(), 1), colour)
