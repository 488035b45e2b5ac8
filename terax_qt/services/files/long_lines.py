"""Lines that are too long to lay out whole, as in minified files, are shown broken into rows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

LONG_LINE_BYTES = 50_000
_ROW = re.compile(rb".{100}[\x80-\xbf]*+(?=.)", re.DOTALL)  # whole characters of UTF-8


def _long_lines(data: bytes) -> Iterator[tuple[int, int]]:
    start = 0
    while start + LONG_LINE_BYTES < len(data):
        last = max(data.rfind(end, start, start + LONG_LINE_BYTES) for end in (b"\n", b"\r"))
        if last < 0:
            last = found if (found := data.find(b"\n", start)) >= 0 else len(data)
            last = found if (found := data.find(b"\r", start, last)) >= 0 else last
            yield start, last
        start = last + 1


class BrokenLines:
    """A text, and the same with a line feed after each row of its long lines."""

    def __init__(self, stored: bytes, breaks: list[int]) -> None:
        self.stored = stored
        self._stored_breaks = breaks
        self._shown_breaks = [at + count for count, at in enumerate(breaks)]
        ends = zip([0, *breaks], [*breaks, len(stored)], strict=True)
        self.shown = b"\n".join([stored[start:end] for start, end in ends])

    @classmethod
    def of(cls, data: bytes) -> "BrokenLines | None":
        rows = (row for line in _long_lines(data) for row in _ROW.finditer(data, *line))
        return cls(data, breaks) if (breaks := [row.end() for row in rows]) else None

    def to_shown(self, position: int) -> int:
        return position + bisect_right(self._stored_breaks, position)

    def to_stored(self, position: int) -> int:
        return position - bisect_left(self._shown_breaks, position)

    def place(self, position: int, row: int) -> tuple[int, int]:
        """The stored line and column of a shown position, which is in that row."""
        at = self.to_stored(position)
        start = max(self.stored.rfind(end, 0, at) for end in (b"\n", b"\r")) + 1
        return row - (position - at), len(self.stored[start:at].decode(errors="replace"))

    def position(self, line: int, column: int) -> int:
        """The shown position of a stored line and column."""
        lines = self.stored.splitlines(keepends=True)
        line = max(0, min(line, len(lines) - 1))
        before = lines[line].rstrip(b"\r\n").decode(errors="replace")[: max(column, 0)]
        return self.to_shown(sum(map(len, lines[:line])) + len(before.encode()))
