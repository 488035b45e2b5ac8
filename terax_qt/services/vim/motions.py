"""Motions: each says where it leads, and leaves moving or operating to its caller."""

from collections.abc import Callable

from terax_qt.services.vim import brackets, prose, search, text
from terax_qt.services.vim.buffer import Pos, VimError
from terax_qt.services.vim.state import LINE_END, MotionTarget, State, VimCommand
from terax_qt.services.vim.walker import Walker

Motion = Callable[[State, VimCommand], MotionTarget]
JUMPS = {*"G%'`/?nN*#(){}HML", "gg", "g*", "g#"}
# What these delete goes to register 1, however small it is.
FAR_MOTIONS = {*"%`/?nN*#(){}", "g*", "g#"}
KEEP_GOAL = {"j", "k", "$", "|", "gj", "gk"}


def _left(state: State, command: VimCommand) -> MotionTarget:
    if not state.cursor.col and not command.operator:
        raise VimError
    return MotionTarget(
        Pos(state.cursor.line, text.before(state.line(), state.cursor.col, command.times))
    )


def _right(state: State, command: VimCommand) -> MotionTarget:
    pos = Pos(state.cursor.line, text.after(state.line(), state.cursor.col, command.times))
    if not command.operator and state.clamp(pos, bool(state.visual)) == state.cursor:
        raise VimError
    return MotionTarget(pos)


def _wrapping(state: State, command: VimCommand) -> MotionTarget:
    """Space and Backspace go on to the next line."""
    walker = Walker(state, state.cursor)
    rests_on_break = state.visual or command.operator
    if command.name == " ":
        step = walker.forward if rests_on_break else walker.forward_over_break
    else:
        step = walker.back if rests_on_break else walker.back_over_break
    all(step() for _ in range(command.times))
    if not command.operator and state.clamp(walker.pos, bool(state.visual)) == state.cursor:
        raise VimError
    return MotionTarget(walker.pos)


def line_below(state: State, lines: int) -> int:
    number = max(0, min(state.cursor.line + lines, state.last_line))
    if lines and number == state.cursor.line:
        raise VimError
    return number


def _vertical(state: State, command: VimCommand) -> MotionTarget:
    number = line_below(state, command.times if command.name[-1] == "j" else -command.times)
    state.goal = state.goal_cell()
    return MotionTarget(
        state.at_cell(number, state.goal), "line" if command.name in "jk" else "exclusive"
    )


def _line_start(state: State, command: VimCommand) -> MotionTarget:
    lines = {"+": command.times, "-": -command.times, "_": command.times - 1}[command.name]
    return MotionTarget(state.first_word(line_below(state, lines)), "line")


def _line_end(state: State, command: VimCommand) -> MotionTarget:
    state.goal = LINE_END
    return MotionTarget(state.at_cell(line_below(state, command.times - 1), LINE_END), "inclusive")


def _last_word_end(state: State, command: VimCommand) -> MotionTarget:
    state.goal = LINE_END
    number = line_below(state, command.times - 1)
    return MotionTarget(
        Pos(number, text.last_col(state.line(number).rstrip(text.BLANKS))), "inclusive"
    )


def _column(state: State, command: VimCommand) -> MotionTarget:
    state.goal = command.times - 1
    return MotionTarget(state.at_cell(state.cursor.line, state.goal))


def _go_to_line(state: State, command: VimCommand) -> MotionTarget:
    number = command.times - 1 if command.count or command.name == "gg" else state.last_line
    return MotionTarget(state.first_word(min(number, state.last_line)), "line")


