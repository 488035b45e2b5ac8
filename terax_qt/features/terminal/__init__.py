"""The terminal: its pane, and the actions on it. The pane's modules load with the first one."""

from functools import partial
from typing import TYPE_CHECKING

from terax_qt.core.lazy import lazy_modules
from terax_qt.features.terminal import actions
from terax_qt.features.terminal.bell import Bell
from terax_qt.ui.pane import PaneKind
from terax_qt.ui.workbench import StatusItem, Workbench

if TYPE_CHECKING:
    from terax_qt.features.terminal import pane
    from terax_qt.features.terminal.coding_agents import bridge, reports
else:
    [reports] = lazy_modules(__package__, "coding_agents.reports")
    pane, bridge = lazy_modules(__package__, "pane coding_agents.bridge")

coding_agents_for = bridge.CodingAgentPanes


def install(workbench: Workbench) -> None:
    workbench.add_kind(PaneKind("terminal", partial(pane.TerminalPane, workbench)))
    workbench.status_items.append(StatusItem("right", 80, Bell))
    workbench.agent_sources.append(partial(reports.describe_all, workbench))
    actions.register_all(workbench.actions)
