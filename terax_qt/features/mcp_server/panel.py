"""The sessions and streams of each MCP server, live, above the latest calls."""

import time
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QListWidget, QScrollArea, QSplitter, QWidget

from terax_qt.agent.mcp.server.messages import Activity, Report
from terax_qt.features.mcp_server.ask_server import AskServer
from terax_qt.hosts.base import shorten
from terax_qt.services.store.audit import Audit, AuditEntry
from terax_qt.shell.safety import visible
from terax_qt.ui.picker import Item
from terax_qt.ui.picker_rows import ItemRows
from terax_qt.ui.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    EmptyState,
    Glyph,
    IconButton,
    Label,
    Surface,
    column,
    restyle,
    row,
    tooltip,
)
from terax_qt.ui.workbench import Window

SHOWN_CALLS = 200
SETUP = "claude mcp add terax -- terax-qt mcp"


class ActivityRow(QWidget):
    """Shows one session or stream, with a button that ends it."""

    def __init__(self, ask_server: AskServer, server: str, id: str) -> None:
        super().__init__()
        self.glyph, self.title = Glyph("terminal"), ElidedLabel()
        self.command = ElidedLabel("", "muted", "small", mono=True)
        self.command.elide = Qt.TextElideMode.ElideRight
        self.end = IconButton("x", "End", partial(ask_server.end, server, id))
        layout = row(self.glyph, self.end, margins=(12, 3, 4, 3), spacing=8)
        layout.insertLayout(1, column(self.title, self.command), 1)
        self.setLayout(layout)

    def show_activity(self, it: Activity) -> None:
        name = f"Stream {it.name}" if it.is_stream else it.name or "Own shell"
        self.title.setText(visible(f"{name} · {it.client}"))
        self.command.setText(visible(" ".join(it.command.split())))
        icon = "broadcast" if it.is_stream else "play" if it.running else "terminal"
        self.glyph.set_icon(icon, "success" if it.running else "muted")
        state = "Running" if it.running else "Idle"
        self.setToolTip(tooltip(visible(f"{state} in {it.cwd}\n{it.command}")))
        self.setAccessibleName(f"{self.title.text()}, {state}")


class SessionsPanel(QWidget):
    """The side panel that shows what MCP clients are doing."""

    def __init__(self, window: Window, ask_server: AskServer) -> None:
        super().__init__()
        self._workbench, self._ask_server = window.workbench, ask_server
        self.rows: dict[tuple[str, str], ActivityRow] = {}
        self._headings: dict[str, Label] = {}
        self.calls: list[Item] = []
        self._column = column(STRETCH)
        self._sessions = QScrollArea(widgetResizable=True)
        self._sessions.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._sessions.setWidget(Surface("panel", self._column))
        copy = Button("Copy the command", self._copy_setup, icon="copy", tip=SETUP)
        advice = "Add “terax-qt mcp” to another agent to give it shells here. For Claude Code:"
        self.empty = EmptyState("share-network", "No MCP client", advice, copy)
        self.log = QListWidget()
        self.log.setAccessibleName("Audit log")
        self.log.setUniformItemSizes(True)
        self.log.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.log.setItemDelegate(ItemRows(self.log, lambda: self.calls))
        restyle(self.log, surface="panel")
        heading = row(Label("Audit log", "muted", "small"), margins=(12, 8, 12, 4))
        self._history = Surface("panel", column(heading, row(self.log, margins=(4, 0, 4, 0))))
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(Surface("panel", column(self._sessions, self.empty)))
        splitter.addWidget(self._history)
        splitter.setSizes([1000, 1000])
        self.setLayout(column(splitter))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Tab then goes on to what it shows
        ask_server.changed.connect(self._refresh)
        self._workbench.themes.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        reports = {id: it.report for id, it in self._ask_server.servers.items() if it.report}
        self._show_sessions(reports)
        self._sessions.setVisible(bool(reports))
        self.empty.setVisible(not reports)
        audit = Audit(self._workbench.database)
        self._workbench.tasks.run(
            lambda _: audit.latest(SHOWN_CALLS), self._show_calls, owner=self, lane=self
        )

    def _show_sessions(self, reports: dict[str, Report]) -> None:
        """Rows are kept, so that a click or the keyboard's focus survives an update."""
        live = {(server, it.id) for server, report in reports.items() for it in report.activities}
        gone: list[QWidget] = [self.rows.pop(key) for key in self.rows.keys() - live]
        gone += [self._headings.pop(server) for server in self._headings.keys() - reports.keys()]
        for widget in gone:
            self._column.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        ordered: list[QWidget] = []
        for server, report in reports.items():
            ordered.append(self._heading(server, report))
            for activity in report.activities:
                if (key := (server, activity.id)) not in self.rows:
                    self.rows[key] = ActivityRow(self._ask_server, *key)
                self.rows[key].show_activity(activity)
                ordered.append(self.rows[key])
        for index, widget in enumerate(ordered):
            if self._column.indexOf(widget) < 0:
                self._column.insertWidget(index, widget)

    def _heading(self, server: str, report: Report) -> Label:
        if server not in self._headings:
            self._headings[server] = ElidedLabel("", "muted", "small")
            self._headings[server].setContentsMargins(12, 10, 12, 4)
        is_local = report.host == "local"
        place = shorten(self._workbench.local, report.root) if is_local else report.root
        text = f"{'' if is_local else f'{report.host} '}{place} · {report.mode} mode"
        self._headings[server].setText(visible(text))
        return self._headings[server]

    def _show_calls(self, entries: list[AuditEntry]) -> None:
        self._history.setVisible(bool(entries))
        calls = [self._item(entry) for entry in entries]
        if calls != self.calls:
            position, self.calls = self.log.verticalScrollBar().value(), calls
            self.log.clear()
            self.log.addItems([call.value for call in calls])
            for index, call in enumerate(calls):
                self.log.item(index).setToolTip(tooltip(call.value))
            self.log.verticalScrollBar().setValue(position)

    def _item(self, entry: AuditEntry) -> Item:
        theme = self._workbench.themes.current
        icon, colour = {
            "ok": ("check", theme.success),
            "exit 0": ("check", theme.success),
            "started": ("play", theme.accent),
            "denied": ("prohibit", theme.warning),
        }.get(entry.outcome, ("x", theme.error))
        asked = f", after asking the {entry.asked}" if entry.asked else ""
        facts = f"{entry.client}: {entry.tool}, {entry.outcome}{asked}\n{time.ctime(entry.at)}"
        whole = "\n".join(map(visible, f"{facts}\n{entry.root}\n{entry.detail[:1000]}".split("\n")))
        is_command = entry.tool == "execute_command"
        label, detail = (entry.detail, "") if is_command else (entry.tool, entry.detail)
        clock = time.strftime("%H:%M", time.localtime(entry.at))
        return Item(visible(label[:200]), whole, visible(detail[:200]), clock, icon, colour)

    def _copy_setup(self) -> None:
        QApplication.clipboard().setText(SETUP)
        self._workbench.toast(f"Copied: {SETUP}")
