"""Menus made from the action registry."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.widgets import literal


def popup_menu(parent: QWidget) -> QMenu:
    """An empty menu that deletes itself. Show it with `popup`."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_entry(menu: QMenu, text: str, then: Callable[[], object], enabled: bool = True) -> QAction:
    entry = menu.addAction(literal(text))
    entry.setMenuRole(QAction.MenuRole.NoRole)  # or macOS moves entries whose words it knows
    entry.setEnabled(enabled)
    entry.triggered.connect(lambda: then())
    return entry


def add_actions(menu: QMenu, window: BaseWindow, action_ids: Iterable[str]) -> None:
    """Add actions to a menu by id. An empty id is a separator."""
    actions = window.services.actions
    for action_id in action_ids:
        if not action_id:
            menu.addSeparator()
            continue
        action = actions[action_id]
        text = f"{action.title}\t{actions.hint(action_id)}"
        add_entry(menu, text, partial(window.run, action_id), action.applies(window.pane))


def action_menu(window: BaseWindow, action_ids: Iterable[str]) -> QMenu:
    menu = popup_menu(window)
    add_actions(menu, window, action_ids)
    return menu


def add_every_action(parent: QMenu | QMenuBar, window: BaseWindow) -> None:
    """One submenu per area, brought up to date when it opens."""
    areas = dict.fromkeys(action.area for action in window.services.actions)
    for area in areas:
        menu = parent.addMenu(area_title(area))
        _fill(menu, window, area)  # macOS hides an empty menu
        menu.aboutToShow.connect(partial(_fill, menu, window, area))


def area_title(area: str) -> str:
    return {"lsp": "Language", "mcp": "MCP"}.get(area, area.replace("_", " ").capitalize())


def _fill(menu: QMenu, window: BaseWindow, area: str) -> None:
    menu.clear()
    add_actions(menu, window, [each.id for each in window.services.actions if each.area == area])
