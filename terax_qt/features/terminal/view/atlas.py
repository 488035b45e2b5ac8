"""The tiles that have been drawn in one font, cut into slots the size of a cell."""

import functools
import os
from ctypes import string_at
from typing import Any

from PySide6.QtGui import QImage

from terax_qt.features.terminal.view.fonts import CellFont
from terax_qt.features.terminal.view.tiles import make_line_tile, make_tile
from terax_qt.vt import grid, kernel

# Past this size the next frame starts a new atlas.
MAX_BYTES = 16 << 20
_UNDERLINES = grid.SINGLE, grid.DOUBLE, grid.CURLY, grid.DOTTED, grid.DASHED
_OTHER_LINES = grid.STRIKE, grid.OVERLINE, grid.STRIKE | grid.OVERLINE


class Atlas:
    """Grows as the kernel asks for tiles. `native/cells.h` describes the slots."""

    def __init__(self, font: CellFont) -> None:
        self.font = font
        self.slot_bytes = -(-font.width * font.height // 4) * 16
        self.pixels = bytearray(self.slot_bytes)
        self.cache = bytearray(kernel.CACHE_BYTES)
        self.seed = int.from_bytes(os.urandom(8))
        self._tiles: dict[tuple[bytes, int, int], int] = {}
        for lines in (*((it, 0) for it in _UNDERLINES), *((0, it) for it in _OTHER_LINES)):
            self.pixels += self._slot(make_line_tile(font, *lines), 1)

    @property
    def slots(self) -> int:
        return len(self.pixels) // self.slot_bytes

    def tile(self, points: Any, length: int, face: int, columns: int) -> int:
        """The kernel's `make_tile`."""
        key = string_at(points, 4 * length), face, columns
        if key not in self._tiles:
            text = key[0].decode("utf-32-le", "replace")
            self._tiles[key] = self._add(make_tile(self.font, face, text, columns), columns)
        return self._tiles[key]

    def _add(self, image: QImage, columns: int) -> int:
        left, *own, right = (self._slot(image, column) for column in range(columns + 2))
        left, right = (edge if edge.strip(b"\0") else b"" for edge in (left, right))
        first, added = self.slots + bool(left), b"".join((left, *own, right))
        self.pixels += added
        is_white = added[0::4] == added[1::4] == added[2::4] == added[3::4]
        edges = kernel.LEFT * bool(left) | kernel.RIGHT * bool(right)
        return first | edges | kernel.COLORED * (not is_white)

    def _slot(self, image: QImage, column: int) -> bytes:
        part = image.copy(column * self.font.width, 0, self.font.width, self.font.height)
        return bytes(part.constBits()).ljust(self.slot_bytes, b"\0")


def atlas_for(font: CellFont) -> Atlas:
    """The atlas that all terminals in this font share."""
    if len(_shared(font).pixels) > MAX_BYTES:
        _shared.cache_clear()
    return _shared(font)


_shared = functools.lru_cache(maxsize=4)(Atlas)
