"""Questions about an open file. Each blocks, and goes to the first server that can answer."""

import contextlib
import re
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from lsprotocol.types import (
    CompletionItem,
    Diagnostic,
    DiagnosticSeverity,
    Location,
    Position,
    Range,
    TextDocumentEdit,
    TextEdit,
    WorkspaceEdit,
)

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import is_inside
from terax_qt.services.files import keep_line_endings, read_text, split_lines
from terax_qt.services.files.conventions import Indent
from terax_qt.services.lsp.completions import Completion, Completions
from terax_qt.services.lsp.pool import ServedFile
from terax_qt.services.lsp.protocol import ServerError, parse, to_path
from terax_qt.services.lsp.server import LanguageServer
from terax_qt.services.lsp.text_edits import apply_edits, column_of

MAX_PLACES = 5000
_TSSERVER_REQUEST = "typescript.tsserverRequest"
_TSSERVER_SEVERITIES = {"error": 1, "warning": 2}


class SourceLocation(NamedTuple):
    """A place in a file, with the text of its line."""

    path: str
    line: int  # from 0
    column: int  # in characters, from 0
    text: str


class Unsupported(ServerError):
    """No running server offers this request."""


def trigger_characters(file: ServedFile) -> set[str]:
    providers = (server.capabilities.get("completionProvider") for server in file.servers)
    options = next((each for each in providers if isinstance(each, dict)), {})
    return set(options.get("triggerCharacters") or ())


def complete(file: ServedFile, at: Position, trigger: str, cancel: Cancel) -> Completions:
    context = {"triggerKind": 2, "triggerCharacter": trigger} if trigger else {"triggerKind": 1}
    answer = ask_at(file, "completion", at, cancel, context=context) or []
    listing = answer if isinstance(answer, dict) else {"items": answer}
    sent = listing.get("items") or []
    pairs = zip(parse(sent, list[CompletionItem]), sent, strict=True)
    ranked = sorted(pairs, key=lambda pair: pair[0].sort_text or pair[0].label)
    ordered = [Completion(item.label, item, as_sent) for item, as_sent in ranked]
    return Completions(ordered, bool(listing.get("isIncomplete")))


def further_edits(file: ServedFile, chosen: Completion, cancel: Cancel) -> list[TextEdit]:
    """What must go with a completion, such as its import."""
    server = server_for(file, "completion", cancel)
    options = server.capabilities["completionProvider"]
    if not (isinstance(options, dict) and options.get("resolveProvider")):
        return []
    answer = server.request("completionItem/resolve", chosen.as_sent, cancel)
    return list(parse(answer, CompletionItem).additional_text_edits or ())


def hover(file: ServedFile, at: Position, cancel: Cancel) -> str:
    contents = parse(ask_at(file, "hover", at, cancel) or {}, dict[str, Any]).get("contents") or []
    parts = contents if isinstance(contents, list) else [contents]
    text = "\n\n".join(str(p.get("value", "") if isinstance(p, dict) else p) for p in parts)
    return re.sub(r"(?m)^(```.*|---)$\n?", "", text).strip()


def definitions(file: ServedFile, at: Position, cancel: Cancel) -> list[SourceLocation]:
    return _places(file, ask_at(file, "definition", at, cancel))


def references(file: ServedFile, at: Position, cancel: Cancel) -> list[SourceLocation]:
    context = {"includeDeclaration": True}
    return _places(file, ask_at(file, "references", at, cancel, context=context))


def rename(file: ServedFile, at: Position, name: str, cancel: Cancel) -> dict[str, list[TextEdit]]:
    """Ask for a rename's edits, by path. Nothing is changed yet."""
    if not (edits := edits_by_path(file, ask_at(file, "rename", at, cancel, newName=name))):
        raise ServerError("There is nothing here that can be renamed")
    return edits


def edits_by_path(file: ServedFile, sent: object) -> dict[str, list[TextEdit]]:
    answer = parse(sent or {}, WorkspaceEdit)
    by_uri: list[tuple[str, Any]] = (
        [] if answer.document_changes else [*(answer.changes or {}).items()]
    )
    for change in answer.document_changes or ():
        if not isinstance(change, TextDocumentEdit):
            raise ServerError("This would also create or move files, so nothing was changed")
        by_uri.append((change.text_document.uri, change.edits))
    edits: dict[str, list[TextEdit]] = {}
    host = file.host
    for uri, each in by_uri:
        path = to_path(host, uri)
        if not (
            path and is_inside(host.paths, host.resolve(path), host.resolve(file.plan.project))
        ):
            raise ServerError(f"Nothing was changed: {path or uri} is outside the project")
        edits.setdefault(path, []).extend(each)
    return edits


