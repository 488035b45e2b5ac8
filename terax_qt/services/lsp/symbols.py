"""What a server knows of names: a file's outline, a project's symbols and a call's signature."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from lsprotocol.types import Position, Range, SignatureHelp

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import is_inside
from terax_qt.services.lsp.pool import ServedFile
from terax_qt.services.lsp.protocol import ServerError, parse, to_path
from terax_qt.services.lsp.queries import ask_at, server_for
from terax_qt.services.lsp.server import LanguageServer
from terax_qt.services.lsp.text_edits import column_of
from terax_qt.services.search.symbol_index import Definition
from terax_qt.services.search.symbols import Symbol

SEARCH_SECONDS = 3
_VARIABLES = 13, 14  # the protocol's kinds
_FUNCTIONS = 6, 9, 12


class Signature(NamedTuple):
    """A function's signature, split around the parameter that is being typed."""

    before: str
    parameter: str
    after: str


def outline(file: ServedFile, cancel: Cancel) -> list[Symbol]:
    server = server_for(file, "documentSymbol", cancel)
    params = {"textDocument": server.identify(file.path)}
    answer = server.request("textDocument/documentSymbol", params, cancel)
    return sorted(_flat(answer, None), key=lambda symbol: symbol.line)


def _flat(sent: Any, parent: Symbol | None, is_local: bool = False) -> Iterator[Symbol]:
    for each in parse(sent or [], list[dict[str, Any]]):
        if is_local and each.get("kind") in _VARIABLES:
            continue
        whole = parse(each.get("range") or each.get("location", {}).get("range"), Range)
        line = (
            parse(each["selectionRange"], Range).start if "selectionRange" in each else whole.start
        )
        yield (
            symbol := Symbol(str(each.get("name")), line.line + 1, "", parent, whole.end.line + 1)
        )
        yield from _flat(each.get("children"), symbol, each.get("kind") in _FUNCTIONS)


def in_project(server: LanguageServer, root: str, query: str, cancel: Cancel) -> list[Definition]:
    paths, found = server.host.paths, []
    if server.state == "running" and server.capabilities.get("workspaceSymbolProvider"):
        with contextlib.suppress(ServerError, LookupError, TypeError):
            for each in server.request(
                "workspace/symbol", {"query": query}, cancel, SEARCH_SECONDS
            ):
                path = to_path(server.host, each["location"]["uri"])
                if path and is_inside(paths, path, root):
                    line = each["location"]["range"]["start"]["line"] + 1
                    name = paths.relpath(path, root).replace(paths.sep, "/")
                    found.append(
                        Definition(each["name"], line, each.get("containerName") or "", name)
                    )
    return found


def signature(file: ServedFile, at: Position, cancel: Cancel) -> Signature | None:
    answer = ask_at(file, "signatureHelp", at, cancel)
    if not (answer and (sent := parse(answer, SignatureHelp)).signatures):
        return None
    chosen = sent.signatures[min(sent.active_signature or 0, len(sent.signatures) - 1)]
    index = sent.active_parameter if chosen.active_parameter is None else chosen.active_parameter
    label, start, end = chosen.label, 0, 0
    for parameter in (chosen.parameters or ())[: (index or 0) + 1]:
        if isinstance(parameter.label, str):
            start = max(label.find(parameter.label, end or label.find("(") + 1), 0)
            end = start + len(parameter.label)
        else:
            start, end = (column_of(label, offset) for offset in parameter.label)
    if (index or 0) >= len(chosen.parameters or ()):
        start = end = 0
    return Signature(label[:start], label[start:end], label[end:])
