"""Turning the keys typed so far into a `VimCommand`."""

from collections.abc import Iterator

from terax_qt.services.vim import keys
from terax_qt.services.vim.buffer import VimError
from terax_qt.services.vim.operators import OPERATORS
from terax_qt.services.vim.registers import is_register
from terax_qt.services.vim.state import VimCommand

MAX_COUNT = 9_999_999
# The motion of a doubled operator, as in `dd`.
WHOLE_LINES = "lines"
_PREFIXES = ("g", "z", "Z", "[", "]", "<C-w>")
_TAKE_CHARACTER = {*"fFtT'`mrq@"}
_SYNONYMS = {
    "<Left>": "h",
    "<Right>": "l",
    "<Home>": "0",
    "<End>": "$",
    "<C-h>": "<BS>",
    "<CR>": "+",
    "<PageDown>": "<C-f>",
    "<PageUp>": "<C-b>",
    "<Del>": "x",
    **dict.fromkeys(("<Down>", "<C-j>", "<C-n>"), "j"),
    **dict.fromkeys(("<Up>", "<C-p>"), "k"),
}
_SHORTHANDS = {
    "x": ("d", "l"),
    "X": ("d", "h"),
    "D": ("d", "$"),
    "C": ("c", "$"),
    "s": ("c", "l"),
    "S": ("c", WHOLE_LINES),
    "Y": ("y", WHOLE_LINES),
}


def parse(typed: list[str], visual: bool, recording: bool) -> VimCommand | None:
    """Parse a command, or return None while more keys are needed."""
    try:
        return _parse(iter(typed), visual, recording)
    except StopIteration:
        return None


def _parse(typed: Iterator[str], visual: bool, recording: bool) -> VimCommand:
    count, key = _count(typed, 0)
    register = operator = argument = ""
    while key == '"':
        if not is_register(register := next(typed)):
            raise VimError
        count, key = _count(typed, count)
    name = _name(key, typed, objects=visual)
    if not visual and name in _SHORTHANDS:
        operator, name = _SHORTHANDS[name]
    elif not visual and name in OPERATORS:
        operator = name
        count, key = _count(typed, count)
        name = _name(key, typed, objects=True)
        if name in (operator, operator[-1]):
            name = WHOLE_LINES
    if name in _TAKE_CHARACTER and not (name == "q" and recording):
        argument = keys.character(next(typed)) or ""
        if not argument:
            raise VimError
    return VimCommand(name, count, register, operator, argument)


def _count(typed: Iterator[str], earlier: int) -> tuple[int, str]:
    count, key = 0, next(typed)
    while key.isascii() and key.isdigit() and (count or key != "0"):
        count, key = min(count * 10 + int(key), MAX_COUNT), next(typed)
    return min(count * earlier or count or earlier, MAX_COUNT), key


def _name(key: str, typed: Iterator[str], objects: bool) -> str:
    if key == "<C-w>":
        return key + next(typed).removeprefix("<C-").removesuffix(">")
    if key in _PREFIXES or (objects and key in ("i", "a")):
        return key + next(typed)
    return _SYNONYMS.get(key, key)
