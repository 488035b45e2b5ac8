"""What a renderer draws: a frame's cells as quads, with the selection and the cursor worked in."""

import functools
import struct
from ctypes import byref
from typing import NamedTuple

from terax_qt.features.terminal.view.atlas import Atlas, atlas_for
from terax_qt.features.terminal.view.fonts import CellFont
from terax_qt.vt import kernel
from terax_qt.vt.grid import Frame, Placement


class Scene(NamedTuple):
    """Everything that a renderer needs for one picture."""

    cols: int
    rows: int
    quads: bytes  # each row has a margin column at both ends
    atlas: Atlas
    background: int
    images: tuple[Placement, ...]
    origin: tuple[int, int]  # of the first cell, in device pixels

    @property
    def font(self) -> CellFont:
        return self.atlas.font


def compose(
    frame: Frame, font: CellFont, origin: tuple[int, int], selection_color: int, block_cursor: bool
) -> Scene:
    (cols, rows, data, pool), palette, atlas = frame.cells, frame.palette, atlas_for(font)
    cursor = (frame.cursor.y, frame.cursor.x) if frame.cursor and block_cursor else (-1, 0)
    selection = 0, 0, -1, 0
    if frame.selection:
        start, end = frame.selection
        selection = start.row - frame.top, start.col, min(end.row - frame.top, rows), end.col
    inputs = kernel.Scene(
        *(data, pool, _packed(palette.indexed)),
        *(kernel.address(atlas.cache), kernel.MakeTile(atlas.tile), atlas.seed),
        *(len(pool) // 4, cols, rows, font.ligatures),
        *(palette.foreground, palette.background, palette.cursor, selection_color),
        *(*cursor, *selection, frame.rectangle),
    )
    quads = bytearray((cols + 2) * rows * kernel.QUAD_BYTES)
    kernel.compose(byref(inputs), kernel.address(quads))
    return Scene(cols, rows, bytes(quads), atlas, palette.background, frame.images, origin)


@functools.lru_cache(maxsize=8)
def _packed(colors: tuple[int, ...]) -> bytes:
    return struct.pack("256I", *colors)
