"""vi's motions over an emulator's grid. They need the session's lock."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from terax_qt.vt.emulator import Emulator
from terax_qt.vt.grid import Point

Motion = Callable[[Emulator, Point], Point]
_BLANK, _WORD, _SIGN = range(3)
_MAX_ROWS_SCANNED = 500


def clamp(emulator: Emulator, point: Point) -> Point:
    """Move a point onto the grid, and onto the first half of a wide character."""
    row = min(max(point.row, 0), emulator.total_rows - 1)
    col = min(max(point.col, 0), emulator.cols - 1)
    return Point(row, col - (col > 0 and not emulator.cells(row)[col]))


def after(emulator: Emulator, point: Point) -> Point:
    """The end of a range whose last character is at `point`."""
    wide = emulator.cells(point.row)[point.col + 1 : point.col + 2] == [""]
    return Point(point.row, point.col + 1 + wide)


def _down(rows: Callable[[Emulator], int]) -> Motion:
    return lambda emulator, point: Point(point.row + rows(emulator), point.col)


def _in_view(share: float) -> Motion:
    return lambda emulator, _: Point(emulator.top + int((emulator.rows - 1) * share), 0)


def _filled(emulator: Emulator, row: int) -> list[int]:
    return [col for col, cell in enumerate(emulator.cells(row)) if cell.strip()] or [0]


def _walk(emulator: Emulator, point: Point, step: int, big: bool) -> Iterator[tuple[Point, int]]:
    """Each character from `point` on, with its class. A line's end counts as a blank."""
    stop = min(max(point.row + step * _MAX_ROWS_SCANNED, -1), emulator.total_rows)
    for row in range(point.row, stop, step):
        cells = emulator.cells(row) + [" "] * (not emulator.wrapped(row))
        for col, cell in list(enumerate(cells))[::step]:
            if cell and (row != point.row or (col - point.col) * step >= 0):
                word = big or cell[0].isalnum() or cell == "_"
                yield Point(row, col), _BLANK if cell == " " else _WORD if word else _SIGN


def _next_word(big: bool) -> Motion:
    def move(emulator: Emulator, point: Point) -> Point:
        pairs = pairwise(_walk(emulator, point, 1, big))
        return next((at for (_, last), (at, kind) in pairs if kind not in (last, _BLANK)), point)

    return move


def _word_edge(step: int, big: bool) -> Motion:
    def move(emulator: Emulator, point: Point) -> Point:
        edge = point
        for (at, kind), (beyond, following) in pairwise(_walk(emulator, point, step, big)):
            if at != point and kind not in (following, _BLANK):
                return at
            edge = edge if following == _BLANK else beyond
        return edge

    return move


MOTIONS: dict[str, Motion] = {
    "h": lambda _, point: Point(point.row, point.col - 1),
    "l": after,
    "j": _down(lambda _: 1),
    "k": _down(lambda _: -1),
    "C-d": _down(lambda emulator: emulator.rows // 2),
    "C-u": _down(lambda emulator: -(emulator.rows // 2)),
    "C-f": _down(lambda emulator: emulator.rows),
    "C-b": _down(lambda emulator: -emulator.rows),
    "0": lambda _, point: Point(point.row, 0),
    "^": lambda emulator, point: Point(point.row, _filled(emulator, point.row)[0]),
    "$": lambda emulator, point: Point(point.row, _filled(emulator, point.row)[-1]),
    "g": lambda _emulator, _point: Point(0, 0),
    "G": lambda emulator, _: Point(emulator.cursor().row, 0),
    "H": _in_view(0),
    "M": _in_view(0.5),
    "L": _in_view(1),
    "w": _next_word(big=False),
    "W": _next_word(big=True),
    "e": _word_edge(1, big=False),
    "E": _word_edge(1, big=True),
    "b": _word_edge(-1, big=False),
    "B": _word_edge(-1, big=True),
}
