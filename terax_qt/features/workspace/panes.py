"""Actions on the splits of a tab."""

from functools import partial

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import ui as ui_settings
from terax_qt.ui.actions import ANY_PANE
from terax_qt.ui.frame.tab import MAX_PANES, Direction, Tab
from terax_qt.ui.pane import Pane
from terax_qt.ui.workbench import Window, Workbench

_DIRECTIONS: tuple[Direction, ...] = ("left", "right", "up", "down")


def front(pane: Pane) -> tuple[Window, Tab]:
    window = pane.window()
    assert isinstance(window, Window) and window.tab
    return window, window.tab


def install(workbench: Workbench) -> None:
    register = partial(workbench.actions.register, pane=ANY_PANE, remote=True)

    def split(pane: Pane, direction: Direction) -> None:
        window, tab = front(pane)
        if len(tab.panes()) >= MAX_PANES:
            raise TeraxError(f"A tab holds at most {MAX_PANES} panes.")
        if beside := pane.split():
            window.add_pane(beside, direction)
        else:
            workbench.open_terminal(pane.folder(), split=direction, host=pane.host)

    def focus(pane: Pane, direction: Direction) -> None:
        window, tab = front(pane)
        is_below = workbench.settings[ui_settings.DOCK] == "bottom"
        across = (("right", "left"), ("down", "up"))[is_below][tab.docked]
        crosses = direction == across and window.space.dock_is_open
        other = window.space.front(not tab.docked) if crosses else None
        window.focus_pane(tab.neighbour(direction) or (other.pane if other else None))

    def cycle(pane: Pane, by: int) -> None:
        window, tab = front(pane)
        panes = tab.panes()
        window.focus_pane(panes[(panes.index(pane) + by) % len(panes)])

    def swap(pane: Pane, direction: Direction) -> None:
        window, tab = front(pane)
        if other := tab.neighbour(direction):
            tab.swap(other)
            window.focus_pane(pane)

    def resize(pane: Pane, direction: Direction) -> None:
        front(pane)[1].move_divider(direction)

    register("pane.split_right", "Split right", "Mod+D")(partial(split, direction="right"))
    register("pane.split_down", "Split down", "Mod+Alt+D")(partial(split, direction="down"))

    @register("pane.close", "Close pane", "Mod+W")
    def close(pane: Pane) -> None:
        front(pane)[0].close_panes([pane])

    @register("pane.to_tab", "Move the pane to a tab of its own")
    def to_tab(pane: Pane) -> None:
        window, tab = front(pane)
        if len(tab.panes()) > 1:
            window.move_to_tab(pane, tab.docked)

    @register("pane.toggle_docked", "Move the terminal to the dock, or back", pane="terminal")
    def toggle_docked(pane: Pane) -> None:
        window, tab = front(pane)
        if len(tab.panes()) > 1:
            window.move_to_tab(pane, not tab.docked)
        else:
            window.set_docked(tab, not tab.docked)

    def drag(window: Window, load: Tab | Pane) -> None:
        from terax_qt.ui.frame import dropping

        dropping.drag(window, load)

    workbench.window_opened.connect(lambda it: it.drag_started.connect(partial(drag, it)))

    @register("pane.zoom", "Zoom pane, or show all again", "Mod+Enter")
    def zoom(pane: Pane) -> None:
        tab = front(pane)[1]
        tab.set_zoomed(not tab.zoomed)

    register("pane.next", "Focus the next pane", "Mod+]")(partial(cycle, by=1))
    register("pane.previous", "Focus the previous pane", "Mod+[")(partial(cycle, by=-1))
    for way in _DIRECTIONS:
        register(f"pane.focus_{way}", f"Focus pane {way}", f"Mod+Alt+{way}")(
            partial(focus, direction=way)
        )
    for way in _DIRECTIONS:
        register(f"pane.swap_{way}", f"Swap pane {way}")(partial(swap, direction=way))
    for way, letter in zip(_DIRECTIONS, "HLKJ", strict=True):
        register(f"pane.resize_{way}", f"Move divider {way}", f"Mod+Alt+{letter}")(
            partial(resize, direction=way)
        )
