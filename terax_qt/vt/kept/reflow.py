"""Wraps lines again for a new width, and says where given points end up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from terax_qt.vt.grid import Point
from terax_qt.vt.kept.buffer import ScreenBuffer, ScreenLine
from terax_qt.vt.kept.line import NO_PEN, Line, Packed, Pen, pack, unpack, width


def refit(
    buffer: ScreenBuffer[ScreenLine], cursor: Point, cols: int
) -> tuple[list[Line], int, Point]:
    """All its rows at that width, and where its screen starts and its cursor is among them.

    The cursor is given from the top of the screen. The buffer's anchors are moved.
    """
    screen, top = buffer.screen, Point(len(buffer.history), 0)
    used = max([cursor.row, *(row for row, line in enumerate(screen) if line.row)]) + 1
    old = [*buffer.history, *(Packed(it.row, it.wrapped, it.links) for it in screen[:used])]
    cursor, marks = Point(top.row + cursor.row, cursor.col), buffer.marks()
    lines, moved = _reflow(old, cols, [top, cursor, *marks.values()])
    for mark, point in marks.items():
        below = Point(point.row - len(old) + len(lines), min(point.col, cols))
        mark.move(moved.get(point, below))
    return lines, moved[top].row, moved[cursor]


def _reflow(
    lines: Sequence[Line], cols: int, points: Iterable[Point]
) -> tuple[list[Line], dict[Point, Point]]:
    """Rewrap lines, and move points with them.

    A point below the last line is left out of the answer.
    """
    marked = defaultdict(list)
    for point in points:
        marked[point.row].append(point)
    result: list[Line] = []
    moved: dict[Point, Point] = {}
    cells: list[str] = []
    pens: list[Pen] = []
    offsets: dict[Point, int] = {}
    for row, line in enumerate(lines):
        continues = line.wrapped and row + 1 < len(lines)
        if not cells and not offsets and not continues and width(line) <= cols:
            for point in marked.get(row, ()):
                moved[point] = Point(len(result), min(point.col, cols))
            result.append(line)
            continue
        offsets |= {point: len(cells) + point.col for point in marked.get(row, ())}
        more_cells, more_pens = unpack(line)
        cells += more_cells
        pens += more_pens
        if continues:
            continue
        end = _end_of_text(cells, pens, max(offsets.values(), default=0))
        for start, stop in _pieces(cells, end, cols):
            for point, offset in offsets.items():
                if start <= offset and (offset < stop or stop == end):
                    moved[point] = Point(len(result), min(offset - start, cols))
            result.append(pack(cells[start:stop], pens[start:stop], stop < end))
        cells, pens, offsets = [], [], {}
    return result, moved


def _end_of_text(cells: list[str], pens: list[Pen], least: int) -> int:
    end = len(cells)
    while end > least and cells[end - 1] == " " and pens[end - 1] == NO_PEN:
        end -= 1
    return end


def _pieces(cells: list[str], end: int, cols: int) -> Iterator[tuple[int, int]]:
    start = 0
    while end - start > cols:
        stop = start + cols - (not cells[start + cols])  # a wide character moves down whole
        yield start, stop
        start = stop
    yield start, end
