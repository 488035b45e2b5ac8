"""Editing the rectangle of visual block mode. A character cut by its edge turns into spaces."""

from collections.abc import Callable
from functools import partial

from terax_qt.services.vim import text
from terax_qt.services.vim.buffer import Pos
from terax_qt.services.vim.registers import Register
from terax_qt.services.vim.state import LINE_END, InsertRequest, Region, State, VimCommand, repeated


def cut_at(line: str, cell: int, tab_width: int) -> tuple[str, str]:
    col = text.col_at(line, cell, tab_width)
    start = text.width(line[:col], tab_width)
    if col == len(line) or start == cell:
        return line[:col], line[col:]
    end = text.after(line, col)
    spaces = text.width(line[:end], tab_width) - cell
    return line[:col] + " " * (cell - start), " " * spaces + line[end:]


def split(line: str, cells: range, tab_width: int) -> tuple[str, str, str]:
    rest, right = cut_at(line, cells.stop, tab_width)
    return *cut_at(rest, cells.start, tab_width), right


def read(state: State, region: Region) -> Register:
    lines, tab_width = state.buffer.lines(region.rows.start, region.rows.stop), state.tab_width
    widths = [text.width(line, tab_width) for line in lines]
    stop = max(widths) if region.cells.stop == LINE_END else region.cells.stop
    size = stop - region.cells.start
    rows = [
        " " * size if cells < region.cells.start else split(line, region.cells, tab_width)[1]
        for line, cells in zip(lines, widths, strict=True)
    ]
    return Register("\n".join(rows), "block", size)


def transform(state: State, region: Region, change: Callable[[str], str]) -> None:
    old, new = state.buffer.lines(region.rows.start, region.rows.stop), []
    for line in old:
        left, middle, right = split(line, region.cells, state.tab_width)
        changed = change(middle)
        new.append(line if changed == middle else left + changed + right)
    state.set_lines(region.start.line, old, new)


def start_insert(state: State, region: Region, command: VimCommand) -> None:
    """Start inserting in a block. What is typed on the first row is copied to the others."""
    append, changes = command.name == "A", command.operator == "c"
    times, ends_at = (1, None) if changes else (command.times, region.start)
    cell = region.cells.stop if append else region.cells.start
    pad = append and cell != LINE_END
    state.move(_open_at(state, region.start.line, cell, pad))
    copy = partial(copy_down, state, region, cell, pad)
    state.insert_request = InsertRequest(times, copy_to_block=copy, ends_at=ends_at)


def copy_down(state: State, region: Region, cell: int, pad: bool, typed: str) -> None:
    for number in region.rows[1:]:
        if pad or cell == LINE_END or state.cell(state.line_end(number)) >= cell:
            state.insert(_open_at(state, number, cell, pad), typed)


def _open_at(state: State, number: int, cell: int, pad: bool) -> Pos:
    left, right = cut_at(state.line(number), cell, state.tab_width)
    if pad:
        left += " " * (cell - text.width(left, state.tab_width))
    state.set_line(number, left + right)
    return Pos(number, len(left))


def put(state: State, at: Pos, block: Register, times: int) -> None:
    cell, rows = state.cell(at), block.text.split("\n")
    repeated(block.text, times)
    if (missing := at.line + len(rows) - 1 - state.last_line) > 0:
        state.insert_lines(state.last_line + 1, "\n" * missing)
    for number, row in enumerate(rows, at.line):
        pos = _open_at(state, number, cell, pad=True)
        padded = row + " " * (block.width - text.width(row, state.tab_width))
        last = row if pos == state.line_end(number) else padded
        state.insert(pos, padded * (times - 1) + last)
    state.move(at)
