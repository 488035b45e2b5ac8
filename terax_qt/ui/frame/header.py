"""The slim bar at the top of a window."""

import sys
from functools import partial

from PySide6.QtWidgets import QSizePolicy

from terax_qt.ui import icons, menus
from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.frame.body import Body
from terax_qt.ui.frame.tab_strip import TabStrip
from terax_qt.ui.space import COLOURS
from terax_qt.ui.widgets import STRETCH, Button, IconButton, Label, Surface, restyle, row


class Header(Surface):
    """Holds the space's name, the tabs and the window's buttons."""

    def __init__(self, window: BaseWindow, body: Body) -> None:
        super().__init__("panel", line="bottom")
        self._window = window
        self.tabs = TabStrip(window)
        self._dot = Label()
        self._dot_look: tuple[str, int] | None = None
        self._space = Button("", partial(window.run, "space.switch"), look="flat", tip="Spaces")
        restyle(self._space, tone="foreground", text_size="heading")
        search = Button("Search", partial(window.run, "app.palette"), icon="magnifying-glass")
        search.setObjectName("search")
        search.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        search.setMinimumWidth(window.services.themes.px(140))
        restyle(search, align_left=True)
        self._menu = IconButton("list", "Menu", self._show_menu)
        new_tip = window.services.actions.with_hint("New terminal", "tab.new")
        panels = [
            IconButton(
                panel.icon,
                panel.title,
                partial(body.load, panel.id, partial(body.toggle_panel, panel.id)),
            )
            for panel in body.right.panels.values()
        ]
        self.setLayout(
            row(
                self._button("codicon:layout-sidebar-left-off", "view.toggle_sidebar"),
                row(self._dot, self._space, margins=(6, 0, 4, 0), spacing=0),
                self.tabs,
                IconButton("plus", new_tip, partial(window.new_terminal, False)),
                STRETCH,
                search,
                self._button("codicon:layout-panel", "view.toggle_dock"),
                *panels,
                self._button("gear-six", "settings.open", "Settings"),
                self._menu,
                margins=(8, 5, 8, 5),
            )
        )
        window.refreshed.connect(self.refresh)
        if sys.platform == "darwin":
            self._menu.hide()

    def refresh(self) -> None:
        space, themes = self._window.space, self._window.services.themes
        self.setFixedHeight(themes.px(28) + 11)
        self._space.set_label(space.title()[:32])
        colour, size = themes.current.terminal.ansi[COLOURS.get(space.colour, 4)], themes.px(9)
        if self._dot_look != (colour, size):
            self._dot_look = colour, size
            self._dot.setPixmap(icons.icon("circle-fill", colour, size).pixmap(size))
        self.tabs.refresh()

    def _button(self, icon: str, action_id: str, name: str = "") -> IconButton:
        actions = self._window.services.actions
        tip = actions.with_hint(name or actions[action_id].title, action_id)
        return IconButton(icon, tip, partial(self._window.run, action_id))

    def _show_menu(self) -> None:
        menu = menus.popup_menu(self)
        menus.add_every_action(menu, self._window)
        corner = self._menu.mapToGlobal(self._menu.rect().bottomRight())
        corner.setX(corner.x() - menu.sizeHint().width())
        menu.popup(corner)
