"""A row of the screen, which programs are still changing."""

from collections.abc import Sequence

from terax_qt.vt.grid import Row
from terax_qt.vt.kept.line import NO_PEN, Line, Packed, Pen, pack, unpack


class LiveRow:
    """A `Line` that can still be changed. Its lists end at the last column that was written."""

    __slots__ = ("_packed", "cells", "pens", "wrapped")

    def __init__(self, line: Line | None = None) -> None:
        self.cells, self.pens = unpack(line) if line else ([], [])
        self.wrapped = line.wrapped if line else False
        self._packed: Packed | None = None

    @property
    def row(self) -> Row:
        return self.packed().row

    @property
    def links(self) -> tuple[str | None, ...]:
        return self.packed().links

    def packed(self) -> Packed:
        if not self._packed or self._packed.wrapped != self.wrapped:
            self._packed = pack(self.cells, self.pens, self.wrapped)
        return self._packed

    def write(self, x: int, cells: Sequence[str], pen: Pen) -> None:
        self.replace(x, x + len(cells), cells, pen)

    def replace(self, start: int, stop: int, cells: Sequence[str], pen: Pen) -> None:
        self._packed = None
        if start < len(self.cells):
            self._cut(start)
            self._cut(stop)
        elif gap := start - len(self.cells):
            self.cells += " " * gap
            self.pens += [NO_PEN] * gap
        self.cells[start:stop] = cells
        self.pens[start:stop] = [pen] * len(cells)

    def erase(self, start: int, stop: int, pen: Pen) -> None:
        if pen != NO_PEN or stop < len(self.cells):
            self.write(start, " " * (stop - start), pen)
        elif start < len(self.cells):
            self.replace(start, stop, "", pen)

    def truncate(self, cols: int) -> None:
        self.erase(cols, len(self.cells), NO_PEN)

    def join(self, x: int, mark: str) -> None:
        self.cells[x] += mark
        self._packed = None

    def _cut(self, x: int) -> None:
        """Blank a wide character that would be cut in half."""
        if 0 < x < len(self.cells) and not self.cells[x]:
            self.cells[x - 1 : x + 1] = "  "
