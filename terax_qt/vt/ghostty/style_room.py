"""Makes room for more styles when a program repaints the screen in many colours.

Each page of rows has a table of styles. When dead styles have filled it, the library copies the
whole page, and enlarges the table only if nine tenths of it are alive. Just under that mark it
spends most of its time copying. The size has no setting, so for a moment the screen gets more
rows, with a style in each cell.
"""

import functools
import re
from ctypes import byref

from terax_qt.vt.ghostty import abi
from terax_qt.vt.ghostty.abi import lib
from terax_qt.vt.ghostty.scrollback import FLOOD_BYTES
from terax_qt.vt.ghostty.terminal import Terminal

SPARE_STYLES = 4096
# Making room takes as long as parsing 150 KB, and lasts until the page scrolls away.
BYTES_BETWEEN = 1 << 22
_LOOK_AT_BYTES = 2048
# What follows this spot sets the cursor's place and the last character, so neither needs saving.
_REPAINT = re.compile(rb"\x1b\[[0-9;]*H(?=.{0,24}[34]8[;:])(?:\x1b\[[0-9;:]*m)+[ -~\xe2]")
_SIDE_MARGINS, _RESIZE_REPORTS = 69, 2048


class StyleRoom:
    """Enlarges a page's table of styles."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._bytes_to_go = 0

    def spot(self, data: bytes) -> int | None:
        """Where in `data` to call `make`, if that is due."""
        if len(data) < FLOOD_BYTES:
            return None
        self._bytes_to_go -= len(data)
        if self._bytes_to_go > 0 or not (found := _REPAINT.search(data, 0, _LOOK_AT_BYTES)):
            return None
        self._bytes_to_go = BYTES_BETWEEN
        return found.start()

    def make(self, cell_size: tuple[int, int]) -> None:
        terminal = self._terminal
        write = functools.partial(Terminal.feed, terminal)
        if terminal.mode(_SIDE_MARGINS) or terminal.mode(_RESIZE_REPORTS):
            return
        restore = self._margins() + self._background()
        cols, rows, top = terminal.cols, terminal.rows, terminal.top
        write(b"\x1b[H")  # from the last row, new rows would come out of the scrollback
        more = -(-SPARE_STYLES // cols)
        abi.check(lib.ghostty_terminal_resize(terminal._handle, cols, rows + more, *cell_size))
        write(_filling(cols, rows, more) + b"\x1b[49m\x1b[%dH\x1b[%dM\x1b[H" % (rows + 1, more))
        abi.check(lib.ghostty_terminal_resize(terminal._handle, cols, rows, *cell_size))
        write(restore)
        terminal.scroll_to(top)

    def _background(self) -> bytes:
        pen = abi.Style()
        lib.ghostty_terminal_get(self._terminal._handle, abi.TERMINAL_DATA_CURSOR_STYLE, byref(pen))
        kind, value = pen.bg_color[0] & 0xFF, pen.bg_color[1].to_bytes(8, "little")
        return (b"", b"\x1b[48;5;%dm" % value[0], b"\x1b[48;2;%d;%d;%dm" % tuple(value[:3]))[kind]

    def _margins(self) -> bytes:
        """The library has no getter for them, but they stop the cursor."""
        terminal, stops = self._terminal, []
        for move in (b"\x1b[H\x1b[9999B", b"\x1b[9999H\x1b[9999A"):
            Terminal.feed(terminal, move)
            stops.append(terminal.rows - (terminal.total_rows - terminal.cursor().row) + 1)
        return b"\x1b[%d;%dr" % (stops[1], stops[0])


@functools.lru_cache(maxsize=1)
def _filling(cols: int, rows: int, more: int) -> bytes:
    return b"".join(
        (b"" if cell % cols else b"\x1b[%dH" % (rows + 1 + cell // cols))
        + b"\x1b[48;2;1;%d;%dm " % divmod(cell, 256)
        for cell in range(SPARE_STYLES)
    )
