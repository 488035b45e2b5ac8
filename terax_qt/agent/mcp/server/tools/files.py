"""Listing, reading and writing files."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from terax_qt.agent.changes import ChangeSet
from terax_qt.agent.checkpoints import same_file_state
from terax_qt.agent.events import Status
from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.mcp.server.tools.base import OUTPUT_LIMIT, Output, Served
from terax_qt.agent.needs import Read, Write
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import AgentRuntime, Denied
from terax_qt.agent.tools import editing
from terax_qt.core.errors import TeraxError
from terax_qt.services.files import TextFile, read_text, split_lines
from terax_qt.services.secrets.redact import redact

MAX_ENTRIES = 500
MAX_READ_BYTES = 64 << 20
READ_ATTEMPTS = 3
Count = Annotated[int, Meta(ge=0)]


class Entry(Struct):
    """One file or folder."""

    name: str
    kind: Literal["file", "folder", "other"]
    size: int
    modified: int  # seconds since 1970


class Listing(Output):
    """The entries of a folder."""

    path: str
    entries: list[Entry]
    truncated: bool


class ListFiles(Served):
    """List a folder, its subfolders first. Paths are relative to the project's root. If the result
    is `truncated`, go on with `offset`, the number of entries to skip."""

    name = "list_files"
    output = Listing
    path: str = "."
    offset: Count = 0

    def need(self, runtime: AgentRuntime) -> Read:
        return Read(runtime.workspace.locate(self.path))

    def serve(self, call: ClientCall, need: Read, decision: Decision) -> Listing:
        path = need.place.path
        found = call.runtime.host.list_folder(path)
        found.sort(key=lambda info: (info.kind != "folder", info.name.casefold()))
        shown = found[self.offset : self.offset + MAX_ENTRIES]
        entries = [Entry(it.name, it.kind, it.size, it.modified_ns // 10**9) for it in shown]
        return Listing(path, entries, self.offset + MAX_ENTRIES < len(found))


class Content(Output):
    """The text of a file."""

    path: str
    content: str
    lines: int
    total_lines: int
    truncated: bool
    changed_during_read: bool
    unsaved: bool


class ReadFile(Served):
    """Read a text file: `limit` lines from line `offset`, which counts from 1.
    `changed_during_read` means that something kept writing to it, so it may be inconsistent.
    `unsaved` means that this is the text in the user's editor, which is not on disk yet."""

    name = "read_file"
    output = Content
    path: editing.Path
    offset: Count = 1
    limit: Count = 0

    def need(self, runtime: AgentRuntime) -> Read:
        return Read(runtime.workspace.locate(self.path))

    def serve(self, call: ClientCall, need: Read, decision: Decision) -> Content:
        host, path = call.runtime.host, need.place.path
        unsaved = None if need.place.zone == "secret" else call.runtime.unsaved_text(path)
        file, steady = TextFile(unsaved or ""), True
        for _ in range(READ_ATTEMPTS if unsaved is None else 0):
            file = read_text(host, path, limit=MAX_READ_BYTES)
            call.runtime.seen[path] = file.info
            if steady := same_file_state(file.info, host.stat(path)):
                break
        # A range that starts inside a private key would not be known for one.
        lines = split_lines(redact(file.text) if "PRIVATE KEY" in file.text else file.text)
        first = max(self.offset, 1) - 1
        text = "".join(lines[first : first + self.limit if self.limit else None])
        if truncated := len(text) > OUTPUT_LIMIT:
            text = redact(text[: 2 * OUTPUT_LIMIT])  # before a cut can go through a secret
            text = text[: text.rfind("\n", 0, OUTPUT_LIMIT) + 1 or OUTPUT_LIMIT]
        counts = len(split_lines(text)), len(lines)
        return Content(path, text, *counts, truncated, not steady, unsaved is not None)


class Written(Output):
    """The outcome of a write."""

    path: str
    report: str


class _Writer(Served):
    output = Written
    changes_things = True
    path: editing.Path

    def need(self, runtime: AgentRuntime) -> Write:
        return Write(runtime.workspace.locate(self.path))

    @staticmethod
    def _write(call: ClientCall, path: str, edit: editing.Edit, decision: Decision) -> Written:
        changes, results = ChangeSet(call.runtime), list[tuple[Status, str]]()
        changes.stage("", path, edit.apply, decision, edit.replaces_all)
        changes.commit(call, lambda _, status, report: results.append((status, report)))
        [(status, report)] = results
        if status != "ok":
            raise Denied(report) if status == "denied" else TeraxError(report)
        return Written(path, report)


class WriteFile(_Writer):
    """Create a file or replace its text, atomically. Its encoding, line endings and mode are kept.
    It fails if the file has changed since you read it."""

    name = "write_file"
    content: str

    def serve(self, call: ClientCall, need: Write, decision: Decision) -> Written:
        return self._write(
            call, need.place.path, editing.WriteFile(self.path, self.content), decision
        )


class ProposeDiff(_Writer):
    """Show a change in the user's Terax Qt window, where they accept or reject each hunk. `new`
    replaces `old`, which must occur once; with no `old`, it is the whole new text."""

    name = "propose_diff"
    new: str
    old: str = ""

    def serve(self, call: ClientCall, need: Write, decision: Decision) -> Written:
        call.link.require_window()
        edit: editing.Edit = editing.WriteFile(self.path, self.new)
        if self.old:
            edit = editing.EditFile(self.path, self.old, self.new)
        return self._write(call, need.place.path, edit, decision._replace(action="review"))
