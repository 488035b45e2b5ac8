"""Lines as the program wrote them, across the rows that they wrapped into."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from terax_qt.vt.emulator import Emulator
from terax_qt.vt.grid import Point

# One endless line must not make a mouse move read the whole scrollback.
MAX_ROWS_EACH_WAY = 100


class LogicalLine:
    """A line that may wrap over several rows.

    `cells_of` is asked only about rows that are not ASCII, where an offset is no column.
    """

    def __init__(
        self, first_row: int, texts: list[str], cells_of: Callable[[int], list[str]]
    ) -> None:
        self.first_row = first_row
        self.last_row = first_row + len(texts) - 1
        self.text = "".join(texts).rstrip(" ")
        self._texts = texts
        self._starts = list(accumulate(map(len, texts[:-1]), initial=0))
        self._cells_of = cells_of
        self._ends: dict[int, list[int]] = {}

    def point(self, offset: int) -> Point:
        """The cell that holds the character at `offset`."""
        index = bisect_right(self._starts, offset) - 1
        within = offset - self._starts[index]
        ends = self._column_ends(index)
        return Point(self.first_row + index, bisect_right(ends, within) if ends else within)

    def offset(self, point: Point) -> int:
        """Where the text of that cell starts; past the end of `text` for a trailing blank."""
        index = min(max(point.row - self.first_row, 0), len(self._texts) - 1)
        if not (ends := self._column_ends(index)):
            return self._starts[index] + point.col
        first_col = ends.index(ends[min(point.col, len(ends) - 1)])
        return self._starts[index] + (ends[first_col - 1] if first_col else 0)

    def span(self, start: int, end: int) -> tuple[Point, Point]:
        """The cells of `text[start:end]`, which is not empty."""
        last = self.point(end - 1)
        ends = self._column_ends(last.row - self.first_row)
        stop = bisect_right(ends, ends[last.col]) if last.col < len(ends) else last.col + 1
        return self.point(start), Point(last.row, stop)

    def _column_ends(self, index: int) -> list[int]:
        if self._texts[index].isascii():
            return []
        if index not in self._ends:
            self._ends[index] = list(accumulate(map(len, self._cells_of(self.first_row + index))))
        return self._ends[index]


def line_at(emulator: Emulator, row: int) -> LogicalLine:
    """Copy out the line at a row. It may be used after the lock is released."""
    bottom = emulator.total_rows - 1
    first = last = row = min(max(row, 0), bottom)
    while first > max(row - MAX_ROWS_EACH_WAY, 0) and emulator.wrapped(first - 1):
        first -= 1
    while last < min(row + MAX_ROWS_EACH_WAY, bottom) and emulator.wrapped(last):
        last += 1
    texts = emulator.row_texts(first, last + 1)
    cells = {y: emulator.cells(y) for y, text in enumerate(texts, first) if not text.isascii()}
    return LogicalLine(first, texts, cells.__getitem__)


def all_lines(emulator: Emulator) -> list[tuple[int, list[str]]]:
    """Each line's first row and the texts of its rows."""
    lines: list[tuple[int, list[str]]] = []
    continues, full = False, emulator.cols - 1
    for row, text in enumerate(emulator.row_texts(0, emulator.total_rows)):
        if continues:
            lines[-1][1].append(text)
        else:
            lines.append((row, [text]))
        continues = (len(text) >= full or not text.isascii()) and emulator.wrapped(row)
    return lines


def find(
    lines: list[tuple[int, list[str]]],
    pattern: re.Pattern[str],
    cells_of: Callable[[int], list[str]],
) -> Iterator[tuple[Point, Point]]:
    """Matches, the newest first."""
    for first_row, texts in reversed(lines):
        text = "".join(texts).rstrip(" ")
        if pattern.search(text):
            line = LogicalLine(first_row, texts, cells_of)
            for match in reversed(list(pattern.finditer(text))):
                if match[0]:
                    yield line.span(*match.span())
