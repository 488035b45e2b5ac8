"""Packs rows of runs into a frame's cells, for the engines that the C kernel cannot read."""

import struct
import unicodedata
from collections.abc import Sequence

from terax_qt.vt.grid import PLAIN, SINGLE, Cells, PackedCells, Row, Style

# `Cell` in native/cells.h: the text, three colours, flags, underline, is_tail and is_cluster.
CELL = struct.Struct("<I3i4B")


class RowPacker:
    """Packs the frames of one terminal. A row that was in the last frame is not packed again."""

    def __init__(self) -> None:
        self._known: dict[Row, bytes] = {}

    def pack(self, rows: Sequence[Row], cols: int) -> PackedCells:
        before, self._known = self._known, {}
        size, blank = cols * CELL.size, _pack_run(" " * cols, PLAIN, bytearray())
        parts, pool = [], bytearray()
        for row in rows:
            used = len(pool)
            packed = before.get(row) or b"".join(_pack_run(*run[1:], pool) for run in row)
            if len(pool) == used:  # a cluster's place in the pool holds for one frame only
                self._known[row] = packed
            parts += [packed[:size], blank[len(packed) :]]
        return PackedCells(cols, len(rows), b"".join(parts), bytes(pool))


def with_preedit(cells: PackedCells, x: int, y: int, text: str) -> PackedCells:
    """Add the text that an input method is composing, moved left as far as it needs to fit."""
    pool, added = bytearray(cells.pool), tuple(text_cells(text)[-cells.cols :])
    packed = _pack_run(added, Style(underline=SINGLE), pool)
    at = (y * cells.cols + min(x, cells.cols - len(added))) * CELL.size
    data = cells.data[:at] + packed + cells.data[at + len(packed) :]
    return cells._replace(data=data, pool=bytes(pool))


def text_cells(text: str) -> list[str]:
    cells: list[str] = []
    for char in text:
        if cells and unicodedata.combining(char):
            cells[-1 if cells[-1] else -2] += char
        else:
            cells += [char, ""] if unicodedata.east_asian_width(char) in "WF" else [char]
    return cells


def columns_at(cells: PackedCells, x: int, y: int) -> int:
    """How wide the character in that cell is."""
    following = (y * cells.cols + x + 1) * CELL.size
    return 2 if x + 1 < cells.cols and CELL.unpack_from(cells.data, following)[-2] else 1


def _pack_run(texts: Cells, style: Style, pool: bytearray) -> bytes:
    look = style.fg, style.bg, style.underline_color, style.flags, style.underline
    if isinstance(texts, str):
        packed = bytearray(CELL.pack(0, *look, 0, 0) * len(texts))
        points = memoryview(texts.encode("utf-32-le", "replace")).cast("I")
        memoryview(packed).cast("I")[:: CELL.size // 4] = points
        return bytes(packed)
    cells = []
    for text in texts:
        if len(text) > 1:
            cells.append(CELL.pack(len(pool) // 4, *look, 0, 1))
            pool += struct.pack("<I", len(text)) + text.encode("utf-32-le", "replace")
        else:
            cells.append(CELL.pack(ord(text or "\0"), *look, not text, 0))
    return b"".join(cells)
