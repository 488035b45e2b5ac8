"""What the ask socket can do: put a question, report, and read. It can answer and run nothing."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QObject, Signal

from terax_qt.agent.approval import ProposedChange, Request
from terax_qt.agent.mcp.server.messages import Report
from terax_qt.core.errors import TeraxError
from terax_qt.features.mcp_server.questions import Questions
from terax_qt.shell.safety.secret_paths import secret_reason
from terax_qt.ui.control_server import ControlReply
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.workbench import Workbench


@dataclass
class AttachedServer:
    """An MCP server that has reported to the window."""

    report: Report | None = None
    attending: ControlReply | None = None
    to_end: list[str] = field(default_factory=list)


class AskServer(QObject):
    """Answers the requests of MCP servers."""

    changed = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._workbench = workbench
        self.questions = Questions(workbench)
        self.servers: dict[str, AttachedServer] = {}
        self._verbs: dict[str, Callable[..., None]] = {
            "ask": self._ask,
            "withdraw": self._withdraw,
            "attend": self._attend,
            "report": self._report,
            "blocks": self._blocks,
            "unsaved": self._unsaved,
        }

    def handle(self, verb: str, arguments: dict[str, Any], reply: ControlReply) -> None:
        if verb not in self._verbs:
            raise TeraxError(f"This socket only takes questions, and has no verb {verb!r}")
        if not self._workbench.windows:
            raise TeraxError("The window is closing")
        method, checked = self._verbs[verb], {}
        parameters = inspect.signature(method).parameters
        try:
            inspect.signature(method).bind(reply, **arguments)
            for name, value in arguments.items():
                checked[name] = msgspec.convert(value, parameters[name].annotation)
        except (TypeError, msgspec.ValidationError) as error:
            raise TeraxError(f"{verb}: {error}") from None
        method(reply, **checked)

    def end(self, server_id: str, activity: str) -> None:
        if server := self.servers.get(server_id):
            server.to_end.append(activity)
            self._pass_on(server)

    def _ask(
        self,
        reply: ControlReply,
        id: str,
        client: str,
        host: str,
        request: Request | None = None,
        changes: list[ProposedChange] | None = None,
    ) -> None:
        if not (subject := request or changes):
            raise TeraxError("ask: expected a request or changes")
        where = "" if host == "local" else f", on {host}"
        self.questions.add(id, f"{client[:60]} asks through MCP{where}", subject, reply)

    def _withdraw(self, reply: ControlReply, id: str) -> None:
        self.questions.settle(id)
        reply(None)

    def _attend(self, reply: ControlReply, server: str) -> None:
        known = self.servers.setdefault(server, AttachedServer())
        known.attending = reply
        reply.if_abandoned(partial(self._left, server))
        self._pass_on(known)

    def _report(self, reply: ControlReply, server: str, report: Report) -> None:
        if known := self.servers.get(server):
            known.report = report
            self.changed.emit()
        reply(None)

    def _blocks(self, reply: ControlReply, count: int) -> None:
        window = self._workbench.window
        reply(
            [
                {
                    "host": pane.host.name,
                    "cwd": pane.folder() or "",
                    "active": pane is window.pane,
                    "blocks": [block._asdict() for block in pane.blocks(count)],
                }
                for pane in self._workbench.panes()
                if isinstance(pane, ShellPane) and pane.isVisible() and not pane.private
            ]
        )

    def _unsaved(self, reply: ControlReply, host: str, path: str) -> None:
        """Reply with the editor's unsaved text, which is left empty for a secret file."""
        open_there = (pane.host for pane in self._workbench.panes() if pane.host.name == host)
        found, editors = next(open_there, None), self._workbench.editors
        if not (found and (pane := editors.find(path, found)) and pane.modified()):
            reply(None)
        else:
            secret = secret_reason(path) or secret_reason(pane.real_path() or path)
            reply("" if secret else pane.text())

    def _pass_on(self, server: AttachedServer) -> None:
        if server.attending and server.to_end:
            reply, server.attending = server.attending, None
            reply(server.to_end.pop(0))

    def _left(self, server: str) -> None:
        self.servers.pop(server, None)
        self.changed.emit()
