"""Carries out clients' calls: validate, record, put to the policy, run. Safe on any thread."""

import json
import time
from typing import Any, NamedTuple

import msgspec

from terax_qt.agent.checkpoints import NoCheckpoints
from terax_qt.agent.events import Mode
from terax_qt.agent.executor import execute, failure
from terax_qt.agent.masking import learn_workspace
from terax_qt.agent.mcp.server.approver import AskTheClient, OutsideApprover
from terax_qt.agent.mcp.server.call import ClientCall, ServerParts
from terax_qt.agent.mcp.server.link import WindowLink
from terax_qt.agent.mcp.server.messages import Report
from terax_qt.agent.mcp.server.sessions import Sessions
from terax_qt.agent.mcp.server.streams import Streams
from terax_qt.agent.mcp.server.tools.base import Output, Served
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Context
from terax_qt.agent.workspace import Workspace
from terax_qt.core.errors import TeraxError
from terax_qt.core.settings import Settings
from terax_qt.services.secrets.redact import redact
from terax_qt.services.store.audit import Audit, AuditEntry
from terax_qt.services.store.database import Database
from terax_qt.shell.execution.output import head_and_tail

MAX_AUDITED, MAX_REPORTED = 4000, 300  # characters of a command


class ToolReply(NamedTuple):
    """A tool's result as the client gets it."""

    text: str
    structured: dict[str, Any] | None
    failed: bool


class Service:
    """Runs the tool calls of all clients of one MCP server."""

    def __init__(
        self, workspace: Workspace, settings: Settings, database: Database, mode: Mode
    ) -> None:
        self.link = link = WindowLink(workspace.host.name, self._report, self._end)
        approver = OutsideApprover(link, settings)
        self.runtime = AgentRuntime("mcp", workspace, settings, database, approver, lambda _: None)
        self.runtime.mode, self.runtime.editors = mode, link
        self.runtime.checkpoints = NoCheckpoints(database, workspace.host, "")
        self.sessions = Sessions(self.runtime.shells, link.changed)
        self.streams = Streams(self.runtime.shells, link.changed)
        self.parts = ServerParts(self.runtime, self.sessions, self.streams, link)
        self._audit = Audit(database)
        self._running: set[ClientCall] = set()
        link.start()

    def call(self, call: ClientCall, kind: type[Served], arguments: dict[str, Any]) -> ToolReply:
        """Raises `AskTheClient`; any other failure is a reply."""
        self._running.add(call)
        try:
            learn_workspace(self.runtime.workspace, search=False)
            try:
                tool = kind.parse(arguments)
            except TeraxError as error:
                self._begin(call, kind.name, str(error))
                raise
            self._begin(call, kind.name, tool.summary())
            output = self._execute(tool, call)
            structured = _redacted(msgspec.to_builtins(output))
            text = _encodable(json.dumps(structured, ensure_ascii=False))
            outcome, reply = output.outcome, ToolReply(text, json.loads(text), output.failed)
        except AskTheClient:
            self._audit.end(call.audit_number, "unanswered", "client")
            raise
        except Exception as error:
            outcome, text = failure(error)
            reply = ToolReply(_encodable(redact(text)), None, True)
        finally:
            self._running.discard(call)
        if call.audit_number:
            self._audit.end(call.audit_number, outcome, call.asked)
        self.link.changed()
        return reply

    def close(self) -> None:
        self.link.close()
        for call in list(self._running):
            call.cancel()
        self.runtime.shells.close()

    def _execute(self, tool: Served, call: ClientCall) -> Output:
        try:
            output: Output = execute(tool, "", Context(self.runtime, lambda _: None), call)
        except TeraxError as error:
            if refusal := tool.refusal(call, error):
                return refusal
            raise
        return output

    def _begin(self, call: ClientCall, tool: str, detail: str) -> None:
        if not call.audit_number:
            workspace = self.runtime.workspace
            detail = _encodable(head_and_tail(redact(detail), MAX_AUDITED))
            place = workspace.host.name, _encodable(workspace.root)
            call.audit_number = self._audit.begin(
                AuditEntry(time.time(), call.name, *place, tool, detail)
            )

    def _report(self) -> Report:
        workspace = self.runtime.workspace
        activities = [
            each._replace(command=redact(each.command)[:MAX_REPORTED])
            for each in (*self.sessions.activities(), *self.streams.activities())
        ]
        return Report(workspace.host.name, workspace.root, self.runtime.mode, activities)

    def _end(self, id: str) -> None:
        self.sessions.end(id)
        self.streams.end(id)


def _redacted(value: Any) -> Any:
    """Mask every text in a result. A tool that cuts a text has to mask it first as well."""
    if isinstance(value, dict):
        return {key: _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    return redact(value) if isinstance(value, str) else value


def _encodable(text: str) -> str:
    """A file's name may hold bytes that are not text."""
    return text.encode(errors="replace").decode()
