"""Operators: what `d`, `c`, `y`, `>` and the rest do to a region."""

import re
import textwrap
from collections.abc import Callable
from itertools import groupby

from terax_qt.services.vim import blocks, text
from terax_qt.services.vim.buffer import Pos, VimError
from terax_qt.services.vim.motions import FAR_MOTIONS
from terax_qt.services.vim.registers import Register
from terax_qt.services.vim.state import (
    InsertRequest,
    MotionTarget,
    Region,
    State,
    VimCommand,
    repeated,
)

TEXT_WIDTH = 79
_LEADER = re.compile(r"[ \t]*(?:(?://+|#+|>|--|;+|%)(?: +|$))?")
_CASES: dict[str, Callable[[str], str]] = {
    "gu": str.lower,
    "gU": str.upper,
    "g~": lambda piece: piece.swapcase(),
}


def region_for(state: State, command: VimCommand, target: MotionTarget) -> Region:
    start, end = sorted((target.start or state.cursor, target.pos))
    kind = target.kind
    if kind == "exclusive" and end.col == 0 and end.line > start.line:
        # It ends with the line before, and takes whole lines if it began in the indent.
        end = state.line_end(end.line - 1)
        kind = "line" if state.in_indent(start) else kind
    elif kind == "inclusive":
        end = state.past(end)
    leaves_blanks = not state.line(end.line)[end.col :].strip(text.BLANKS)
    if (
        command.operator == "d"
        and end.line > start.line
        and leaves_blanks
        and state.in_indent(start)
    ):
        kind = "line"
    return Region(start, end, "line" if kind == "line" else "char")


def read(state: State, region: Region) -> Register:
    if region.shape == "block":
        return blocks.read(state, region)
    if region.shape == "line":
        lines = state.buffer.lines(region.rows.start, region.rows.stop)
        return Register("\n".join(lines) + "\n", "line")
    return Register(state.read(region.start, region.end))


def yank(state: State, command: VimCommand, region: Region) -> None:
    state.shared.registers.yanked(command.register, read(state, region), state.window)
    state.move(region.start)


def delete(state: State, command: VimCommand, region: Region) -> None:
    state.move(region.start)
    if (region.shape == "char" and region.start == region.end) or not (
        state.last_line or state.line(0)
    ):
        return
    _save(state, command, region)
    if region.shape == "line":
        state.delete_lines(region.start.line, region.end.line)
        state.move(state.first_word(min(region.start.line, state.last_line)))
    elif region.shape == "block":
        blocks.transform(state, region, lambda _: "")
    else:
        state.buffer.replace(region.start, region.end, "")


def _save(state: State, command: VimCommand, region: Region) -> None:
    is_big = region.shape == "line" or len(region.rows) > 1 or command.name in FAR_MOTIONS
    state.shared.registers.deleted(command.register, read(state, region), state.window, is_big)


def change(state: State, command: VimCommand, region: Region) -> None:
    if region.shape == "line":
        if state.last_line or state.line(0):
            _save(state, command, region)
        first = region.start.line
        state.move(Pos(first, len(text.indent_of(state.line(first)))))
        state.buffer.replace(state.cursor, state.line_end(region.end.line), "")
        state.insert_request = InsertRequest(auto_indented=True)
        return
    delete(state, command, region)
    state.insert_request = InsertRequest()
    if region.shape == "block":
        blocks.start_insert(state, region, command)


def shift(state: State, command: VimCommand, region: Region, steps: int = 1) -> None:
    style = state.buffer.indentation()
    repeated(" " * style.width * len(region.rows), steps)
    steps = steps if command.operator == ">" else -steps
    old = state.buffer.lines(region.rows.start, region.rows.stop)
    new = [line and text.shifted(line, steps, style) for line in old]
    state.set_lines(region.start.line, old, new)
    state.move(state.first_word(region.start.line))


def transform(state: State, region: Region, change: Callable[[str], str]) -> None:
    """Replace the region's part of each line with what `change` makes of it."""
    if region.shape == "block":
        blocks.transform(state, region, change)
    else:
        old, new = state.buffer.lines(region.rows.start, region.rows.stop), []
        for number, line in enumerate(old, region.start.line):
            partly = region.shape == "char"
            low = region.start.col if partly and number == region.start.line else 0
            high = region.end.col if partly and number == region.end.line else len(line)
            new.append(line[:low] + change(line[low:high]) + line[high:])
        state.set_lines(region.start.line, old, new)
    state.move(region.start)


def change_case(state: State, command: VimCommand, region: Region) -> None:
    transform(state, region, _CASES[command.operator])


def join(state: State, first: int, last: int, spaced: bool) -> None:
    if first == last:
        raise VimError
    lines = state.buffer.lines(first, last + 1)
    pieces, length, col, ending = [], len(lines[0]), 0, lines[0][-1:]
    for line in lines[1:]:
        piece = line.lstrip(text.BLANKS) if spaced else line
        gap = spaced and piece and piece[0] != ")" and length and ending not in (" ", "\t")
        pieces.append((" " if gap else "", len(line) - len(piece)))
        col, ending = length, piece[-1:]
        length += bool(gap) + len(piece)
    for number in reversed(range(first, last)):
        separator, dropped = pieces[number - first]
        start = Pos(number, len(lines[number - first]))
        state.buffer.replace(start, Pos(number + 1, dropped), separator)
    state.move(Pos(first, col))


def reflow(state: State, command: VimCommand, region: Region) -> None:
    """`gq` fills each paragraph, and keeps its indent and comment leader."""
    filled: list[str] = []
    parts = [
        (leader[0], line[leader.end() :])
        for line in state.buffer.lines(region.rows.start, region.rows.stop)
        if (leader := _LEADER.match(line))
    ]
    for (_, has_text), group in groupby(parts, lambda part: (part[0].strip(), bool(part[1]))):
        leaders, bodies = zip(*group, strict=True)
        if has_text:
            room = max(TEXT_WIDTH - text.width(leaders[0], state.tab_width), 1)
            body = " ".join(map(str.strip, bodies))
            lines = textwrap.wrap(body, room, break_long_words=False, break_on_hyphens=False)
            filled += [leaders[0] + line for line in lines]
        else:
            filled += leaders
    first = region.start.line
    state.buffer.replace(Pos(first, 0), state.line_end(region.end.line), "\n".join(filled))
    state.move(state.first_word(first + max(len(filled) - 1, 0)))


def comment(state: State, command: VimCommand, region: Region) -> None:
    state.window.perform("comment", f"{region.start.line} {region.end.line}")
    state.move(region.start)


OPERATORS: dict[str, Callable[[State, VimCommand, Region], None]] = {
    "d": delete,
    "c": change,
    "y": yank,
    "gq": reflow,
    "gc": comment,
    **dict.fromkeys("<>", shift),
    **dict.fromkeys(_CASES, change_case),
}
