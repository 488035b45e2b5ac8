"""What each sequence does to the screen, the modes that it sets and the answers that it gets."""

import functools
from collections.abc import Callable

from pyte import charsets, modes

from terax_qt import __version__
from terax_qt.vt import sgr
from terax_qt.vt.event import Event
from terax_qt.vt.portable.colors import Colors
from terax_qt.vt.portable.screen import Screen

MAX_PARAMETER = 0xFFFF
MAX_KITTY_DEPTH = 8
_ALTERNATE_SCREENS = (47, 1047, 1049)
_MOUSE_GROUPS = {9, 1000, 1002, 1003}, {1005, 1006, 1015, 1016}
_SET_AT_START = 7, 25, 1007, 1035
_KNOWN_MODES = {1, 6, 12, 66, 67, 1004, 1048, 2004, 2026, 2027, 2031, *_SET_AT_START}.union(
    _ALTERNATE_SCREENS, *_MOUSE_GROUPS
)
# These end the wait to wrap. The number is how many parameters each takes.
_MOVES: dict[str, tuple[Callable[..., None], int]] = {
    "@": (Screen.insert_characters, 1),
    "A": (Screen.cursor_up, 1),
    "B": (Screen.cursor_down, 1),
    "C": (Screen.cursor_forward, 1),
    "D": (Screen.cursor_back, 1),
    "E": (Screen.cursor_down1, 1),
    "F": (Screen.cursor_up1, 1),
    "G": (Screen.cursor_to_column, 1),
    "H": (Screen.move_to, 2),
    "I": (Screen.tab_forward, 1),
    "J": (Screen.erase_in_display, 1),
    "K": (Screen.erase_in_line, 1),
    "L": (Screen.insert_lines, 1),
    "M": (Screen.delete_lines, 1),
    "P": (Screen.delete_characters, 1),
    "S": (Screen.scroll_up, 1),
    "T": (Screen.scroll_down, 1),
    "X": (Screen.erase_characters, 1),
    "Z": (Screen.tab_back, 1),
    "d": (Screen.move_to_row, 1),
    "g": (Screen.clear_tab_stop, 1),
    "r": (Screen.set_region, 2),
}
_SYNONYMS = {"`": "G", "a": "C", "e": "B", "f": "H", "?J": "J", "?K": "K"}
_MOVES |= {name: _MOVES[same] for name, same in _SYNONYMS.items()}
_CONTROL_MOVES: dict[str, Callable[[Screen], None]] = {
    "\b": Screen.backspace,
    "\r": Screen.carriage_return,
    **dict.fromkeys("\n\v\f", Screen.linefeed),
    "D": Screen.index,
    "E": Screen.next_line,
    "H": Screen.set_tab_stop,
    "M": Screen.reverse_index,
    "#8": Screen.alignment_display,
}
_CONTROLS: dict[str, Callable[[Screen], None]] = {
    "\t": Screen.tab_forward,
    "\x0e": Screen.shift_out,
    "\x0f": Screen.shift_in,
    "7": Screen.save_cursor,
    "8": Screen.restore_cursor,
}


