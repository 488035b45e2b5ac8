"""Listing, reading and writing files."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from terax_qt.agent.changes import ChangeSet
from terax_qt.agent.checkpoints import same_file_state
from terax_qt.agent.events import Status
from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.mcp.server.tools.base import OUTPUT_LIMIT, Output, Served
from terax_qt.agent.needs import Read, Write
from terax_qt.agent.runtime import Denied
from terax_qt.agent.tools import editing
from terax_qt.core.errors import TeraxError
from terax_qt.services.files import read_text, split_lines
from terax_qt.services.secrets.redact import redact

MAX_ENTRIES = 500
MAX_READ_BYTES = 64 << 20
READ_ATTEMPTS = 3
Count = Annotated[int, Meta(ge=0)]


def _readable(call: ClientCall, path: str) -> str:
    place = call.runtime.workspace.locate(path)
    call.authorise(Read(place))
    return place.path


class Entry(Struct):
    name: str
    kind: Literal["file", "folder", "other"]
    size: int
    modified: int  # seconds since 1970


class Listing(Output):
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

    def serve(self, call: ClientCall) -> Listing:
        path = _readable(call, self.path)
        found = call.runtime.host.list_folder(path)
        found.sort(key=lambda info: (info.kind != "folder", info.name.casefold()))
        shown = found[self.offset : self.offset + MAX_ENTRIES]
        entries = [Entry(it.name, it.kind, it.size, it.modified_ns // 10**9) for it in shown]
        return Listing(path, entries, self.offset + MAX_ENTRIES < len(found))


class Content(Output):
    path: str
    content: str
    lines: int
    total_lines: int
    truncated: bool
    changed_during_read: bool


class ReadFile(Served):
    """Read a text file: `limit` lines from line `offset`, which counts from 1.
    `changed_during_read` means that something kept writing to it, so it may be inconsistent."""

    name = "read_file"
    output = Content
    path: editing.Path
    offset: Count = 1
    limit: Count = 0

    def serve(self, call: ClientCall) -> Content:
        host, path = call.runtime.host, _readable(call, self.path)
        for _ in range(READ_ATTEMPTS):
            file = read_text(host, path, limit=MAX_READ_BYTES)
            if steady := same_file_state(file.info, host.stat(path)):
                break
        call.runtime.seen[path] = file.info
        # A range that starts inside a private key would not be known for one.
        lines = split_lines(redact(file.text) if "PRIVATE KEY" in file.text else file.text)
        first = max(self.offset, 1) - 1
        text = "".join(lines[first : first + self.limit if self.limit else None])
        if truncated := len(text) > OUTPUT_LIMIT:
            text = redact(text[: 2 * OUTPUT_LIMIT])  # before a cut can go through a secret
            text = text[: text.rfind("\n", 0, OUTPUT_LIMIT) + 1 or OUTPUT_LIMIT]
        return Content(path, text, len(split_lines(text)), len(lines), truncated, not steady)


class Written(Output):
    path: str
    report: str


def _write(
    call: ClientCall, path: str, change: Callable[[str | None], str], whole: bool, review: bool
) -> Written:
    place, changes = call.runtime.workspace.locate(path), ChangeSet(call.runtime)
    decision = call.authorise(Write(place))
    decision = decision._replace(action="review") if review else decision
    changes.stage("", place.path, change, decision, whole)
    results: list[tuple[Status, str]] = []
    changes.commit(call, lambda _, status, report: results.append((status, report)))
    [(status, report)] = results
    if status != "ok":
        raise Denied(report) if status == "denied" else TeraxError(report)
    return Written(place.path, report)


class WriteFile(Served):
    """Create a file or replace its text, atomically. Its encoding, line endings and mode are kept.
    It fails if the file has changed since you read it."""

    name = "write_file"
    output = Written
    changes_things = True
    path: editing.Path
    content: str

    def serve(self, call: ClientCall) -> Written:
        return _write(
            call, self.path, editing.WriteFile(self.path, self.content).apply, True, False
        )


class ProposeDiff(Served):
    """Show a change in the user's Terax Qt window, where they accept or reject each hunk. `new`
    replaces `old`, which must occur once; with no `old`, it is the whole new text."""

    name = "propose_diff"
    output = Written
    changes_things = True
    path: editing.Path
    new: str
    old: str = ""

    def serve(self, call: ClientCall) -> Written:
        call.link.require_window()
        edit: editing.Edit = editing.WriteFile(self.path, self.new)
        if self.old:
            edit = editing.EditFile(self.path, self.old, self.new)
        return _write(call, self.path, edit.apply, not self.old, True)
