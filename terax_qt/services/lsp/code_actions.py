"""Quick fixes and refactorings, from every server of a file."""

from typing import Any, NamedTuple

from lsprotocol.types import Range, TextEdit

from terax_qt.core.cancel import Cancel
from terax_qt.services.lsp.pool import ServedFile
from terax_qt.services.lsp.protocol import as_sent, parse
from terax_qt.services.lsp.queries import edits_by_path
from terax_qt.services.lsp.server import LanguageServer

_CHECK_SECONDS = 5


class CodeAction(NamedTuple):
    """One change that a server offers."""

    title: str
    server: LanguageServer
    sent: dict[str, Any]


def offered(file: ServedFile, where: Range, cancel: Cancel) -> list[CodeAction]:
    """The fixes come first. With nothing selected, they are those of the line's problems."""
    found = []
    for server in (each for each in file.servers if each.can("codeActionProvider", cancel)):
        problems = [
            each
            for each in server.await_diagnostics(file.path, _CHECK_SECONDS)
            if each.range.start.line <= where.end.line and where.start.line <= each.range.end.line
        ]
        asked = problems[0].range if problems and where.start == where.end else where
        params = {
            "textDocument": server.identify(file.path),
            "range": as_sent(asked),
            "context": {"diagnostics": as_sent(problems), "triggerKind": 1},
        }
        answer = server.request("textDocument/codeAction", params, cancel) or []
        usable = (each for each in parse(answer, list[dict[str, Any]]) if not each.get("disabled"))
        found += [CodeAction(str(each.get("title")), server, each) for each in usable]
    return sorted(found, key=_rank)


def _rank(action: CodeAction) -> tuple[bool, bool]:
    is_fix = str(action.sent.get("kind")).startswith("quickfix")
    return not is_fix, not action.sent.get("isPreferred")


def edits_of(
    file: ServedFile, action: CodeAction, cancel: Cancel
) -> list[dict[str, list[TextEdit]]]:
    """The edits by path, in rounds that each build on the one before. Nothing is changed yet."""
    server, sent = action.server, action.sent
    if isinstance(sent.get("command"), str):
        return [edits_by_path(file, edit) for edit in server.edits_of_command(sent, cancel)]
    options = server.capabilities["codeActionProvider"]
    if "edit" not in sent and isinstance(options, dict) and options.get("resolveProvider"):
        sent = parse(server.request("codeAction/resolve", sent, cancel), dict[str, Any])
    if sent.get("edit") or not sent.get("command"):
        return [edits_by_path(file, sent.get("edit"))]
    return [edits_by_path(file, edit) for edit in server.edits_of_command(sent["command"], cancel)]
