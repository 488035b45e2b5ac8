"""evp's rows as `Line`s, converted only when they are read."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from terax_qt.vt import grid
from terax_qt.vt.grid import DEFAULT, RGB, Row, Style
from terax_qt.vt.kept.line import NO_PEN, Line, Pen, pack

# Finding out whether a row wrapped is slow, so one that ends in more blanks is taken not to.
MAX_BLANKS_AT_WRAP = 16
_FLAGS = {"bold": grid.BOLD, "italic": grid.ITALIC, "faint": grid.FAINT, "blink": grid.BLINK}
_FLAGS |= {"inverse": grid.INVERSE, "invisible": grid.INVISIBLE}
_FLAGS |= {"strikethrough": grid.STRIKE, "overline": grid.OVERLINE}


class Pens(dict[int, Pen]):
    """The styles of evp's rows, by index."""

    def __init__(self) -> None:
        self.delivered: list[Any] = []

    def __missing__(self, index: int) -> Pen:
        style = self.delivered[index]
        flags = sum(flag for name, flag in _FLAGS.items() if getattr(style, name))
        fg, bg, line = map(_color, (style.foreground, style.background, style.underline_color))
        pen = self[index] = Style(fg, bg, flags, style.underline, line), None
        return pen


class NativeLine:
    """One row of evp's."""

    links: tuple[str | None, ...] = ()

    def __init__(self, native: Any, pens: Pens, find_wraps: Callable[[], None]) -> None:
        self.native, self._pens, self._find_wraps = native, pens, find_wraps
        self.wraps: bool | None = None
        self.written = 0  # characters, of which only a wrapped row's count is known

    @cached_property
    def trimmed(self) -> Row:
        cells, pens = self.native.graphemes, list(map(self._pens.__getitem__, self.native.styles))
        end = len(cells)
        while end and cells[end - 1] == " " and pens[end - 1] == NO_PEN:
            end -= 1
        return pack(cells[:end], pens[:end], False).row

    @property
    def row(self) -> Row:
        row = self.trimmed
        if self.wrapped:
            cells = [cell for _, texts, _ in row for cell in texts]
            if (blanks := self.written - len("".join(cells))) > 0:
                return (*row, (len(cells), " " * blanks, grid.PLAIN))
        return row

    @property
    def wrapped(self) -> bool:
        if self.wraps is None and "".join(self.native.graphemes[-MAX_BLANKS_AT_WRAP:]).strip():
            self._find_wraps()
        return bool(self.wraps)

    def is_blank(self) -> bool:
        return not "".join(self.native.graphemes).strip(" ")


def mark_wraps(lines: Sequence[Line], by_row: str, unwrapped: str) -> None:
    """Find which rows wrap.

    evp has no flag for it, but the line breaks that unwrapping removes are the wraps.

    Both texts leave out blank rows at the end, and may start anywhere, so they are read backwards.
    """
    rows, unwrapped = by_row.rstrip(" \n").split("\n"), unwrapped.rstrip(" \n")
    at, in_text = len(unwrapped), False
    for line in _unmarked(lines):
        line.wraps = False
        if rows and (in_text or not line.is_blank()):
            if in_text:
                line.wraps = unwrapped[at - 1 : at] != "\n"
                at -= not line.wraps
            in_text, line.written = True, len(rows.pop())
            at -= line.written


def _unmarked(lines: Sequence[Line]) -> Iterable[NativeLine]:
    for line in reversed(lines):
        if not isinstance(line, NativeLine) or line.wraps is not None:
            return
        yield line


def _color(color: int | tuple[int, int, int] | None) -> int:
    if color is None:
        return DEFAULT
    return color if isinstance(color, int) else RGB | int.from_bytes(bytes(color))
