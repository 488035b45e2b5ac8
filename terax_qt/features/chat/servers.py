"""The panel of a chat's MCP servers: each one's state, log and tool switches."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from terax_qt.core.schema import mcp as options
from terax_qt.core.wording import one_line
from terax_qt.features.chat.session import ChatController
from terax_qt.ui.approvals.queue import ApprovalQueue
from terax_qt.ui.dialogs import Dialog
from terax_qt.ui.widgets import STRETCH, Button, column, restyle, row
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.agent.mcp.client.connection import McpConnection

POLL_MS = 300
_SWITCH = Qt.ItemDataRole.UserRole


class ServersPanel(Dialog):
    """Follows the servers while it is open."""

    def __init__(self, window: Window, session: ChatController, queue: ApprovalQueue) -> None:
        super().__init__(window, "MCP servers", "", (), body := QWidget())
        self._session, self._settings = session, window.workbench.settings
        self._connections: list[McpConnection] = []
        self._shown: object = None
        self._queue = queue
        self.tree, self.log = QTreeWidget(), QPlainTextEdit()
        self.tree.setHeaderLabels(["Server or tool", "State"])
        self.tree.setColumnWidth(0, window.workbench.themes.px(220))
        self.tree.setAccessibleName("Servers and their tools")
        self.log.setAccessibleName("Log of the server")
        self.log.setPlaceholderText("The server has logged nothing.")
        self.log.setReadOnly(True)
        self.log.setTabChangesFocus(True)
        restyle(self.log, mono=True)
        self.sign_in = Button("Sign in", self._open_sign_in, look="primary")
        self.restart = Button("Restart", self._restart)
        edit = Button("Edit mcp.json", partial(self._edit, window), look="flat")
        buttons = row(edit, STRETCH, self.restart, self.sign_in, spacing=8)
        body.setLayout(column(self.tree, self.log, buttons, spacing=8))
        self.resize(window.workbench.themes.px(640), window.workbench.themes.px(560))
        self.tree.itemChanged.connect(self._switch)
        self.tree.currentItemChanged.connect(self._refresh)
        timer = QTimer(self, interval=POLL_MS)
        timer.timeout.connect(self._refresh)
        timer.start()
        if not session.busy:
            self._connect("")
        self._refresh()

    def _chosen(self) -> McpConnection | None:
        item = self.tree.currentItem()
        index = self.tree.indexOfTopLevelItem(item.parent() or item) if item else -1
        return self._connections[index] if index >= 0 else None

    def _refresh(self) -> None:
        connections = self._session.chat.mount.connections if self._session.chat else []
        if self._shown != (facts := [(each, each.state, each.tools) for each in connections]):
            self._shown = facts
            self._fill(connections)
        if self._queue.card:  # such as the question of trust in the servers, which this would cover
            self.close()
        self.message.setText("No server is configured for this project.")
        self.message.setVisible(not connections and not self._session.busy)
        chosen = self._chosen()
        if self.log.toPlainText() != (log := chosen.log if chosen else ""):
            self.log.setPlainText(log)
        self.sign_in.setVisible(bool(chosen and chosen.state == "needs a sign-in"))
        self.restart.setEnabled(bool(chosen) and not self._session.busy)

    def _fill(self, connections: list[McpConnection]) -> None:
        before, off = self._chosen(), self._settings[options.DISABLED_TOOLS]
        self.tree.blockSignals(True)
        self.tree.clear()
        self._connections = connections
        for each in connections:
            server = QTreeWidgetItem(self.tree, [each.server.name, each.state])
            for tool in each.tools:
                item = QTreeWidgetItem(server, [tool.name, one_line(tool.description or "", 120)])
                item.setData(0, _SWITCH, switch := each.switch_name(tool))
                item.setCheckState(
                    0, Qt.CheckState.Unchecked if switch in off else Qt.CheckState.Checked
                )
            if not self.tree.currentItem() or (before and before.server == each.server):
                self.tree.setCurrentItem(server)
        self.tree.expandAll()
        self.tree.blockSignals(False)

    def _switch(self, item: QTreeWidgetItem) -> None:
        name, is_off = item.data(0, _SWITCH), item.checkState(0) == Qt.CheckState.Unchecked
        others = [each for each in self._settings[options.DISABLED_TOOLS] if each != name]
        self._settings.set(options.DISABLED_TOOLS, others + [name] * is_off)

    def _connect(self, restart: str) -> None:
        self._session.prepare(lambda chat, cancel: chat.connect_servers(cancel, restart), bool)

    def _restart(self) -> None:
        if chosen := self._chosen():
            self._connect(chosen.server.name)

    def _open_sign_in(self) -> None:
        if chosen := self._chosen():
            QDesktopServices.openUrl(QUrl(chosen.sign_in_url))

    def _edit(self, window: Window) -> None:
        self.close()
        window.run("mcp.edit_servers")
