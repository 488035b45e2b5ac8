"""One side of the window, showing one panel at a time. Panels are built on first use."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.widgets import Button, Surface, column, restyle, row


class Panel(NamedTuple):
    """A side panel that a feature adds to every window."""

    id: str
    title: str
    icon: str
    side: Literal["left", "right"]
    build: Callable[[Any], QWidget]  # given the `Window`, when it first needs the panel
    order: int = 0  # lower is further left
    modules: tuple[str, ...] = ()  # for `Body.load`, if importing them takes long


class Side(Surface):
    """Holds the panels of one side."""

    chosen = Signal(str)  # the id of the panel whose button was pressed

    def __init__(self, window: BaseWindow, panels: list[Panel], width: int) -> None:
        super().__init__("panel")
        self._window, panels = window, sorted(panels, key=lambda panel: panel.order)
        self.panels = {panel.id: panel for panel in panels}
        self.built: dict[str, QWidget] = {}
        self.current = panels[0].id if panels else ""
        self.wanted_width = width
        self.stack = QStackedWidget()
        self._buttons = {panel.id: self._button(panel) for panel in panels}
        switcher = Surface("panel", row(*self._buttons.values(), margins=4, spacing=2), "top")
        self.setLayout(column(self.stack, switcher))
        self.setMinimumSize(180, 100)  # whatever a panel holds, it never enlarges the window
        switcher.setVisible(len(panels) > 1)
        self.hide()

    def widget(self, panel_id: str) -> QWidget:
        if panel_id not in self.built:
            self.built[panel_id] = self.panels[panel_id].build(self._window)
            self.stack.addWidget(self.built[panel_id])
        return self.built[panel_id]

    def select(self, panel_id: str) -> None:
        self.current = panel_id
        self.stack.setCurrentWidget(self.widget(panel_id))
        for each, button in self._buttons.items():
            button.setChecked(each == panel_id)
            # Only the chosen panel is named, so that any number of them fit.
            button.set_label(self.panels[each].title if each == panel_id else "")

    def _button(self, panel: Panel) -> Button:
        show = partial(self.chosen.emit, panel.id)
        button = Button("", show, icon=panel.icon, look="flat", tip=panel.title)
        button.setAccessibleName(panel.title)
        button.setCheckable(True)
        button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        button.setMinimumWidth(1)
        restyle(button, text_size="small")
        return button