def _on_screen(state: State, command: VimCommand) -> MotionTarget:
    rows = state.window.visible_lines()
    rows = range(min(rows.start, state.last_line), min(rows.stop, state.last_line + 1))
    steps = min(command.times, len(rows))
    index = {"H": steps - 1, "M": (len(rows) - 1) // 2, "L": -steps}[command.name]
    return MotionTarget(state.first_word(rows[index]), "line")


def _word_forward(state: State, command: VimCommand) -> MotionTarget:
    walker = Walker(state, state.cursor, command.name.isupper())
    # `cw` on a word changes only to its end.
    changes_word = command.operator == "c" and command.name in "wW" and walker.kind != text.BLANK
    to_end = changes_word or command.name in "eE"
    moved = all(
        walker.word_end(may_stay=changes_word and not done)
        if to_end
        else walker.next_word(within_line=bool(command.operator) and done == command.times - 1)
        for done in range(command.times)
    )
    if walker.pos > state.cursor and walker.on_break and not state.visual and walker.left():
        to_end = True
    if not moved and not command.operator:
        state.move(walker.pos)
        raise VimError
    return MotionTarget(walker.pos, "inclusive" if to_end else "exclusive")


def _word_back(state: State, command: VimCommand) -> MotionTarget:
    walker = Walker(state, state.cursor, command.name[-1].isupper())
    to_end = command.name[0] == "g"
    for _ in range(command.times):
        if not (walker.previous_word_end() if to_end else walker.previous_word()):
            state.move(walker.pos)
            raise VimError
        if walker.pos == (0, 0) and walker.line:
            break
    return MotionTarget(walker.pos, "inclusive" if to_end else "exclusive")


def _find(state: State, command: VimCommand) -> MotionTarget:
    repeats = command.name in ";,"
    if not repeats:
        state.shared.find = command.name, command.argument
    if not state.shared.find:
        raise VimError
    name, wanted = state.shared.find
    forward = name.islower() != (command.name == ",")
    line, col = state.line(), state.cursor.col
    stops_short = name in "tT"
    if repeats and stops_short and command.times == 1:
        col = text.after(line, col) if forward else text.before(line, col)
    for _ in range(command.times):
        col = line.find(wanted, col + 1) if forward else line.rfind(wanted, 0, col)
        if col < 0:
            raise VimError
    if stops_short:
        col = text.before(line, col) if forward else text.after(line, col)
    return MotionTarget(Pos(state.cursor.line, col), "inclusive" if forward else "exclusive")


def _percent(state: State, command: VimCommand) -> MotionTarget:
    if 0 < command.count <= 100:
        return MotionTarget(
            state.first_word((command.count * (state.last_line + 1) - 1) // 100), "line"
        )
    if command.count or not (pos := brackets.partner(state, state.cursor)):
        raise VimError
    return MotionTarget(pos, "inclusive")


def _unmatched(state: State, command: VimCommand) -> MotionTarget:
    wanted, step = command.name[1], 1 if command.name[0] == "]" else -1
    pair = "()" if wanted in "()" else "{}"
    pos = state.cursor
    for _ in range(command.times):
        if not (found := brackets.find_bracket(state, pos, pair, wanted, step)):
            break
        pos = found
    if pos == state.cursor:
        raise VimError
    return MotionTarget(pos)


def _mark(state: State, command: VimCommand) -> MotionTarget:
    pos = state.marks.get(command.argument)
    if command.argument in "<>" and state.last_visual and state.last_visual[0] == "line":
        pos = Pos(pos.line, 0 if command.argument == "<" else LINE_END)
    pos = state.clamp(pos, bool(state.visual))
    return (
        MotionTarget(pos)
        if command.name == "`"
        else MotionTarget(state.first_word(pos.line), "line")
    )


MOTIONS: dict[str, Motion] = {
    "h": _left,
    "l": _right,
    "0": lambda state, _: MotionTarget(Pos(state.cursor.line, 0)),
    "^": lambda state, _: MotionTarget(state.first_word(state.cursor.line)),
    "$": _line_end,
    "g_": _last_word_end,
    "|": _column,
    "%": _percent,
    **dict.fromkeys((" ", "<BS>"), _wrapping),
    **dict.fromkeys(("j", "k", "gj", "gk"), _vertical),
    **dict.fromkeys("+-_", _line_start),
    **dict.fromkeys(("gg", "G"), _go_to_line),
    **dict.fromkeys("HML", _on_screen),
    **dict.fromkeys("wWeE", _word_forward),
    **dict.fromkeys(("b", "B", "ge", "gE"), _word_back),
    **dict.fromkeys("fFtT;,", _find),
    **dict.fromkeys(("[(", "[{", "])", "]}"), _unmatched),
    **dict.fromkeys("'`", _mark),
    **dict.fromkeys("{}", prose.paragraph),
    **dict.fromkeys("()", prose.sentence),
    **dict.fromkeys("/?", search.typed),
    **dict.fromkeys("nN", search.again),
    **dict.fromkeys(("*", "#", "g*", "g#"), search.word_under_cursor),
}
