"""Other hosts in the window: choosing one, logging in, and what shows while its link is down."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from terax_qt.core.lazy import lazy_modules
from terax_qt.ui.workbench import StatusItem, Workbench

if TYPE_CHECKING:
    from terax_qt.features.hosts import commands, reconnector, status
else:
    commands, reconnector, status = lazy_modules(__package__, "commands reconnector status")

_ACTIONS = (
    ("host.new_space", "New space on a host…", commands.new_space),
    ("host.new_terminal", "New terminal on a host…", commands.new_terminal),
    (
        "host.new_tmux_terminal",
        "New terminal that survives a lost connection",
        commands.new_in_tmux,
    ),
    ("host.open_as_space", "Open this tab's folder as a space", commands.open_as_space),
    ("host.reconnect", "Reconnect", commands.reconnect),
)


def install(workbench: Workbench) -> None:
    # Direct, because a worker that names a host goes on to use it.
    direct = Qt.ConnectionType.DirectConnection
    workbench.host_added.connect(lambda host: reconnector.Reconnector(workbench, host), direct)
    workbench.status_items.append(StatusItem("left", 20, status.HostItem))
    for action_id, title, function in _ACTIONS:
        workbench.actions.register(action_id, title, remote=True)(function)
