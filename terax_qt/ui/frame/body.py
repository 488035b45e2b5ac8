"""The middle of a window: the content between its two sides."""

import sys
from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.frame.side import Panel, Side

_LEFT_WIDTH, _RIGHT_WIDTH = 248, 400

# The sides give way, so as to leave this much between them.
MIN_CONTENT_WIDTH = 400


class Body(QSplitter):
    """Holds the tabs' area between the two side panels."""

    def __init__(self, window: BaseWindow, content: QWidget, panels: list[Panel]) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._window = window
        px = window.services.themes.px
        self.left = Side(window, [p for p in panels if p.side == "left"], px(_LEFT_WIDTH))
        self.right = Side(window, [p for p in panels if p.side == "right"], px(_RIGHT_WIDTH))
        self.put_away: list[Side] = []  # by zen mode
        self.squeezed: Side | None = None  # hidden until the window is wider
        self._opened_last = self.right
        content.setMinimumSize(200, 100)
        for widget in (self.left, content, self.right):
            self.addWidget(widget)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setStretchFactor(1, 1)
        self.left.chosen.connect(self.show_panel)
        self.right.chosen.connect(self.show_panel)
        self.splitterMoved.connect(self._remember_widths)

    def side_of(self, panel_id: str) -> Side:
        return self.left if panel_id in self.left.panels else self.right

    def load(self, panel_id: str, then: Callable[[], object], hold_keys: bool = True) -> None:
        """Call `then` once a panel's code is imported, which the first time takes a few turns."""
        modules = self.side_of(panel_id).panels[panel_id].modules
        if all(name in sys.modules for name in modules):
            then()
            return
        from terax_qt.ui.frame.type_ahead import TypeAhead

        services, typed = self._window.services, TypeAhead(self._window) if hold_keys else None

        def go_on() -> None:
            try:
                then()
            except (TeraxError, OSError) as error:
                services.tasks.fail(error)
            finally:
                if typed:
                    typed.replay()

        services.tasks.load(modules, go_on, self)

    def show_panel(self, panel_id: str, focus: bool = True) -> QWidget:
        side = self.side_of(panel_id)
        side.select(panel_id)
        self.open_side(side)
        if focus:
            side.widget(panel_id).setFocus()
        return side.widget(panel_id)

    def toggle_panel(self, panel_id: str) -> None:
        side = self.side_of(panel_id)
        if side.isHidden() or side.current != panel_id:
            self.show_panel(panel_id, focus=True)
        else:
            self.close_side(side)

    def open_side(self, side: Side) -> None:
        if side.isHidden() and side.panels:
            side.show()
            self._opened_last, self.squeezed = side, None
            self.make_room()
            self._window.layout_changed.emit()

    def close_side(self, side: Side) -> None:
        focused = self._window.focusWidget()
        if focused and side.isAncestorOf(focused):
            self._window.focus_pane()
        side.hide()
        self.apply_widths()
        self._window.layout_changed.emit()

    def make_room(self) -> None:
        """Hide the side that was opened first while there is no room for both."""
        other = self.right if self._opened_last is self.left else self.left
        room = self._window.width() - self.left.wanted_width - self.right.wanted_width
        both = not (self._opened_last.isHidden() or other.isHidden())
        if both and room < MIN_CONTENT_WIDTH and self._window.isVisible():
            self.close_side(other)
            self.squeezed = other
        elif self.squeezed and room >= MIN_CONTENT_WIDTH and not self.put_away:
            self.squeezed.show()
            self.squeezed = None
        self.apply_widths()

    def put_sides_away(self, away: bool) -> None:
        if away:
            self.put_away = [side for side in (self.left, self.right) if not side.isHidden()]
        for side in self.put_away:
            (self.close_side if away else self.open_side)(side)
        if not away:
            self.put_away = []

    def apply_widths(self) -> None:
        total = self._window.width()
        left, right = (
            0 if side.isHidden() else max(1, min(side.wanted_width, total - MIN_CONTENT_WIDTH))
            for side in (self.left, self.right)
        )
        handles = bool(left) + bool(right)
        self.setSizes([left, total - left - right - handles, right])

    def _remember_widths(self) -> None:
        for side in (self.left, self.right):
            if not side.isHidden():
                side.wanted_width = side.width()