class Commands:
    """The parser's `Listener`."""

    def __init__(
        self, screen: Screen, reply: Callable[[bytes], None], bell: Callable[[], None]
    ) -> None:
        self.screen, self._reply, self._bell = screen, reply, bell
        self.colors = Colors()
        self.cell_size = 8, 16
        self.holding = Event[[bool]]()
        self._reset()

    @property
    def kitty_flags(self) -> int:
        return self._kitty_stacks[self.screen.page is self.screen.other][-1]

    def is_set(self, mode: int) -> bool:
        return mode << 5 in self.screen.mode

    def draw(self, text: str) -> None:
        self.screen.draw(text)

    def control(self, name: str) -> None:
        screen = self.screen
        if move := _CONTROL_MOVES.get(name):
            screen.ensure_hbounds()
            move(screen)
        elif act := _CONTROLS.get(name):
            act(screen)
        elif name == "\a":
            self._bell()
        elif name == "c":
            self._reset()
        elif name in ("=", ">"):
            self.set_mode(66, name == "=")
        elif name[0] in "()":
            screen.charsets[name[0] == ")"] = charsets.VT100_MAP if name[1:] == "0" else ""

    def csi(self, name: str, parameters: str) -> None:
        screen = self.screen
        if name == "m":
            screen.pen = sgr.apply(screen.pen[0], parameters), screen.pen[1]
        elif ":" in parameters:
            pass
        elif name in _MOVES:
            move, count = _MOVES[name]
            screen.ensure_hbounds()
            move(screen, *_numbers(parameters)[:count])
        elif answer := self._answer(name, _numbers(parameters)[0]):
            self._reply(answer.encode())
        else:
            self._configure(name, *_numbers(parameters))

    def osc(self, payload: str, terminator: str) -> None:
        number, _, rest = payload.partition(";")
        if number == "8":
            self.screen.pen = self.screen.pen[0], rest.partition(";")[2] or None
        for answer in self.colors.command(number, rest.split(";")):
            self._reply(f"\x1b]{answer}{terminator}".encode())

    def report_scheme(self) -> None:
        self.csi("?n", "996")

    def set_mode(self, mode: int, on: bool) -> None:
        screen = self.screen
        if mode not in _KNOWN_MODES:
            return
        for group in _MOUSE_GROUPS:
            if mode in group:
                screen.mode -= {other << 5 for other in group}
        if mode == 2026 and on != self.is_set(mode):
            self.holding.emit(on)
        (screen.set_mode if on else screen.reset_mode)(mode, private=True)
        if mode in (1048, 1049) and on:
            screen.save_cursor()
        if mode in _ALTERNATE_SCREENS:
            screen.page = screen.other if on else screen.primary
            if on and mode != 47:
                screen.erase_in_display(2)
        if mode in (1048, 1049) and not on:
            screen.restore_cursor()

    def _reset(self) -> None:
        self.holding.emit(False)
        self.screen.reset()
        self.screen.set_mode(*_SET_AT_START, private=True)
        self.cursor_style = 0
        self.modify_other_keys = False
        self._kitty_stacks = [0], [0]

    def _configure(self, name: str, first: int, *rest: int) -> None:
        screen = self.screen
        if name in ("?h", "?l"):
            for mode in (first, *rest):
                self.set_mode(mode, name == "?h")
        elif name in ("h", "l"):
            known = {first, *rest} & {modes.IRM, modes.LNM}
            (screen.set_mode if name == "h" else screen.reset_mode)(*known)
        elif name == "b":
            screen.repeat(first)
        elif name in ("s", "u"):
            self.control("7" if name == "s" else "8")
        elif name == " q" and first <= 6:
            self.cursor_style = first
        elif name == ">m" and first in (0, 4):
            self.modify_other_keys = rest[:1] == (2,)
        elif name in (">u", "<u", "=u"):
            self._change_kitty_flags(name[0], first, rest[0] if rest else 1)

    def _change_kitty_flags(self, verb: str, number: int, how: int) -> None:
        stack = self._kitty_stacks[self.screen.page is self.screen.other]
        if verb == ">":
            stack[:] = [*stack[-MAX_KITTY_DEPTH:], number & 31]
        elif verb == "<":
            stack[:] = stack[: -(number or 1)] or [0]
        else:
            stack[-1] = {2: stack[-1] | number, 3: stack[-1] & ~number}.get(how, number) & 31

    def _answer(self, name: str, number: int) -> str:
        screen, (width, height) = self.screen, self.cell_size
        match name, number:
            case "c", 0:
                return "\x1b[?62;22c"
            case ">c", 0:
                return "\x1b[>1;0;0c"
            case ">q", 0:
                return f"\x1bP>|terax-qt {__version__}\x1b\\"
            case "n", 5:
                return "\x1b[0n"
            case "n", 6:
                top = screen.margins.top if screen.margins and self.is_set(6) else 0
                x = min(screen.cursor.x + 1, screen.columns)
                return f"\x1b[{screen.cursor.y - top + 1};{x}R"
            case "?n", 996:
                return f"\x1b[?997;{1 if self.colors.theme.is_dark else 2}n"
            case "?u", _:
                return f"\x1b[?{self.kitty_flags}u"
            case "?$p", _:
                state = 0 if number not in _KNOWN_MODES else 1 if self.is_set(number) else 2
                return f"\x1b[?{number};{state}$y"
            case "t", 14:
                return f"\x1b[4;{screen.lines * height};{screen.columns * width}t"
            case "t", 16:
                return f"\x1b[6;{height};{width}t"
            case "t", 18:
                return f"\x1b[8;{screen.lines};{screen.columns}t"
        return ""


@functools.lru_cache(maxsize=4096)
def _numbers(parameters: str) -> tuple[int, ...]:
    return tuple(min(int(part or 0), MAX_PARAMETER) for part in parameters.split(";"))
