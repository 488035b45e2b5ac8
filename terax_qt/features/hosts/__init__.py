"""Other hosts in the window: choosing one, logging in, and what shows while its link is down."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from terax_qt.ui.workbench import StatusItem, Workbench

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from terax_qt.hosts.base import Host
    from terax_qt.ui.workbench import Window

# Id, title, and the function in `commands`.
_ACTIONS = (
    ("host.new_space", "New space on a host…", "new_space"),
    ("host.new_terminal", "New terminal on a host…", "new_terminal"),
    ("host.new_tmux_terminal", "New terminal that survives a lost link", "new_tmux_terminal"),
    ("host.open_as_space", "Open this tab's folder as a space", "open_as_space"),
    ("host.reconnect", "Reconnect", "reconnect"),
)


def install(workbench: Workbench) -> None:
    def adopt(host: Host) -> None:
        from terax_qt.features.hosts.keeper import Keeper

        Keeper(workbench, host)

    def build_status(window: Window) -> QWidget:
        from terax_qt.features.hosts.status import HostItem

        return HostItem(window)

    def register(action_id: str, title: str, function: str) -> None:
        def run(window: Window) -> None:
            from terax_qt.features.hosts import commands

            getattr(commands, function)(window)

        workbench.actions.register(action_id, title, remote=True)(run)

    # Direct, because a worker that names a host goes on to use it.
    workbench.host_added.connect(adopt, Qt.ConnectionType.DirectConnection)
    workbench.status_items.append(StatusItem("left", 20, build_status))
    for action in _ACTIONS:
        register(*action)
