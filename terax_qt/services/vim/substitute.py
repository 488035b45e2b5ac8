"""`:s`, with its flags."""

import re
from collections.abc import Callable, Generator

import regex

from terax_qt.services.vim import search
from terax_qt.services.vim.buffer import Pos, VimError, end_of
from terax_qt.services.vim.patterns import split_at
from terax_qt.services.vim.state import SCAN_LINES, Search, State

# Yields a question with the stretch that it is about, and is sent the key that answers it.
Dialogue = Generator[tuple[str, search.Span], str, None]
_FLAGS = re.compile(r"(&?)([gciIne]*)\s*(\d{0,9})\s*")
_PART = re.compile(r"\\.|&|[^\\&]+|\\", re.DOTALL)
_CASES: dict[str, Callable[[str], str]] = {"u": str.upper, "l": str.lower, "e": str}
_CONTROLS = {"r": "\n", "n": "\0", "t": "\t"}


def substitute(state: State, rows: range, argument: str, quiet: bool = False) -> Dialogue:
    pattern, template, flags, count = _arguments(state, argument)
    if count:
        rows = range(rows[-1], min(rows[-1] + count, state.last_line + 1))
    found = _replacements(state, pattern, template, rows, flags)
    if not found and not (quiet or "e" in flags):
        raise VimError(f"Pattern not found: {pattern.pattern}")
    if "n" in flags:
        state.message = f"{len(found)} matches"
        return
    origin, asks, done = state.cursor, "c" in flags, 0
    # How the text after the last replacement has moved: its old and its new start.
    was = now = Pos(0, 0)
    for span, added in found:
        start, end = (
            Pos(
                pos.line + now.line - was.line,
                pos.col + (now.col - was.col) * (pos.line == was.line),
            )
            for pos in span
        )
        answer = "y"
        if asks:
            state.move(start)
            answer = yield f"Replace with {added}? (y/n/a/q/l)", (start, end)
        if answer in ("y", "a", "l"):
            state.buffer.replace(start, end, added)
            was, now, done = span[1], end_of(start, added), done + 1
        asks = asks and answer != "a"
        if answer not in ("y", "a", "n"):
            break
    if done:
        state.marks.note_jump(origin)
        if not asks:
            state.move(state.first_word(now.line))
        state.message = f"{done} substitutions" if done > 2 else ""


def _arguments(state: State, argument: str) -> tuple[Search, str, str, int]:
    last = state.shared.substitution
    if argument and not (argument[0].isalnum() or argument[0] in '&\\"|'):
        pattern, rest = split_at(argument[1:], argument[0])
        template, rest = split_at(rest or "", argument[0], is_pattern=False)
        previous = last[1] if last else ""
        template = re.sub(r"\\.|~", lambda part: previous if part[0] == "~" else part[0], template)
    elif last:
        pattern, template, rest = last[0], last[1], argument
    else:
        raise VimError("No previous substitution")
    if not (found := _FLAGS.fullmatch(rest or "")):
        raise VimError(f"Trailing characters: {rest}")
    if template.startswith("\\="):
        raise VimError("Expressions (\\=) are not supported in a replacement")
    flags = (last[2] if last and found[1] else "") + found[2]
    remembered = search.remember(state, pattern)
    state.shared.substitution = remembered.pattern, template, flags
    return remembered, template, flags, int(found[3] or 0)


def _replacements(
    state: State, pattern: Search, template: str, rows: range, flags: str
) -> list[tuple[search.Span, str]]:
    case = "I" if "I" in flags else "i" if "i" in flags else ""
    parts = _PART.findall(template)
    found: list[tuple[search.Span, str]] = []
    last = (Pos(-1, 0), Pos(-1, 0))
    for first in rows[::SCAN_LINES]:
        batch = range(first, min(first + SCAN_LINES, rows.stop))
        for span, match in search.matches(state, pattern, batch, case):
            start, same_line = span[0], span[0].line == last[0].line
            if start < last[1] or (same_line and "g" not in flags):
                continue
            # An empty match does not follow on another, nor end a line that had one.
            if same_line and not match[0] and start in (last[1], state.line_end(start.line)):
                continue
            found.append((span, _expand(parts, match)))
            last = span
    return found


def _expand(parts: list[str], match: regex.Match[str]) -> str:
    pieces, once, lasting = [], "e", "e"
    for part in parts:
        escape = part[1:] if part[0] == "\\" else ""
        if escape in ("u", "l"):
            once = escape
            continue
        if escape in ("U", "L", "e", "E"):
            lasting = escape.lower()
            continue
        if part == "&" or escape.isdigit():
            group = int(escape or 0)
            piece = (match[group] or "") if group <= len(match.groups()) else ""
        else:
            piece = _CONTROLS.get(escape, escape or part)
        if piece := _CASES[lasting](piece):
            pieces.append(_CASES[once](piece[0]) + piece[1:])
            once = "e"
    return "".join(pieces)
