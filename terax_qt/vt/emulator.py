"""The `Emulator` protocol. An emulator knows no PTY, thread or toolkit; its session locks it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from terax_qt.vt.grid import CursorShape, Frame, Palette, Point

MAX_COLS = 2000
MAX_ROWS = 1000
# How long a program may keep an unfinished frame off the screen (mode 2026).
HOLD_SECONDS = 1.0


class Modes(NamedTuple):
    """What the program has asked for that changes how input is encoded."""

    application_cursor: bool = False
    application_keypad: bool = False
    backspace_is_bs: bool = False
    newline: bool = False
    modify_other_keys: bool = False
    kitty_flags: int = 0
    bracketed_paste: bool = False
    focus_events: bool = False
    mouse_tracking: int = 0  # 0, 9, 1000, 1002 or 1003
    mouse_format: int = 0  # 0, 1005, 1006, 1015 or 1016
    wheel_as_arrows: bool = False


def read_modes(
    is_set: Callable[[int], bool],
    *,
    alternate: bool,
    newline: bool,
    kitty_flags: int,
    modify_other_keys: bool,
) -> Modes:
    """`is_set` answers for a DEC private mode."""
    return Modes(
        application_cursor=is_set(1),
        # Mode 1035, set by default, keeps digits as digits although ncurses sets keypad mode.
        application_keypad=is_set(66) and not is_set(1035),
        backspace_is_bs=is_set(67),
        newline=newline,
        modify_other_keys=modify_other_keys,
        kitty_flags=kitty_flags,
        bracketed_paste=is_set(2004),
        focus_events=is_set(1004),
        mouse_tracking=next(filter(is_set, (1003, 1002, 1000, 9)), 0),
        mouse_format=next(filter(is_set, (1016, 1006, 1015, 1005)), 0),
        wheel_as_arrows=alternate and is_set(1007),
    )


class Anchor(Protocol):
    """A position that follows its cell through scrolling, reflow and trimming."""

    @property
    def point(self) -> Point | None:
        """None once the cell is gone."""

    def release(self) -> None:
        """Stop tracking now. Dropping the last reference does the same."""


class Emulator(Protocol):
    """Rows are those of the screen in use. Points outside the grid are clamped to it."""

    name: str
    shows_images: bool
    cols: int
    rows: int

    @property
    def total_rows(self) -> int: ...
    @property
    def top(self) -> int:
        """The first row of the viewport."""

    @property
    def alternate(self) -> bool: ...
    @property
    def held_until(self) -> float | None:
        """While frames are held back, the `time.monotonic()` at which the hold is broken."""

    @property
    def behind(self) -> bool:
        """Whether rows that a flood pushed off the screen are missing until `settle`."""

    def settle(self) -> None: ...
    def feed(self, data: bytes) -> None: ...
    def resize(self, cols: int, rows: int, cell_width: int, cell_height: int) -> None: ...
    def set_palette(self, palette: Palette) -> None: ...
    def set_scrollback(self, rows: int) -> None: ...
    def set_default_cursor(self, shape: CursorShape, blinking: bool) -> None: ...

    def scroll_to(self, row: int) -> None:
        """Scroll the viewport.

        The viewport stays on that row as output arrives, unless it reaches the bottom.
        """

    def capture(self) -> Callable[[], Frame]:
        """Return a function that gives the frame as it is now.

        It needs no lock, so parsing goes on.
        """

    def mode(self, number: int) -> bool:
        """Whether a DEC private mode is set."""

    def set_mode(self, number: int, on: bool) -> None:
        """Set a DEC private mode, even in the middle of a sequence."""

    def modes(self) -> Modes: ...
    def cursor(self) -> Point: ...
    def anchor(self, point: Point) -> Anchor: ...

    def text(self, start: Point, end: Point, rectangle: bool = False, join: bool = True) -> str:
        """Read a range as text.

        Without blanks at the ends of lines or empty lines at the end; `join` unwraps rows.
        """

    def row_texts(self, first: int, stop: int) -> list[str]:
        """One string a row. Only a wrapped row is sure to keep its trailing spaces."""

    def cells(self, row: int) -> list[str]:
        """`cols` items, as in `grid.Cells`; a blank is a space."""

    def wrapped(self, row: int) -> bool:
        """Whether the row's line goes on in the next row."""

    def hyperlink(self, point: Point) -> str | None: ...

    def dump(self, max_rows: int) -> bytes:
        """The end of the primary screen as text with styles, for `feed` to show again."""
