"""Visual mode: the selection, and the commands that act on it."""

from typing import NamedTuple

from terax_qt.services.vim import blocks, operators, put, text
from terax_qt.services.vim.buffer import Pos, VimError
from terax_qt.services.vim.registers import Shape
from terax_qt.services.vim.state import (
    LINE_END,
    InsertRequest,
    MotionTarget,
    Region,
    State,
    VimCommand,
)

SHAPES: dict[str, Shape] = {"v": "char", "V": "line", "<C-v>": "block", "<C-q>": "block"}
_OPERATORS = {"x": "d", "s": "c", "u": "gu", "U": "gU", "~": "g~"}
_ON_LINES = {"X": "d", "D": "d", "Y": "y", "C": "c", "S": "c", "R": "c"}
ACTIONS = {*operators.OPERATORS, *_OPERATORS, *_ON_LINES, *"JrpPIA", "gJ"}


class Extent(NamedTuple):
    """A selection's size, with which `.` repeats a command elsewhere."""

    shape: Shape
    lines: int
    cells: int


def toggle(state: State, command: VimCommand) -> None:
    shape = SHAPES[command.name]
    if state.visual == shape:
        leave(state)
        return
    starts = not state.visual
    state.visual = shape
    if starts:
        state.anchor = state.cursor
        if command.count and shape == "line":
            number = min(state.cursor.line + command.count - 1, state.last_line)
            state.cursor = state.at_cell(number, state.goal_cell())
        elif command.count:
            col = text.after(state.line(), state.cursor.col, command.count - 1)
            state.move(Pos(state.cursor.line, col))


def leave(state: State) -> None:
    if state.visual:
        state.marks.places["<"], state.marks.places[">"] = sorted((state.anchor, state.cursor))
        state.last_visual = state.visual, state.cursor < state.anchor, state.goal
        state.visual = None


def reselect(state: State, command: VimCommand) -> None:
    if not state.last_visual:
        raise VimError
    shape, backwards, goal = state.last_visual
    ends = [state.clamp(state.marks.get(name), on_break=True) for name in "<>"]
    leave(state)
    state.anchor, state.cursor = ends[::-1] if backwards else ends
    state.visual, state.goal = shape, goal


def swap_ends(state: State, command: VimCommand) -> None:
    anchor, cursor = state.anchor, state.cursor
    if command.name == "O" and state.visual == "block":
        state.anchor = state.at_cell(anchor.line, state.cell(cursor))
        state.move(state.at_cell(cursor.line, state.cell(anchor)))
    else:
        state.anchor = cursor
        state.move(anchor)


def select(state: State, command: VimCommand, target: MotionTarget) -> None:
    state.anchor = target.start or state.anchor
    state.move(target.pos)
    if not (state.visual == "block" and command.name[1] in "wW"):
        state.visual = "line" if target.kind == "line" else "char"


def selection(state: State) -> Region:
    start, end = sorted((state.anchor, state.cursor))
    if state.visual == "line":
        return Region(min(state.cursor, Pos(state.anchor.line, 0)), end, "line")
    if state.visual == "block":
        low = min(state.cell(start), state.cell(end))
        high = max(max(state.cell(state.past(pos)), state.cell(pos) + 1) for pos in (start, end))
        cells = range(low, LINE_END if state.goal == LINE_END else high)
        return Region(state.at_cell(start.line, low), end, "block", cells)
    if end == state.line_end(end.line) and end.line < state.last_line:
        return Region(start, Pos(end.line + 1, 0))
    return Region(start, state.past(end))


def extent(state: State) -> Extent:
    assert state.visual
    start, end = sorted((state.anchor, state.cursor))
    cells = max(state.cell(state.past(end)), state.cell(end) + 1)
    if state.visual == "block":
        cells = len(selection(state).cells)
    elif start.line == end.line:
        cells -= state.cell(start)
    return Extent(
        state.visual, end.line - start.line, LINE_END if state.goal == LINE_END else cells
    )


def select_extent(state: State, size: Extent) -> None:
    state.visual, state.anchor = size.shape, state.cursor
    cell = size.cells - 1
    if size.shape == "block" or not size.lines:
        cell += state.cell(state.cursor)
    state.move(state.at_cell(min(state.cursor.line + size.lines, state.last_line), cell))
    state.goal = LINE_END if size.cells == LINE_END else None


def act(state: State, command: VimCommand) -> None:
    name, shape = command.name, state.visual
    if name in _ON_LINES and (shape != "block" or name in "SR"):
        state.visual = "line"
    elif name in ("C", "D"):
        state.goal = LINE_END
    region = selection(state)
    first, last = sorted((state.anchor.line, state.cursor.line))
    state.visual = shape
    leave(state)
    operator = _OPERATORS.get(name) or _ON_LINES.get(name) or name
    command = command._replace(operator=operator)
    lines = Region(region.start, Pos(last, 0), "line")
    state.move(region.start)
    if operator in ("<", ">"):
        operators.shift(state, command, lines, command.times)
    elif operator in operators.OPERATORS:
        whole = operator in ("gq", "gc")
        operators.OPERATORS[operator](state, command, lines if whole else region)
    elif name in ("J", "gJ"):
        operators.join(state, first, min(max(last, first + 1), state.last_line), name == "J")
    elif name == "r":
        if command.argument == "\n":
            raise VimError
        operators.transform(state, region, lambda old: _overwritten(old, command.argument))
        if region.shape == "line":
            state.move(Pos(first, 0))
    elif name in "pP":
        put.put_over(state, command, region)
    elif region.shape == "block":
        blocks.start_insert(state, region, command)
    else:
        end = state.line_end(last) if shape == "line" else min(region.end, state.line_end(last))
        start = state.first_word(first) if shape == "line" else region.start
        state.move(end if name == "A" else start)
        state.insert_request = InsertRequest(command.times)


def _overwritten(old: str, character: str) -> str:
    return character * sum(not text.is_mark(each) for each in old)
