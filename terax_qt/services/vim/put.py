"""`p` and `P`, at the cursor and over a selection."""

from terax_qt.services.vim import blocks, operators, text
from terax_qt.services.vim.buffer import Pos, end_of
from terax_qt.services.vim.registers import Register
from terax_qt.services.vim.state import Region, State, VimCommand, repeated


def register_value(state: State, name: str) -> Register:
    if name == "/" and state.shared.search:
        return Register(state.shared.search.pattern)
    return state.shared.registers.get(name, state.window)


def put(state: State, command: VimCommand) -> None:
    value, at = register_value(state, command.register), state.cursor
    if command.name[-1] == "p":
        at = Pos(at.line + 1, 0) if value.shape == "line" else state.past(at)
    place(state, at, value, command.times, to_end=command.name[0] == "g")


def place(state: State, at: Pos, value: Register, times: int = 1, to_end: bool = False) -> None:
    if value.shape == "block":
        blocks.put(state, at, value, times)
        return
    added = repeated(value.text, times)
    if not added:
        state.move(state.cursor)
        return
    end = end_of(at, added)
    if value.shape == "line":
        state.insert_lines(at.line, added)
        state.move(Pos(min(end.line, state.last_line), 0) if to_end else state.first_word(at.line))
    else:
        state.insert(at, added)
        last = Pos(end.line, text.before(state.line(end.line), end.col))
        state.move(end if to_end else at if "\n" in added else last)


def put_over(state: State, command: VimCommand, region: Region) -> None:
    value, start = register_value(state, command.register), region.start
    takes_all = region.shape == "line" and len(region.rows) > state.last_line
    operators.delete(state, VimCommand("", register="_" if command.name == "P" else ""), region)
    if region.shape == "line":
        lines = value.text if value.shape == "line" else value.text + "\n"
        place(state, Pos(start.line, 0), Register(lines, "line"), command.times)
        if takes_all:
            state.delete_lines(state.last_line, state.last_line)
    elif value.shape == "line" and region.shape == "char":
        state.insert(start, "\n")
        place(state, Pos(start.line + 1, 0), value, command.times)
    elif value.shape == "line":
        below = region.end.line + 1 if command.name == "p" else start.line
        place(state, Pos(below, 0), value, command.times)
    else:
        place(state, start, value, command.times)
        if region.shape == "block" and "\n" not in value.text and value.shape == "char":
            blocks.copy_down(state, region, region.cells.start, False, value.text * command.times)
