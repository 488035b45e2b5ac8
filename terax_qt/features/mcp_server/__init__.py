"""The window's side of `terax-qt mcp`: its questions, its sessions and the audit log."""

from functools import cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt

from terax_qt.core.errors import TeraxError
from terax_qt.core.lazy import lazy_modules
from terax_qt.hosts import ask_socket
from terax_qt.ui.control_server import ControlReply, ControlServer
from terax_qt.ui.frame.side import Panel
from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from terax_qt.features.mcp_server import ask_server, panel
else:
    ask_server, panel = lazy_modules(__package__, "ask_server panel")

PANEL = "mcp"


def install(workbench: Workbench) -> None:
    asks = cache(lambda: ask_server.AskServer(workbench))

    def handle(verb: str, arguments: dict[str, Any], reply: ControlReply) -> None:
        asks().handle(verb, arguments, reply)

    def listen() -> None:
        try:
            server = ControlServer(address := ask_socket.own_address(), handle, workbench)
            workbench.quitting.connect(server.close)
            note = ask_socket.announce(address, workbench.socket_path)
            workbench.quitting.connect(lambda: note.unlink(missing_ok=True))
        except (TeraxError, OSError) as error:
            workbench.toast(f"MCP clients cannot ask in this window: {error}", "error")

    workbench.window_opened.connect(listen, Qt.ConnectionType.SingleShotConnection)
    workbench.panels.append(
        Panel(PANEL, "MCP", "share-network", "left", lambda it: panel.SessionsPanel(it, asks()))
    )
    register = workbench.actions.register
    register("mcp.sessions", "Show the sessions of MCP clients", remote=True)(
        lambda window: window.show_panel(PANEL)
    )
    register("mcp.approve", "Approve an MCP client's request", "Mod+Alt+Enter")(
        lambda _: asks().questions.queue.approve()
    )
    register("mcp.deny", "Deny an MCP client's request", "Mod+Alt+X")(
        lambda _: asks().questions.queue.deny()
    )