def formatted(file: ServedFile, text: str, indent: Indent, cancel: Cancel) -> str:
    server = server_for(file, "documentFormatting", cancel)
    options = {"tabSize": indent.size, "insertSpaces": not indent.tabs}
    params = {"textDocument": server.identify(file.path), "options": options}
    edits = parse(server.request("textDocument/formatting", params, cancel) or [], list[TextEdit])
    return keep_line_endings(text, apply_edits(text, edits))


def fresh_diagnostics(file: ServedFile, timeout: float) -> list[Diagnostic]:
    deadline = time.monotonic() + timeout
    found: list[Diagnostic] = []
    for server in file.servers:
        runs_commands = server.can("executeCommandProvider", Cancel(), deadline - time.monotonic())
        commands = server.capabilities["executeCommandProvider"] if runs_commands else {}
        if _TSSERVER_REQUEST in commands.get("commands", ()):
            with contextlib.suppress(ServerError):
                found += _ask_tsserver(server, file.path, deadline)
        else:
            found += _ask_or_await(server, file.path, deadline)
    return sorted(found, key=lambda each: each.range.start)


def _ask_or_await(server: LanguageServer, path: str, deadline: float) -> list[Diagnostic]:
    """Get a file's diagnostics.

    pyright first publishes an empty list for a new file, but answers in full when asked.
    """
    if server.spec.answers_diagnostics or server.capabilities.get("diagnosticProvider"):
        params, left = {"textDocument": server.identify(path)}, deadline - time.monotonic()
        with contextlib.suppress(ServerError):
            answer = server.request("textDocument/diagnostic", params, Cancel(), left)
            return parse(parse(answer, dict[str, Any]).get("items"), list[Diagnostic])
    return server.await_diagnostics(path, deadline - time.monotonic())


def _ask_tsserver(server: LanguageServer, path: str, deadline: float) -> list[Diagnostic]:
    """Get diagnostics from TypeScript's server.

    It publishes in instalments, without a version, and never for a file that stays clean.
    """
    found = []
    for check in ("syntacticDiagnosticsSync", "semanticDiagnosticsSync"):
        call = {"command": _TSSERVER_REQUEST, "arguments": [check, {"file": path}]}
        left = deadline - time.monotonic()
        answer = server.request("workspace/executeCommand", call, Cancel(), left)
        for each in (answer or {}).get("body") or ():
            ends = (
                Position(each[end]["line"] - 1, each[end]["offset"] - 1) for end in ("start", "end")
            )
            severity = DiagnosticSeverity(_TSSERVER_SEVERITIES.get(each["category"], 4))
            found.append(Diagnostic(Range(*ends), each["text"], severity, source="typescript"))
    return found


def server_for(file: ServedFile, ability: str, cancel: Cancel) -> LanguageServer:
    for server in file.servers:
        if server.can(f"{ability}Provider", cancel):
            return server
    down = (f"{each.spec.name} is down. {each.problem}" for each in file.servers if each.problem)
    raise Unsupported(next(down, "No language server for this file supports that"))


def ask_at(file: ServedFile, ability: str, at: Position, cancel: Cancel, **more: object) -> Any:
    server = server_for(file, ability, cancel)
    where: Mapping[str, object] = {
        "textDocument": server.identify(file.path),
        "position": {"line": at.line, "character": at.character},
    }
    return server.request(f"textDocument/{ability}", {**where, **more}, cancel)


def _places(file: ServedFile, answer: object) -> list[SourceLocation]:
    locations = parse([answer] if isinstance(answer, dict) else answer or [], list[Location])
    lines_by_path: dict[str, list[str]] = {}
    places = set()
    for location in locations[:MAX_PLACES]:
        if path := to_path(file.host, location.uri):
            if path not in lines_by_path:
                lines_by_path[path] = split_lines(_text_of(file, path))
            start = location.range.start
            line = "".join(lines_by_path[path][start.line : start.line + 1])
            places.add(
                SourceLocation(
                    path, start.line, column_of(line, start.character), line.rstrip("\r\n")
                )
            )
    return sorted(places, key=lambda place: (place.path != file.path, place))


def _text_of(file: ServedFile, path: str) -> str:
    for server in file.servers:
        if document := server.documents.get(path):
            return document.text
    try:
        return read_text(file.host, path).text
    except (TeraxError, OSError):
        return ""
