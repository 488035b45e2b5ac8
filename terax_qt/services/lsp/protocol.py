"""Reads the Language Server Protocol's messages into `lsprotocol` types. Columns are UTF-16 units.

Importing `lsprotocol` takes a quarter of a second, so a worker does it first.
"""

import functools
import os
import re
from enum import Enum
from typing import Any, TypeVar
from urllib.parse import quote, unquote_to_bytes, urlsplit

from lsprotocol.converters import get_converter
from lsprotocol.types import Diagnostic, Position

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host

T = TypeVar("T")
SEVERITIES = {1: "error", 2: "warning", 3: "note", 4: "hint"}

CAPABILITIES = {
    "general": {"positionEncodings": ["utf-16"]},
    "workspace": {
        "configuration": True,
        "workspaceFolders": True,
        "applyEdit": True,
        "symbol": {},
        "workspaceEdit": {"documentChanges": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
    },
    "textDocument": {
        "synchronization": {"didSave": True},
        "publishDiagnostics": {"versionSupport": True, "dataSupport": True},
        "completion": {
            "contextSupport": True,
            "completionItem": {
                "labelDetailsSupport": True,
                "resolveSupport": {"properties": ["additionalTextEdits"]},
            },
        },
        "hover": {"contentFormat": ["plaintext", "markdown"]},
        "definition": {},
        "references": {},
        "rename": {},
        "formatting": {},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "signatureHelp": {
            "signatureInformation": {
                "parameterInformation": {"labelOffsetSupport": True},
                "activeParameterSupport": True,
            }
        },
        "codeAction": {
            "codeActionLiteralSupport": {
                "codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]}
            },
            "dataSupport": True,
            "isPreferredSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
}


class ServerError(TeraxError):
    """A language server failed or refused a request."""


def level(diagnostic: Diagnostic) -> str:
    return SEVERITIES.get(diagnostic.severity or 1, "error")


def describe(diagnostic: Diagnostic) -> str:
    source = f" ({diagnostic.source})" if diagnostic.source else ""
    return f"{level(diagnostic)}: {diagnostic.message}{source}"


def parse(value: object, shape: type[T]) -> T:
    try:
        parsed: T = _converter().structure(value, shape)
    except Exception as error:  # cattrs passes on whatever a field's type raises
        raise ServerError(f"The language server's answer is malformed: {error}") from None
    return parsed


def as_sent(value: object) -> Any:
    return _converter().unstructure(value)


@functools.cache
def _converter() -> Any:
    """Servers send enum values of their own, and any large number for "the end of the line"."""

    def position(sent: dict[str, int], _: type) -> Position:
        return Position(*(min(max(int(sent[key]), 0), 2**31 - 1) for key in ("line", "character")))

    converter = get_converter()
    converter.register_structure_hook(Position, position)
    converter.register_structure_hook(Enum, lambda sent, _: sent)
    converter.register_unstructure_hook(Enum, lambda it: getattr(it, "value", it))
    return converter


def to_uri(host: Host, path: str) -> str:
    if host.system == "windows":
        path = path.replace("\\", "/")
        return "file:" + ("" if path.startswith("//") else "///") + quote(path, safe="/:")
    return "file://" + quote(os.fsencode(path))


def to_path(host: Host, uri: str) -> str | None:
    """Convert a URI to a path, or return None if it names no file."""
    parts = urlsplit(uri)
    if parts.scheme != "file":
        return None
    path = os.fsdecode(unquote_to_bytes(parts.path))
    if host.system == "windows":
        path = re.sub(r"^/(\w):", lambda drive: drive[1].upper() + ":", path)
        path = f"//{parts.netloc}{path}" if parts.netloc else path
    return host.paths.normpath(path)
