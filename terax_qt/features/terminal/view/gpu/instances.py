"""Rows as the bytes that the shader reads: an atlas slot and an ink for each cell."""

import struct
from collections.abc import Callable, Hashable
from typing import TypeVar

from terax_qt.features.terminal.view.fonts import CellFont
from terax_qt.features.terminal.view.gpu.atlas import NO_SLOT, Atlas, AtlasFull
from terax_qt.features.terminal.view.scene import Scene, resolve
from terax_qt.features.terminal.view.tiles import make_line_tile, make_tile, tile_keys
from terax_qt.vt.grid import Palette, Row, Style

INK = struct.Struct("<3I8s8s")  # text, background and underline as ARGB, then two slots of lines
FIRST_ATLAS_SIDE, LAST_ATLAS_SIDE = 512, 4096
MAX_INKS = 8192
_NO_INK = bytes(INK.size)
_OPAQUE = 0xFF000000

Key = TypeVar("Key", bound=Hashable)


class _Slots(dict[Key, bytes]):
    def __init__(self, make: Callable[[Key], bytes]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> bytes:
        slot = self[key] = self._make(key)
        return slot


class Instances:
    """Builds the shader's input from rows."""

    def __init__(self, font: CellFont) -> None:
        self.font = font
        self.rows_built = 0
        self._layout: tuple[int, Palette] | None = None
        self._inks: dict[Style, tuple[bytes, int | None]] = {}
        self._rows: dict[Row, tuple[bytes, bytes]] = {}
        self._start_over(FIRST_ATLAS_SIDE)

    def build(self, scene: Scene) -> tuple[bytes, bytes]:
        """Slots and inks for the whole grid. Rows that were in the last scene cost nothing."""
        if self._layout != (scene.cols, scene.palette):
            self._layout, self._inks, self._rows = (scene.cols, scene.palette), {}, {}
        is_fresh = False
        while True:
            try:
                built = [self._rows.get(row) or self._build_row(row, scene) for row in scene.rows]
                break
            except AtlasFull:
                if is_fresh and self.atlas.side == LAST_ATLAS_SIDE:
                    raise
                self._start_over(min(self.atlas.side * 2, LAST_ATLAS_SIDE))
                is_fresh = True
        self._rows = dict(zip(scene.rows, built, strict=True))
        return b"".join(row[0] for row in built), b"".join(row[1] for row in built)

    def _start_over(self, side: int) -> None:
        font = self.font
        self.atlas = atlas = Atlas(side, font.height)

        def glyphs(face: int) -> _Slots[str]:
            return _Slots(lambda key: atlas.add(make_tile(font, face, key)))

        self._faces = [glyphs(face) for face in range(4)]
        self._lines = _Slots[tuple[int, int]](lambda key: atlas.add(make_line_tile(font, *key)))
        self._lines[0, 0] = NO_SLOT
        for face in self._faces:
            face[""] = face[" "] = NO_SLOT
        self._inks, self._rows = {}, {}

    def _build_row(self, row: Row, scene: Scene) -> tuple[bytes, bytes]:
        self.rows_built += 1
        slots: list[bytes] = []
        inks = []
        for _, cells, style in row:
            ink, face = self._inks.get(style) or self._new_ink(style, scene.palette)
            inks.append(ink * len(cells))
            if face is None:
                slots += [NO_SLOT] * len(cells)
            else:
                slots += map(self._faces[face].__getitem__, tile_keys(cells, self.font.ligatures))
        blanks = scene.cols - len(slots)
        return b"".join(slots) + NO_SLOT * blanks, b"".join(inks) + _NO_INK * blanks

    def _new_ink(self, style: Style, palette: Palette) -> tuple[bytes, int | None]:
        if len(self._inks) > MAX_INKS:
            self._inks.clear()
        ink = resolve(style, palette)
        packed = INK.pack(
            _OPAQUE | ink.fg,
            0 if ink.bg is None else _OPAQUE | ink.bg,
            _OPAQUE | ink.underline_color,
            self._lines[ink.underline, 0],
            self._lines[0, ink.lines],
        )
        self._inks[style] = packed, ink.face
        return packed, ink.face
