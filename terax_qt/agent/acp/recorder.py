"""Turns an outside agent's updates into the chat's own events. Used on the event loop alone."""

import json
import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from acp import schema

from terax_qt.agent import events
from terax_qt.agent.events import Emit, Status
from terax_qt.services.diff import Diff
from terax_qt.services.models.types import ToolCall
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.execution.output import head_and_tail
from terax_qt.shell.safety import visible

MAX_OUTPUT = 30_000
_MAX_SUMMARY = 200
# The panel draws a row by the name of our nearest tool.
_NAMES = {
    "read": "read_file",
    "edit": "edit_file",
    "delete": "delete",
    "move": "rename",
    "search": "fs_grep",
    "execute": "run_command",
}
_SUBJECTS = "pattern", "url", "filePath", "file_path", "path", "description"

Report = schema.ToolCallStart | schema.ToolCallProgress | schema.ToolCallUpdate


@dataclass
class OutsideCall:
    """One tool call of an outside agent. Each report may add to what is known of it."""

    id: str = field(default_factory=lambda: os.urandom(5).hex()[:9])
    title: str = ""
    kind: str = "other"
    raw_input: Any = None
    raw_output: Any = None
    content: list[Any] = field(default_factory=list)
    locations: list[schema.ToolCallLocation] = field(default_factory=list)
    started: bool = False
    finished: bool = False
    denial: str = ""

    @property
    def command(self) -> str:
        """What it runs, if it runs anything. Gemini CLI says that in the title alone."""
        command = self.raw_input.get("command") if isinstance(self.raw_input, dict) else self.title
        if self.kind != "execute" or not command:
            return ""
        return shlex.join(map(str, command)) if isinstance(command, list) else str(command)

    @property
    def summary(self) -> str:
        """A title that is only the tool's name, as OpenCode's are, says too little."""
        given = self.raw_input if isinstance(self.raw_input, dict) else {}
        diffs = [it.path for it in self.content if isinstance(it, schema.FileEditToolCallContent)]
        subjects = *map(given.get, _SUBJECTS), *(each.path for each in self.locations)
        subject = next(filter(None, subjects), "") if self.title.isidentifier() else ""
        return self.command or ", ".join(diffs) or str(subject) or self.title

    @property
    def arguments(self) -> str:
        given = self.raw_input if isinstance(self.raw_input, dict) else {}
        given = {"command": self.command} if self.command and not given else given
        return json.dumps(given, ensure_ascii=False)


class Recorder:
    """Turns an outside agent's updates into chat events, during one prompt."""

    def __init__(self, emit: Emit, terminal_output: Callable[[str], str], root: str) -> None:
        self._root = root  # with a separator at its end
        self._emit = emit
        self._terminal_output = terminal_output
        self._text: list[str] = []
        self._thoughts: list[str] = []
        self._calls: dict[str, OutsideCall] = {}
        self._usage: events.Usage | None = None

    def record(self, update: object) -> None:
        match update:
            case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)):
                self._text.append(text)
                self._emit(events.TextDelta(text))
            case schema.AgentThoughtChunk(content=schema.TextContentBlock(text=text)):
                self._thoughts.append(text)
                self._emit(events.ReasoningDelta(text))
            case schema.ToolCallStart() | schema.ToolCallProgress():
                self.track(update)
            case schema.AgentPlanUpdate(entries=entries):
                todos = (events.Todo(entry.content, entry.status) for entry in entries)
                self._emit(events.TodosChanged(tuple(todos)))
            case schema.UsageUpdate(used=used, size=size):
                self._usage = events.Usage(used, 0, 0, None, size)

    def track(self, report: Report, asking: bool = False) -> OutsideCall:
        call = self._calls.setdefault(report.tool_call_id, OutsideCall())
        for name in ("title", "kind", "raw_input", "raw_output", "content", "locations"):
            if value := getattr(report, name):
                setattr(call, name, value)
        # A call is often announced before its arguments have streamed in.
        is_described = call.kind == "other" or not call.summary.isidentifier()
        is_described = bool(call.command) if call.kind == "execute" else is_described
        is_running = report.status == "in_progress" or call.raw_input
        has_ended = report.status in ("completed", "failed")
        has_begun = asking or has_ended or (is_running and is_described)
        if has_begun and not call.started:
            self._start(call)
        if report.status in ("completed", "failed"):
            self._finish(call, "ok" if report.status == "completed" else "error")
        return call

    def close(self) -> None:
        for call in self._calls.values():
            if call.started:
                self._finish(call, "stopped")
        if self._text or self._thoughts:
            self._end_message()
        if self._usage:
            self._emit(self._usage)

    def _start(self, call: OutsideCall) -> None:
        call.started, name = True, _NAMES.get(call.kind, call.kind)
        self._end_message(ToolCall(call.id, name, call.arguments))
        said = call.command or call.summary.replace(self._root, "")
        summary = visible(" ".join(said[:_MAX_SUMMARY].split()))
        self._emit(events.ToolStarted(call.id, name, summary, call.arguments))

    def _finish(self, call: OutsideCall, status: Status) -> None:
        if call.finished:
            return
        call.finished = True
        output = call.denial or "\n".join(map(self._describe, call.content))
        output = head_and_tail(redact(output or str(call.raw_output or "")), MAX_OUTPUT)
        self._emit(events.ToolFinished(call.id, "denied" if call.denial else status, output))

    def _end_message(self, *calls: ToolCall) -> None:
        self._emit(events.AssistantMessage("".join(self._text), "".join(self._thoughts), calls))
        self._text, self._thoughts = [], []

    def _describe(self, content: object) -> str:
        match content:
            case schema.ContentToolCallContent(content=schema.TextContentBlock(text=text)):
                return text
            case schema.FileEditToolCallContent(path=path, old_text=old, new_text=new):
                return f"{path}\n{Diff(old or '', new).unified()}"
            case schema.TerminalToolCallContent(terminal_id=terminal):
                return self._terminal_output(terminal)
        return ""
