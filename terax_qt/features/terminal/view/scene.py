"""What a renderer draws: a frame's rows with the selection, the cursor and IME text worked in."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from terax_qt.features.terminal.view.fonts import FACE_FLAGS, CellFont
from terax_qt.vt import grid
from terax_qt.vt.grid import PLAIN, RGB, Frame, Palette, Placement, Row, Run, Style

FAINT_STRENGTH = 0.6


class Scene(NamedTuple):
    """Everything that a renderer needs for one picture."""

    cols: int
    rows: tuple[Row, ...]
    palette: Palette
    images: tuple[Placement, ...]
    font: CellFont
    origin: tuple[int, int]  # of the first cell, in device pixels


class Ink(NamedTuple):
    """A style with its colours looked up, as 0xRRGGBB."""

    fg: int
    bg: int | None  # None lets the terminal's background, or an image, show
    face: int | None  # None for concealed text
    underline: int
    underline_color: int
    lines: int  # the flags for strike-through and overline


def resolve(style: Style, palette: Palette) -> Ink:
    fg, bg, flags, underline, line = style
    fg = palette.foreground if fg < 0 else fg ^ RGB if fg >= RGB else palette.indexed[fg]
    back = None if bg < 0 else bg ^ RGB if bg >= RGB else palette.indexed[bg]
    if flags & grid.INVERSE:
        fg, back = palette.background if back is None else back, fg
    if flags & grid.FAINT:
        behind = palette.background if back is None else back
        pairs = zip(fg.to_bytes(3), behind.to_bytes(3), strict=True)
        fg = int.from_bytes(bytes(round(b + (f - b) * FAINT_STRENGTH) for f, b in pairs))
    if flags & grid.INVISIBLE:
        return Ink(fg, back, None, 0, fg, 0)
    line = fg if line < 0 else line ^ RGB if line >= RGB else palette.indexed[line]
    return Ink(fg, back, flags & FACE_FLAGS, underline, line, flags & (grid.STRIKE | grid.OVERLINE))


def with_selection(frame: Frame, color: int) -> list[Row]:
    if not frame.selection:
        return list(frame.rows)

    def selected(style: Style) -> Style:
        return style._replace(bg=RGB | color, flags=style.flags & ~grid.INVERSE)

    rows, (start, end), rectangle = list(frame.rows), frame.selection, frame.rectangle
    for row in range(max(start.row, frame.top), min(end.row + 1, frame.top + len(rows))):
        left = start.col if rectangle or row == start.row else 0
        right = end.col if rectangle or row == end.row else frame.cols
        rows[row - frame.top] = restyle(rows[row - frame.top], left, right, selected)
    return rows


def with_block_cursor(row: Row, x: int, palette: Palette) -> Row:
    def under_cursor(style: Style) -> Style:
        flags = style.flags & ~(grid.INVERSE | grid.FAINT)
        return style._replace(fg=RGB | palette.background, bg=RGB | palette.cursor, flags=flags)

    return restyle(row, x, x + 1, under_cursor)


def with_preedit(row: Row, x: int, text: str, cols: int) -> Row:
    """Text that an input method is still composing, moved left as far as it needs to fit."""
    style = Style(underline=grid.SINGLE)
    added = [(cell, style) for cell in text_cells(text)][-cols:]
    x = min(x, cols - len(added))
    cells = grid.row_cells(row)
    cells += [(" ", PLAIN)] * (x - len(cells))
    cells[x : x + len(added)] = added
    return grid.make_row(cells)


def text_cells(text: str) -> list[str]:
    cells: list[str] = []
    for char in text:
        if cells and unicodedata.combining(char):
            cells[-1 if cells[-1] else -2] += char
        else:
            cells += [char, ""] if unicodedata.east_asian_width(char) in "WF" else [char]
    return cells


def restyle(row: Row, start: int, stop: int, change: Callable[[Style], Style]) -> Row:
    """A wide character at either end is taken whole."""
    width = row[-1][0] + len(row[-1][1]) if row else 0
    if stop > width:
        row = (*row, (width, " " * (stop - width), PLAIN))
    runs: list[Run] = []
    for run in row:
        col, cells, style = run
        left, right = max(start - col, 0), min(stop - col, len(cells))
        if left >= right:
            runs.append(run)
            continue
        left -= left > 0 and not cells[left]
        right += right < len(cells) and not cells[right]
        parts = (
            (col, cells[:left], style),
            (col + left, cells[left:right], change(style)),
            (col + right, cells[right:], style),
        )
        runs += [part for part in parts if part[1]]
    return tuple(runs)


def columns_at(row: Row, x: int) -> int:
    """How wide the character in that column is."""
    tails = (cells[x + 1 - col] == "" for col, cells, _ in row if col <= x < col + len(cells) - 1)
    return 2 if any(tails) else 1
