"""Opens a tab of coding agents."""

from collections.abc import Sequence

from terax_qt.features.terminal.launch import Plan
from terax_qt.features.terminal.pane import TerminalPane
from terax_qt.hosts.base import Host
from terax_qt.shell.coding_agents import Assignment
from terax_qt.ui.frame.tab import Direction
from terax_qt.ui.workbench import Window

# For each further pane: which earlier one it splits, and how. Four make a square.
_SPLITS: dict[int, tuple[tuple[int, Direction], ...]] = {
    1: (),
    2: ((0, "right"),),
    3: ((0, "right"), (1, "down")),
    4: ((0, "right"), (0, "down"), (1, "down")),
}


def open_panes(
    window: Window, host: Host, assignments: Sequence[Assignment], focus: bool = True
) -> list[TerminalPane]:
    plans = (Plan(each.folder, assignment=each) for each in assignments)
    panes = [TerminalPane(window.workbench, host, {}, plan) for plan in plans]
    window.add_pane(panes[0], focus=focus)
    for pane, (beside, direction) in zip(panes[1:], _SPLITS[len(panes)], strict=True):
        window.focus_pane(panes[beside], keyboard=focus)
        window.add_pane(pane, direction, focus)
    window.focus_pane(panes[0], keyboard=focus)
    return panes
