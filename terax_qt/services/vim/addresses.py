"""The line range in front of an ex command."""

import re

from terax_qt.services.vim import search
from terax_qt.services.vim.buffer import Pos, VimError
from terax_qt.services.vim.patterns import split_at
from terax_qt.services.vim.state import State

_BASE = re.compile(r"\s*(\d{1,12}|[.$]|'.|[/?])?")
_STEP = re.compile(r"\s*(?:([+-])(\d{0,12})|(\d{1,12}))")


def take_range(state: State, source: str) -> tuple[range | None, str]:
    """The lines, counted from 0 (so `:0` is -1), and the rest of the command."""
    source = source.lstrip(": \t")
    if source.startswith("%"):
        return range(state.last_line + 1), source[1:]
    current = state.cursor.line
    first, source = take_address(state, source, current)
    last = first
    while source.startswith((",", ";")):
        first = current if last is None else last
        current = first if source[0] == ";" else current
        last, source = take_address(state, source[1:], current)
        last = current if last is None else last
    if first is None or last is None:
        return None, source
    return range(min(first, last), max(first, last) + 1), source


def take_address(state: State, source: str, current: int) -> tuple[int | None, str]:
    found = _BASE.match(source)
    assert found
    base, source = found[1], source[found.end() :]
    number: int | None = None
    if base in ("/", "?"):
        pattern, rest = split_at(source, base)
        source, forward = rest or "", base == "/"
        origin = state.line_end(max(current, 0)) if forward else Pos(current, 0)
        number = search.find(state, search.remember(state, pattern, forward), origin, forward)[0][0]
    elif base in (".", "$"):
        number = current if base == "." else state.last_line
    elif base:
        number = state.marks.get(base[1]).line if base[0] == "'" else int(base) - 1
    while step := _STEP.match(source):
        lines = int(step[3] or step[1] + (step[2] or "1"))
        number, source = (current if number is None else number) + lines, source[step.end() :]
    return number, source.lstrip()


def checked(state: State, rows: range) -> range:
    if rows.start < -1 or rows.stop > state.last_line + 1:
        raise VimError("Invalid range")
    return range(max(rows.start, 0), max(rows.stop, 1))
