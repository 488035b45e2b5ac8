"""One row of text: packed into runs to be kept, and unpacked into columns to be changed."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from terax_qt.vt.grid import PLAIN, Row, Run, Style

Pen = tuple[Style, str | None]  # with the address of a hyperlink
NO_PEN: Pen = (PLAIN, None)


class Line(Protocol):
    """One row, as an engine keeps it."""

    @property
    def row(self) -> Row: ...
    @property
    def wrapped(self) -> bool: ...
    @property
    def links(self) -> tuple[str | None, ...]:
        """The hyperlink of each run of the row, or none at all."""


class Packed(NamedTuple):
    """A row in its compact form, for the scrollback."""

    row: Row = ()
    wrapped: bool = False
    links: tuple[str | None, ...] = ()


def pack(cells: Sequence[str], pens: Sequence[Pen], wrapped: bool) -> Packed:
    runs: list[Run] = []
    links, col = [], 0
    for (style, link), group in groupby(pens):
        texts = cells[col : col + len(list(group))]
        joined = "".join(texts)
        is_simple = len(joined) == len(texts) and all(texts)
        runs.append((col, joined if is_simple else tuple(texts), style))
        links.append(link)
        col += len(texts)
    return Packed(tuple(runs), wrapped, tuple(links) if any(links) else ())


def unpack(line: Line) -> tuple[list[str], list[Pen]]:
    cells: list[str] = []
    pens: list[Pen] = []
    links = line.links
    for index, (_, texts, style) in enumerate(line.row):
        cells += texts
        pens += [(style, links[index] if links else None)] * len(texts)
    return cells, pens


def width(line: Line) -> int:
    row = line.row
    return row[-1][0] + len(row[-1][1]) if row else 0


def text(line: Line) -> str:
    return "".join(
        [cells if isinstance(cells, str) else "".join(cells) for _, cells, _ in line.row]
    )
