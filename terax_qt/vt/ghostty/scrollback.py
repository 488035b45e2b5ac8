"""Tells the library how much scrollback to keep.

At a limit of rows it hands each old page back to the system and faults in a new one, which
takes most of the time for ordinary text. At a limit of bytes it reuses the page. Styles, links
and clusters enlarge pages, and the library does not tell their size. So a flood keeps some spare
pages, and the limit of bytes is steered by the number of rows that it leaves.
"""

import time
from ctypes import byref, c_size_t

from terax_qt.vt.ghostty import abi
from terax_qt.vt.ghostty.terminal import Terminal

# The library trims a whole page of rows at a time, which holds about this many cells.
PAGE_CELLS, PAGE_BYTES = 50_000, 400_000
MAX_BYTES = 1 << 30
FLOOD_BYTES, FLOOD_PAUSE_SECONDS = 1 << 14, 0.2
# The fewest cover what one slice of output can add to the size of the pages.
FEWEST_SPARE_PAGES, MOST_SPARE_PAGES = 5, 8
MIN_CELLS_TO_SPARE = 4 * PAGE_CELLS  # a short scrollback would be mostly spare


class Scrollback:
    """Sets the library's scrollback limit."""

    def __init__(self, terminal: Terminal) -> None:
        self.rows = 0
        self._terminal = terminal
        self._size = MAX_BYTES
        self._flood_ends: float | None = None

    def keep(self, rows: int) -> None:
        self.rows, self._flood_ends = rows, None
        self._limit_size(MAX_BYTES)
        self._limit_rows(rows and self._with_spare(1))

    def expect(self, data: bytes) -> None:
        """Call before `data` is parsed."""
        if len(data) >= FLOOD_BYTES and self.rows * self._terminal.cols >= MIN_CELLS_TO_SPARE:
            if self._flood_ends is None:
                self._limit_rows(self._with_spare(MOST_SPARE_PAGES + 2))
            self._flood_ends = time.monotonic() + FLOOD_PAUSE_SECONDS
        if self._flood_ends is None:
            return
        # The rows of the primary screen cannot be counted from the alternate one.
        if self._terminal.alternate or time.monotonic() > self._flood_ends:
            self.keep(self.rows)
        elif self._kept() < self._with_spare(FEWEST_SPARE_PAGES):
            self._limit_size(min(self._size * 2, MAX_BYTES))
        else:
            most = self._with_spare(MOST_SPARE_PAGES)
            while self._kept() > most and self._size > PAGE_BYTES:
                self._limit_size(self._size - PAGE_BYTES)

    def _kept(self) -> int:
        return self._terminal.total_rows - self._terminal.rows

    def _with_spare(self, pages: int) -> int:
        return self.rows + pages * max(PAGE_CELLS // self._terminal.cols, 1)

    def _limit_size(self, size: int) -> None:
        self._size = size
        self._terminal._set(abi.TERMINAL_OPT_SCROLLBACK_MAX_BYTES, byref(c_size_t(size)))

    def _limit_rows(self, rows: int) -> None:
        self._terminal._set(abi.TERMINAL_OPT_SCROLLBACK_MAX_LINES, byref(c_size_t(rows)))
