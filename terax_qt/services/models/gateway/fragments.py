"""Joins the fragments of streamed tool calls.

Neither the index nor the id can be trusted: some servers give every call index 0, and some give
each fragment a new id. A name that arrives after complete arguments does start a new call.
"""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from terax_qt.services.models.types import ToolCall

_SIGNATURE_FIELDS = ("provider_specific_fields", "extra_content")


@dataclass
class _Partial:
    id: str
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)

    def is_complete(self) -> bool:
        if not self.pieces or not self.pieces[-1].rstrip().endswith("}"):
            return False
        try:
            json.loads("".join(self.pieces))
        except (ValueError, RecursionError):
            return False
        return True


class CallJoiner:
    """Collects the tool calls of a streamed reply."""

    def __init__(self) -> None:
        self._calls: list[_Partial] = []
        self._at_index: dict[object, _Partial] = {}

    def add(self, fragment: dict[str, Any]) -> str | None:
        """Returns the tool's name when this fragment is the first to give it."""
        function = fragment.get("function") or {}
        id, name = fragment.get("id") or "", function.get("name") or ""
        arguments = function.get("arguments") or ""
        call = self._at_index.get(fragment.get("index"))
        if call is None and not name and not id and self._calls:
            call = self._calls[-1]
        if call is None or _starts_another(call, id, name, arguments):
            call = _Partial(id)
            self._calls.append(call)
        self._at_index[fragment.get("index")] = call
        if arguments.strip() or call.pieces:
            call.pieces += [arguments] if arguments else []
        call.extras |= {key: fragment[key] for key in _SIGNATURE_FIELDS if fragment.get(key)}
        if name and not call.name:
            call.name = name
            return str(name)
        return None

    def finish(self, taken: Iterable[str]) -> tuple[list[ToolCall], dict[str, dict[str, Any]]]:
        """The calls, with ids that are not `taken`, and the signatures by id."""
        used = {"", *taken}
        calls, extras = [], {}
        for call in self._calls:
            if not call.name:
                continue
            # Nine letters or digits is the one form that every provider accepts.
            id = os.urandom(5).hex()[:9] if call.id in used else call.id
            used.add(id)
            calls.append(ToolCall(id, call.name, "".join(call.pieces) or "{}"))
            if call.extras:
                extras[id] = call.extras
        return calls, extras


def _starts_another(call: _Partial, id: str, name: str, arguments: str) -> bool:
    if not name or not call.name:
        return False
    if name != call.name:
        return True
    return call.is_complete() and (bool(arguments.strip()) or id not in ("", call.id))
