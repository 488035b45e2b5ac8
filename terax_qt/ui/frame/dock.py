"""The tabs' area, with the dock of terminals below or beside it."""

from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from terax_qt.core.schema import ui as ui_settings
from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.frame.tab_strip import TabStrip
from terax_qt.ui.widgets import STRETCH, IconButton, Surface, column, row


class Dock(QWidget):
    """The docked tabs, under their own strip."""

    def __init__(self, window: BaseWindow) -> None:
        super().__init__()
        self.tabs = TabStrip(window, docked=True)
        hide = window.services.actions.with_hint("Hide the dock", "view.toggle_dock")
        buttons = (
            IconButton("plus", "New terminal in the dock", partial(window.new_terminal, True)),
            STRETCH,
            IconButton("columns", "Below or beside", partial(window.run, "view.move_dock")),
            IconButton("x", hide, window.close_dock),
        )
        self.bar = Surface("panel", row(self.tabs, *buttons, margins=(6, 2, 6, 2)), "bottom")
        layout = column(self.bar)
        layout.addWidget(window.dock_stack, 1)
        window.dock_stack.show()
        self.setLayout(layout)
        self.setMinimumSize(160, 90)


class TabArea(QSplitter):
    """Follows the space in front, each of which has its own dock. That is built on first use."""

    def __init__(self, window: BaseWindow, tabs: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._window = window
        self._shown: object = None
        tabs.setMinimumSize(160, 60)
        self.addWidget(tabs)
        self.splitterMoved.connect(self._remember_share)
        window.refreshed.connect(self._refresh)
        window.services.settings_changed.connect(self._refresh)

    @cached_property
    def dock(self) -> Dock:
        self.addWidget(dock := Dock(self._window))
        return dock

    def _refresh(self, _keys: object = None) -> None:
        space, side = self._window.space, self._window.services.settings[ui_settings.DOCK]
        if space.dock_is_open:
            self.dock.tabs.refresh()
        if (shown := (space, side) if space.dock_is_open else None) == self._shown:
            return
        self._shown = shown
        self.dock.setVisible(space.dock_is_open)
        is_below = side == "bottom"
        self.setOrientation(Qt.Orientation.Vertical if is_below else Qt.Orientation.Horizontal)
        size = round(space.dock_share * 10_000)
        self.setSizes([10_000 - size, size])

    def _remember_share(self) -> None:
        self._window.space.dock_share = self.sizes()[1] / sum(self.sizes())
        self._window.layout_changed.emit()
