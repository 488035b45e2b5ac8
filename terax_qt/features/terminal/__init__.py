"""The terminal: its pane, and the actions on it. The pane's modules load with the first one."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from terax_qt.agent.window import CodingAgents
    from terax_qt.core.cancel import Cancel
    from terax_qt.hosts.base import Host
    from terax_qt.ui.pane import Pane, State
    from terax_qt.ui.space import Space
    from terax_qt.ui.workbench import Window, Workbench


def install(workbench: Workbench) -> None:
    from terax_qt.features.terminal import actions
    from terax_qt.features.terminal.bell import Bell
    from terax_qt.ui.pane import PaneKind
    from terax_qt.ui.workbench import StatusItem

    def create(host: Host, state: State) -> Pane:
        from terax_qt.features.terminal.pane import TerminalPane

        return TerminalPane(workbench, host, state)

    workbench.add_kind(PaneKind("terminal", create))
    workbench.status_items.append(StatusItem("right", 80, Bell))
    actions.register_all(workbench.actions)


def coding_agents_for(window: Window, space: Space, closed: Cancel) -> CodingAgents:
    """For our own agent's tools."""
    from terax_qt.features.terminal.coding_agents.bridge import CodingAgentPanes

    return CodingAgentPanes(window, space, closed)
