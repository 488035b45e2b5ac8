"""What the reviewer is shown: the diff, and what the map says of the names that it brings in."""

import builtins
import keyword
import re

from terax_qt.agent.context.repo_map import find_definitions
from terax_qt.agent.team.results import Changes
from terax_qt.agent.workspace import Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.services.diff import Diff
from terax_qt.services.files import decode, is_binary
from terax_qt.services.search.symbols import GRAMMARS
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.execution.output import head_and_tail

MAX_NAMES = 40
_CALLED = re.compile(r"\b([A-Za-z_]\w+)\(")
_KNOWN = {*dir(builtins), *keyword.kwlist, "function", "func", "catch", "switch", "require"}


def as_text(data: bytes | None) -> str:
    if data and is_binary(data):
        return f"[A binary file of {len(data):,} bytes]\n"
    return decode(data or b"").text


def describe_changes(changes: Changes, room: int) -> str:
    pieces = []
    for name, change in changes.items():
        what = "deleted" if change.after is None else "new" if change.before is None else "changed"
        patch = redact(Diff(as_text(change.before), as_text(change.after)).unified())
        pieces.append(
            f"=== {name} ({what})\n{head_and_tail(patch, max(room // len(changes), 400))}"
        )
    return head_and_tail("\n".join(pieces), room)


def newly_used(changes: Changes) -> list[str]:
    """The names that a source file calls now and did not call before."""
    names: dict[str, None] = {}
    for name, change in changes.items():
        if name.endswith(tuple(GRAMMARS)):
            earlier = _KNOWN.union(_CALLED.findall(as_text(change.before)))
            called = _CALLED.findall(as_text(change.after))
            names |= dict.fromkeys(word for word in called if word not in earlier)
    return list(names)[:MAX_NAMES]


def look_up(names: list[str], workspace: Workspace, cancel: Cancel) -> str:
    found = find_definitions(workspace, names, cancel)
    absent = "not in the repository map, so it must come from the language or a library"
    return redact("\n".join(f"{name}: {'; '.join(found[name][:3]) or absent}" for name in names))
