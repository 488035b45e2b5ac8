"""Completions, whether a language server or the file's own words gave them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from lsprotocol.types import CompletionItem


class Completion(NamedTuple):
    """One suggestion, with the server's item if it came from one."""

    label: str
    item: CompletionItem | None = None
    as_sent: Any = None  # the server wants it back unchanged


class Completions(NamedTuple):
    """The answer to one request."""

    items: list[Completion]
    incomplete: bool  # ask again as more is typed
