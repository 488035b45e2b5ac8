"""The reading half of an `Emulator`, over buffers."""

from collections.abc import Callable
from typing import Generic

from terax_qt.vt import sgr
from terax_qt.vt.grid import Frame, Point
from terax_qt.vt.kept import line as lines
from terax_qt.vt.kept.buffer import Mark, ScreenBuffer, ScreenLine


class BufferReader(Generic[ScreenLine]):
    """Implements an emulator's reading methods over `ScreenBuffer`s."""

    cols: int
    rows: int
    shows_images = False

    def frame(self) -> Frame:
        raise NotImplementedError

    def capture(self) -> Callable[[], Frame]:
        frame = self.frame()
        return lambda: frame

    @property
    def buffer(self) -> ScreenBuffer[ScreenLine]:
        """The buffer of the screen in use."""
        raise NotImplementedError

    @property
    def primary(self) -> ScreenBuffer[ScreenLine]:
        raise NotImplementedError

    @property
    def alternate(self) -> bool:
        return self.buffer is not self.primary

    @property
    def total_rows(self) -> int:
        return len(self.buffer)

    @property
    def top(self) -> int:
        return self.buffer.top

    def set_scrollback(self, rows: int) -> None:
        self.primary.limit = rows
        self.primary.trim()

    def scroll_to(self, row: int) -> None:
        self.buffer.scroll_to(row)

    def anchor(self, point: Point) -> Mark:
        row = min(max(point.row, 0), self.total_rows - 1)
        return Mark(self.buffer, Point(row, min(max(point.col, 0), self.cols)))

    def text(self, start: Point, end: Point, rectangle: bool = False, join: bool = True) -> str:
        if end.row >= self.total_rows:
            end = Point(self.total_rows - 1, end.col if rectangle else self.cols)
        if start.col >= self.cols and not rectangle:
            start = Point(start.row + 1, 0)
        parts, first = [], max(start.row, 0)
        for row, line in enumerate(self.buffer.lines(first, end.row + 1), first):
            left = start.col if rectangle or row == start.row else 0
            right = end.col if rectangle or row == end.row else self.cols
            if left > 0 or right < self.cols:
                cells = lines.unpack(line)[0]
                left -= 0 < left < min(len(cells), right) and not cells[left]
                parts.append("".join(cells[left:right]))
            else:
                parts.append(lines.text(line))
            if rectangle or not join or not line.wrapped:
                parts.append("\n")
        return "\n".join(part.rstrip(" ") for part in "".join(parts).split("\n")).rstrip("\n")

    def row_texts(self, first: int, stop: int) -> list[str]:
        texts = list(map(lines.text, self.buffer.lines(first, stop)))
        return texts + [""] * (stop - first - len(texts))

    def cells(self, row: int) -> list[str]:
        cells = lines.unpack(self.buffer.line(row))[0]
        return cells + [" "] * (self.cols - len(cells))

    def wrapped(self, row: int) -> bool:
        return self.buffer.line(row).wrapped

    def hyperlink(self, point: Point) -> str | None:
        pens = lines.unpack(self.buffer.line(point.row))[1]
        return pens[point.col][1] if 0 <= point.col < len(pens) else None

    def dump(self, max_rows: int) -> bytes:
        buffer = self.primary
        kept = buffer.lines(len(buffer.history) - max_rows, len(buffer))
        while kept and not lines.text(kept[-1]).strip():
            kept.pop()
        parts = []
        for line in kept[-max_rows:]:
            parts += [sgr.encode(style) + "".join(cells) for _, cells, style in line.row]
            if not line.wrapped or line is kept[-1]:
                parts.append("\x1b[0m\r\n")
        return "".join(parts).encode(errors="replace")
