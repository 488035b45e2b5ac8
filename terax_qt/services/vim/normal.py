"""Normal mode's commands that are neither motions nor operators."""

import re
from collections.abc import Callable

from terax_qt.services.vim import operators, put, text
from terax_qt.services.vim.buffer import Pos, VimError
from terax_qt.services.vim.motions import line_below
from terax_qt.services.vim.state import InsertRequest, Region, State, VimCommand

Action = Callable[[State, VimCommand], object]
_NUMBER = re.compile(r"0[xX]([0-9a-fA-F]{1,16})|0[bB]([01]{1,64})|(-?)([0-9]{1,100})")
_REQUESTS = {
    "ZZ": "update-quit",
    "ZQ": "quit!",
    "gd": "definition",
    "<C-]>": "definition",
    "gr": "references",
    "K": "hover",
    "gt": "next-tab",
    "gT": "previous-tab",
    "za": "toggle-fold",
    "zc": "fold",
    "zo": "unfold",
    "zM": "fold-all",
    "zR": "unfold-all",
    **{f"<C-w>{key}": f"window-{key}" for key in "hjklwsv"},
    "<C-w>q": "quit",
}


def _insert(state: State, command: VimCommand) -> None:
    number = state.cursor.line
    if command.name == "a":
        state.move(state.past(state.cursor))
    elif command.name == "A":
        state.move(state.line_end(number))
    elif command.name in ("I", "gI"):
        state.move(Pos(number, len(text.indent_of(state.line())) if command.name == "I" else 0))
    elif command.name == "gi":
        state.move(state.clamp(state.marks.places.get("^", state.cursor), on_break=True))
    state.insert_request = InsertRequest(command.times, overwrites=command.name == "R")


def _open_line(state: State, command: VimCommand) -> None:
    style = state.buffer.indentation()
    indent = text.shifted(text.indent_of(state.line()), 0, style)
    number = state.cursor.line
    if command.name == "o":
        if state.window.opens_block(state.line()):
            indent = text.shifted(indent, 1, style)
        state.insert(state.line_end(number), f"\n{indent}")
    else:
        state.insert(Pos(number, 0), f"{indent}\n")
    state.move(Pos(number + (command.name == "o"), len(indent)))
    state.insert_request = InsertRequest(command.times, opens_lines=True, auto_indented=True)


def _replace(state: State, command: VimCommand) -> None:
    line, (number, col) = state.line(), state.cursor
    if text.after(line, col, command.times - 1) >= len(line):
        raise VimError
    end = text.after(line, col, command.times)
    if command.argument == "\n":
        indent = text.indent_of(line[:col]) if line[end:].strip() else ""
        end += len(text.indent_of(line[end:]))
        state.buffer.replace(state.cursor, Pos(number, end), f"\n{indent}")
        state.move(Pos(number + 1, max(len(indent) - 1, 0)))
    else:
        state.buffer.replace(state.cursor, Pos(number, end), command.argument * command.times)
        state.move(Pos(number, col + command.times - 1))


def _swap_case(state: State, command: VimCommand) -> None:
    if not state.line():
        raise VimError
    end = Pos(state.cursor.line, text.after(state.line(), state.cursor.col, command.times))
    operators.transform(state, Region(state.cursor, end), str.swapcase)
    state.move(end)


def _join(state: State, command: VimCommand) -> None:
    if command.count > 2 and state.cursor.line == state.last_line:
        state.move(Pos(state.cursor.line, 0))
        return
    last = line_below(state, max(command.times - 1, 1))
    operators.join(state, state.cursor.line, last, spaced=command.name == "J")


def _add(state: State, command: VimCommand) -> None:
    number, col = state.cursor
    found = next((found for found in _NUMBER.finditer(state.line()) if found.end() > col), None)
    if not found:
        state.move(state.cursor)
        raise VimError
    amount = command.times if command.name == "<C-a>" else -command.times
    hexadecimal, binary, _, digits = found.groups()
    if digits:
        value = int(found[0]) + amount
        new = "-" * (value < 0) + str(abs(value)).zfill(len(digits) if digits[0] == "0" else 0)
    else:
        letters = [letter for letter in found[0] if letter.isalpha()]
        form = "b" if binary else "X" if letters[-1].isupper() else "x"
        value = (int(found[0], 0) + amount) % (1 << 64)
        new = found[0][:2] + format(value, form).zfill(len(hexadecimal or binary))
    state.buffer.replace(Pos(number, found.start()), Pos(number, found.end()), new)
    state.move(Pos(number, found.start() + len(new) - 1))


def _set_mark(state: State, command: VimCommand) -> None:
    if not (command.argument.isalpha() or command.argument in "'`<>"):
        raise VimError
    state.marks.places[command.argument.replace("`", "'")] = state.cursor


def _travel(state: State, command: VimCommand) -> None:
    steps = -command.times if command.name == "<C-o>" else command.times
    state.move(state.marks.travel(steps, state.cursor))


def _scroll(state: State, command: VimCommand) -> None:
    rows, key = state.window.visible_lines(), command.name[3]
    page = max(len(rows) - 2, 1) * command.times
    lines = command.times if key in "ey" else page if key in "fb" else command.count
    lines = (lines or max(len(rows) // 2, 1)) * (1 if key in "edf" else -1)
    top = max(0, min(rows.start + lines, state.last_line))
    if key in "ey":
        number = min(max(state.cursor.line, top), top + len(rows) - 1, state.last_line)
        state.goal = state.goal_cell()
        state.cursor = state.at_cell(number, state.goal)
    else:
        state.move(state.first_word(line_below(state, lines)))
    state.window.scroll_to(top)


def _place_line(state: State, command: VimCommand) -> None:
    height = len(state.window.visible_lines()) - 1
    above = {"zt": 0, "zz": height // 2, "zb": height}[command.name]
    state.window.scroll_to(max(state.cursor.line - above, 0))


CHANGES: dict[str, Action] = {
    **dict.fromkeys(("i", "a", "I", "A", "gI", "gi", "R"), _insert),
    **dict.fromkeys("oO", _open_line),
    **dict.fromkeys(("p", "P", "gp", "gP"), put.put),
    **dict.fromkeys(("J", "gJ"), _join),
    **dict.fromkeys(("<C-a>", "<C-x>"), _add),
    "r": _replace,
    "~": _swap_case,
}
# These work in visual mode too.
NAVIGATION: dict[str, Action] = {
    "m": _set_mark,
    **dict.fromkeys(("<C-o>", "<C-i>", "<Tab>"), _travel),
    **{f"<C-{key}>": _scroll for key in "eydufb"},
    **dict.fromkeys(("zt", "zz", "zb"), _place_line),
    **dict.fromkeys(
        _REQUESTS, lambda state, command: state.window.perform(_REQUESTS[command.name])
    ),
}
