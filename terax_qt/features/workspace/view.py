"""Actions on the window's frame: the sidebar, the dock, zen mode and zoom."""

from functools import partial

from PySide6.QtCore import Qt

from terax_qt.core.schema import ui as ui_settings
from terax_qt.ui.workbench import Window, Workbench

ZOOM_STEP = 0.1


def install(workbench: Workbench) -> None:
    register = partial(workbench.actions.register, remote=True)

    @register("view.toggle_sidebar", "Show or hide the sidebar", "Mod+B")
    def toggle_sidebar(window: Window) -> None:
        side = window.body.left
        if not side.isHidden():
            window.body.close_side(side)
        elif side.current:
            window.show_panel(side.current, focus=False)

    @register("view.toggle_dock", "Show or hide the terminal dock", "Control+`")
    def toggle_dock(window: Window) -> None:
        """An empty dock takes the terminal that a file has hidden, or else a new one."""
        shell = window.shell
        if window.space.dock_is_open:
            window.close_dock()
        elif docked := window.space.front(docked=True):
            window.focus_pane(docked.pane)
        elif shell and not shell.isVisible() and window.tab_of(shell).panes() == [shell]:
            window.set_docked(window.tab_of(shell), True)
        else:
            window.new_terminal(docked=True)

    @register("view.move_dock", "Move the dock below or beside the tabs")
    def move_dock(_: Window) -> None:
        is_below = workbench.settings[ui_settings.DOCK] == "bottom"
        workbench.settings.set(ui_settings.DOCK, "right" if is_below else "bottom")

    @register("view.zen", "Zen mode", "Mod+Alt+Z")
    def zen(window: Window) -> None:
        window.set_zen(not window.zen)
        hint = workbench.actions.hint("view.zen")
        way_out = f"{hint} leaves zen mode."
        if window.zen and hint:
            workbench.toast(way_out)
        else:
            window.toasts.dismiss(way_out)

    @register("view.full_screen", "Full screen", "Mod+F11")
    def full_screen(window: Window) -> None:
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def zoom(_: Window, steps: int) -> None:
        assert ui_settings.ZOOM.limits
        low, high = ui_settings.ZOOM.limits
        wanted = workbench.themes.zoom + steps * ZOOM_STEP if steps else 1.0
        workbench.settings.set(ui_settings.ZOOM, round(min(high, max(low, wanted)), 2))

    register("view.zoom_in", "Zoom the interface in", "Mod+Alt+=")(partial(zoom, steps=1))
    register("view.zoom_out", "Zoom the interface out", "Mod+Alt+-")(partial(zoom, steps=-1))
    register("view.zoom_reset", "Reset the interface zoom", "Mod+Alt+0")(partial(zoom, steps=0))
