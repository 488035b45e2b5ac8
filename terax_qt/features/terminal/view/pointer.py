"""The mouse: reports to a program that asks for them, otherwise selection and scrolling."""

import time
from typing import Literal

from PySide6.QtCore import QObject, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QSinglePointEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from terax_qt.features.terminal.view.display import TerminalDisplay
from terax_qt.features.terminal.view.keyboard import modifiers
from terax_qt.vt import mouse
from terax_qt.vt.grid import Point
from terax_qt.vt.keys import ALT, SHIFT, Key, encode_key
from terax_qt.vt.selection import Unit

Button = Qt.MouseButton
ROWS_PER_NOTCH = 3
NOTCH = 120
AUTOSCROLL_MS = 30
_UNITS: tuple[Unit, ...] = ("cell", "word", "line")
_BUTTONS = {
    Button.LeftButton: mouse.LEFT,
    Button.MiddleButton: mouse.MIDDLE,
    Button.RightButton: mouse.RIGHT,
    Button.BackButton: mouse.BACK,
    Button.ForwardButton: mouse.FORWARD,
}


class Pointer(QObject):
    """Handles a terminal's mouse and wheel events."""

    selected = Signal()
    paste_requested = Signal()
    menu_requested = Signal(QPoint)

    def __init__(self, view: TerminalDisplay) -> None:
        super().__init__(view)
        self._view = view
        self._reported_buttons: list[int] = []
        self._last_report = b""
        self._clicks, self._clicked_at, self._clicked_on = 0, 0.0, QPointF()
        self._dragged_to: QPointF | None = None
        self._wheel_rest = [0.0, 0.0]
        self._autoscroll = QTimer(self, interval=AUTOSCROLL_MS)
        self._autoscroll.timeout.connect(self._scroll_while_dragging)

    @property
    def is_busy(self) -> bool:
        """Whether a button that this object saw go down is still down."""
        return self._dragged_to is not None or bool(self._reported_buttons)

    def goes_to_program(self, event: QSinglePointEvent) -> bool:
        overridden = modifiers(event.modifiers()) & SHIFT
        return not overridden and bool(self._view.session.modes().mouse_tracking)

    def press(self, event: QMouseEvent) -> None:
        button = _BUTTONS.get(event.button())
        if button is not None and self.goes_to_program(event):
            self._reported_buttons.append(button)
            self._report("press", button, event)
        elif button == mouse.LEFT:
            self._begin_selection(event)
        elif button == mouse.MIDDLE:
            self.paste_requested.emit()
        elif button == mouse.RIGHT:
            self.menu_requested.emit(event.globalPosition().toPoint())

    def move(self, event: QMouseEvent) -> None:
        if self._dragged_to is not None:
            self._drag(event.position())
            if not self._autoscroll.isActive():
                self._autoscroll.start()
        elif self._reported_buttons:
            self._report("move", self._reported_buttons[-1], event)
        elif self.goes_to_program(event):
            self._report("move", mouse.NO_BUTTON, event)

    def release(self, event: QMouseEvent) -> None:
        button = _BUTTONS.get(event.button())
        if button is not None and button in self._reported_buttons:
            self._reported_buttons = [held for held in self._reported_buttons if held != button]
            self._report("release", button, event)
        elif button == mouse.LEFT and self._dragged_to is not None:
            self._dragged_to = None
            self._autoscroll.stop()
            self.selected.emit()

    def wheel(self, event: QWheelEvent) -> None:
        view, modes = self._view, self._view.session.modes()
        if self.goes_to_program(event):
            across, down = self._wheel_steps(event, 1)
            for _ in range(abs(down)):
                self._report("press", mouse.WHEEL_DOWN if down > 0 else mouse.WHEEL_UP, event)
            for _ in range(abs(across)):
                self._report("press", mouse.WHEEL_RIGHT if across > 0 else mouse.WHEEL_LEFT, event)
            return
        _, down = self._wheel_steps(event, ROWS_PER_NOTCH)
        if modes.wheel_as_arrows:
            view.session.write(encode_key(Key("down" if down > 0 else "up"), modes) * abs(down))
        else:
            view.scroll_smoothly(down, relative=True)

    def _wheel_steps(self, event: QWheelEvent, per_notch: int) -> tuple[int, int]:
        """Convert a wheel event to steps right and down. A touchpad's small moves add up."""
        # On X11 the pixel distance depends on the driver, and Qt advises against using it.
        if event.pixelDelta().isNull() or QApplication.platformName() == "xcb":
            delta, scale = event.angleDelta(), per_notch / NOTCH
        else:
            delta, scale = event.pixelDelta(), 1 / self._view.cell_rect(Point(0, 0)).height()
        x, y = self._wheel_rest[0] - delta.x() * scale, self._wheel_rest[1] - delta.y() * scale
        self._wheel_rest = [x - int(x), y - int(y)]
        return int(x), int(y)

    def _report(
        self, action: Literal["press", "release", "move"], button: int, event: QSinglePointEvent
    ) -> None:
        view = self._view
        x, y = view.pixel_at(event.position())
        cell = x // view.metrics.width, y // view.metrics.height
        happened = mouse.Mouse(action, button, cell, (x, y), modifiers(event.modifiers()))
        report = mouse.encode_mouse(happened, view.session.modes())
        if action != "move" or report != self._last_report:
            view.session.write(report)
        self._last_report = report

    def _begin_selection(self, event: QMouseEvent) -> None:
        view, position, now = self._view, event.position(), time.monotonic()
        is_quick = (now - self._clicked_at) * 1000 < QApplication.doubleClickInterval()
        is_near = (position - self._clicked_on).manhattanLength() < 5
        self._clicks = (self._clicks + 1) % len(_UNITS) if is_quick and is_near else 0
        self._clicked_at, self._clicked_on, self._dragged_to = now, position, position
        mods = modifiers(event.modifiers())
        # Where Shift is what takes the mouse from the program, it cannot also mean "extend".
        extends = mods & SHIFT and not self._clicks and not view.session.modes().mouse_tracking
        if extends and view.frame.selection:
            self._drag(position)
            return
        view.viewport.selection.begin(
            self._point(position, _UNITS[self._clicks]),
            _UNITS[self._clicks],
            bool(mods & ALT) and not self._clicks,
        )
        view.redraw()

    def _point(self, position: QPointF, unit: Unit) -> Point:
        point = self._view.point_at(position)
        if unit == "cell" and position.x() > self._view.cell_rect(point).center().x():
            return Point(point.row, point.col + 1)
        return point

    def _drag(self, position: QPointF) -> None:
        self._dragged_to = position
        selection = self._view.viewport.selection
        selection.extend(self._point(position, selection.unit))
        self._view.redraw()

    def _scroll_while_dragging(self) -> None:
        if self._dragged_to is None:
            return
        row = self._view.cell_rect(self._view.point_at(self._dragged_to))
        y = self._dragged_to.y()
        if outside := min(y - row.top(), 0) + max(y - row.bottom(), 0):
            self._view.scroll_by(int(outside / row.height()) + (1 if outside > 0 else -1))
            self._drag(self._dragged_to)
