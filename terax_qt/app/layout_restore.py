"""Brings back what `layout_saver` wrote. No command runs again."""

from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import ui as ui_settings
from terax_qt.hosts.base import Host
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.services.store.layout import StoredLayout
from terax_qt.ui.frame import tab as tabs
from terax_qt.ui.frame.side import Side
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window, Workbench


def restore(workbench: Workbench, stored: StoredLayout) -> None:
    """Rebuild the stored windows, without showing them yet."""
    problems: list[str] = []
    for saved in reversed(stored.windows):
        spaces = [
            Space(workbench.host_named(each["host"]), each["root"], each["name"], each["colour"])
            for each in saved["spaces"]
        ]
        front = next(s for s, each in zip(spaces, saved["spaces"], strict=True) if each["front"])
        window = workbench.new_window(front)
        window.spaces = spaces
        window.restoreGeometry(bytes.fromhex(saved["geometry"]))
        _restore_side(window.body.left, saved["left"])
        _restore_side(window.body.right, saved["right"])
        if workbench.settings[ui_settings.RESTORE]:
            for space, each in zip(spaces, saved["spaces"], strict=True):
                space.kept = each.get("kept", {})
                _restore_tabs(window, space, each["tabs"], stored, problems)
                dock = each.get("dock", {})
                space.dock_is_open = bool(dock.get("open") and space.row(docked=True))
                space.dock_share = dock.get("share", space.dock_share)
    for problem in problems:
        workbench.toast(problem, "error")


def adopt_sessions(workbench: Workbench, keeper: Keeper, host: Host) -> list[str]:
    """Give a tab to each kept session that the layout has no pane for. Returns the problems."""
    problems = []
    for kept in list(keeper.unclaimed.values()):
        try:
            its_host = workbench.host_named(kept.about["host"])
        except (TeraxError, OSError) as error:
            problems.append(f"Session {kept.id} is still running, with no tab. {describe(error)}")
            continue
        window = workbench.window if workbench.windows else workbench.new_window(Space(host, None))
        window.add_pane(workbench.create_pane("terminal", {"session": kept.id}, its_host))
    return problems


def _restore_side(side: Side, saved: State) -> None:
    side.wanted_width = saved["width"]
    if saved["panel"] in side.panels:
        side.current = saved["panel"]
        side.setVisible(saved["shown"])


def _restore_tabs(
    window: Window, space: Space, saved_tabs: list[State], stored: StoredLayout, problems: list[str]
) -> None:
    workbench = window.workbench
    in_front: set[Pane] = set()

    def build_pane(node: State) -> Pane | None:
        try:
            host = workbench.host_named(node["host"])
            pane = workbench.create_pane(node["kind"], stored.pane_states.get(node["id"], {}), host)
        except (TeraxError, OSError, KeyError) as error:
            problems.append(f"A {node['kind']} tab could not be restored. {describe(error)}")
            return None
        if node["front"]:
            in_front.add(pane)
        return pane

    recency = {}
    for saved in saved_tabs:
        if content := tabs.build(saved["tree"], build_pane):
            tab = tabs.Tab(content)
            tab.name, recency[tab] = saved["name"], saved["recency"]
            tab.docked = saved.get("docked", False)
            for pane in in_front.intersection(tab.panes()):
                tab.activate(pane)
            window.add_tab(tab, space)
            for pane in tab.panes():
                window.adopt(pane)
    space.recent.sort(key=recency.__getitem__)
