"""Actions on tabs and windows."""

from collections import deque
from functools import partial
from typing import NamedTuple

from terax_qt.features.workspace.panes import front
from terax_qt.features.workspace.recent_tabs import RecentTabs
from terax_qt.hosts.base import Host
from terax_qt.ui import dialogs
from terax_qt.ui.actions import ANY_PANE
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window, Workbench

REOPENABLE = 20


class _Closed(NamedTuple):
    kind: str
    state: State
    host: Host


def install(workbench: Workbench) -> None:
    register = partial(workbench.actions.register, remote=True)
    closed: deque[_Closed] = deque(maxlen=REOPENABLE)

    def remember(pane: Pane) -> None:
        state = None if pane.private or pane.transient else pane.save_state()
        if state is not None:
            closed.append(_Closed(pane.kind, state, pane.host))

    workbench.pane_closing.connect(remember)

    @register("tab.close", "Close tab", pane=ANY_PANE)
    def close(pane: Pane) -> None:
        window, tab = front(pane)
        window.close_tab(tab)

    @register("tab.close_others", "Close other tabs", pane=ANY_PANE)
    def close_others(pane: Pane) -> None:
        window, tab = front(pane)
        others = (each for each in window.space.row(tab.docked) if each is not tab)
        window.close_panes([pane for each in others for pane in each.panes()])

    @register("tab.reopen", "Reopen closed tab", "Mod+Alt+T")
    def reopen(window: Window) -> None:
        if closed:
            window.add_pane(workbench.create_pane(*closed.pop()))
        else:
            workbench.toast("No tab has been closed yet.")

    @register("tab.rename", "Rename tab…", pane=ANY_PANE)
    def rename(pane: Pane) -> None:
        window, tab = front(pane)

        def apply(name: str) -> None:
            tab.name = name.strip()
            window.refresh()

        hint = "Leave it empty to use the pane's own title."
        dialogs.prompt(window, "Rename tab", apply, text=hint, initial=tab.title(), accept="Rename")

    @register("tab.move_to_window", "Move tab to a new window", pane=ANY_PANE)
    def move_to_window(pane: Pane) -> None:
        source, tab = front(pane)
        space = Space(source.host, source.space.root, colour=source.space.colour)
        source.take_tab(tab)
        tab.docked = False
        source.focus_pane()
        target = workbench.new_window(space)
        target.add_tab(tab)
        workbench.present(target)

    register("tab.recent", "Switch to a recent tab", "Control+Tab")(
        partial(RecentTabs.open, step=1)
    )
    register("tab.least_recent", "Switch to the least recent tab", "Control+Shift+Tab")(
        partial(RecentTabs.open, step=-1)
    )
    register("tab.next", "Next tab", "Control+PgDown")(partial(_step, by=1))
    register("tab.previous", "Previous tab", "Control+PgUp")(partial(_step, by=-1))
    register("tab.move_right", "Move tab right", "Control+Alt+PgDown")(partial(_move, by=1))
    register("tab.move_left", "Move tab left", "Control+Alt+PgUp")(partial(_move, by=-1))
    for number in range(1, 9):
        register(f"tab.go_{number}", f"Go to tab {number}", f"Ctrl+{number}")(
            partial(_go, index=number - 1)
        )
    register("tab.go_last", "Go to the last tab", "Ctrl+9")(partial(_go, index=-1))

    @register("window.new", "New window", "Mod+N")
    def new_window(source: Window) -> None:
        folder = source.shell.folder() if source.shell else None
        window = workbench.new_window(Space(source.host))
        workbench.open_terminal(folder or source.root)
        workbench.present(window)

    register("window.close", "Close window")(Window.close)


def _go(window: Window, index: int) -> None:
    tabs = window.space.row(docked=False)
    if -len(tabs) <= index < len(tabs):
        window.focus_pane(tabs[index].pane)


def _step(window: Window, by: int) -> None:
    if window.tab:
        tabs = window.space.row(window.tab.docked)
        window.focus_pane(tabs[(tabs.index(window.tab) + by) % len(tabs)].pane)


def _move(window: Window, by: int) -> None:
    if window.tab:
        tabs = window.space.row(window.tab.docked)
        index = tabs.index(window.tab)
        tabs.insert(max(0, index + by), tabs.pop(index))
        window.space.tabs[:] = tabs + window.space.row(not window.tab.docked)
        window.refresh()
