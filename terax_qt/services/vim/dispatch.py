"""Carrying out one parsed command of normal or visual mode."""

from terax_qt.services.vim import normal, search, visual
from terax_qt.services.vim.buffer import VimError
from terax_qt.services.vim.motions import JUMPS, KEEP_GOAL, MOTIONS, line_below
from terax_qt.services.vim.objects import OBJECTS
from terax_qt.services.vim.operators import OPERATORS, region_for
from terax_qt.services.vim.parser import WHOLE_LINES
from terax_qt.services.vim.state import MotionTarget, State, VimCommand

_SELECTORS = {**OBJECTS, "gn": search.next_match, "gN": search.next_match}


def dispatch(state: State, command: VimCommand) -> None:
    name = command.name
    if name in _SELECTORS:
        state.goal = None
    if command.operator:
        region = region_for(state, command, _target(state, command))
        OPERATORS[command.operator](state, command, region)
    elif name in MOTIONS:
        _move(state, command)
    elif name in _SELECTORS:
        visual.select(state, command, _SELECTORS[name](state, command))
    elif name in visual.SHAPES:
        visual.toggle(state, command)
    elif name == "gv":
        visual.reselect(state, command)
    elif name in normal.NAVIGATION:
        normal.NAVIGATION[name](state, command)
    elif state.visual and name in ("o", "O"):
        visual.swap_ends(state, command)
    elif state.visual and name in visual.ACTIONS:
        visual.act(state, command)
    elif not state.visual and name in normal.CHANGES:
        normal.CHANGES[name](state, command)
    else:
        raise VimError


def is_change(state: State, command: VimCommand) -> bool:
    """Whether `.` repeats it."""
    if state.visual:
        return command.name in visual.ACTIONS and command.name not in ("y", "Y")
    return command.operator not in ("", "y") or command.name in normal.CHANGES


def _move(state: State, command: VimCommand) -> None:
    target = MOTIONS[command.name](state, command)
    if command.name in JUMPS and target.pos != state.cursor:
        state.marks.note_jump(state.cursor)
    state.cursor = target.pos
    if command.name not in KEEP_GOAL:
        state.goal = None


def _target(state: State, command: VimCommand) -> MotionTarget:
    if command.name in (WHOLE_LINES, "_"):
        number = line_below(state, command.times - 1)
        if command.operator == "y":
            return MotionTarget(state.cursor._replace(line=number), "line")
        return MotionTarget(state.first_word(number), "line")
    if motion := MOTIONS.get(command.name) or _SELECTORS.get(command.name):
        return motion(state, command)
    raise VimError
