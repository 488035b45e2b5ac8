"""Turns libghostty's render state into frames. The C kernel packs the cells."""

import functools
from ctypes import byref, c_void_p, cast

from terax_qt.vt import kernel
from terax_qt.vt.cells import CELL
from terax_qt.vt.ghostty import abi
from terax_qt.vt.ghostty.abi import lib
from terax_qt.vt.grid import Cursor, CursorShape, PackedCells, Palette

CURSOR_SHAPES: tuple[CursorShape, ...] = ("bar", "block", "underline", "hollow")
_READERS = (
    lib.ghostty_render_state_row_iterator_next,
    lib.ghostty_render_state_row_get,
    lib.ghostty_render_state_row_cells_select,
    lib.ghostty_render_state_row_cells_get,
)


class RenderState:
    """Reads the visible cells, cursor and colours of a terminal."""

    def __init__(self, terminal: c_void_p) -> None:
        self._terminal = terminal
        self._state = abi.new_handle(self, "render_state")
        self._iterator = abi.new_handle(self, "render_state_row_iterator")
        cells = abi.new_handle(self, "render_state_row_cells")
        functions = (cast(function, c_void_p) for function in _READERS)
        self._library = kernel.Ghostty(*functions, self._iterator, cells)
        self._pool = bytearray(1024)

    def capture(self) -> None:
        """Copy what changed out of the terminal. The other methods read that copy."""
        abi.check(lib.ghostty_render_state_update(self._state, self._terminal))

    def cells(self, cols: int, rows: int) -> PackedCells:
        data = bytearray(cols * rows * CELL.size)
        while True:
            self._get(abi.RENDER_STATE_DATA_ROW_ITERATOR, self._iterator)
            out = kernel.address(data), kernel.address(self._pool), len(self._pool) // 4
            size = 4 * kernel.pack(byref(self._library), cols, rows, *out)
            if size <= len(self._pool):
                return PackedCells(cols, rows, bytes(data), bytes(self._pool[:size]))
            self._pool = bytearray(2 * size)

    def cursor(self) -> Cursor | None:
        cursor = abi.RenderStateCursor()
        self._get(abi.RENDER_STATE_DATA_CURSOR, cursor)
        if not cursor.viewport_has_value:
            return None
        shape = CURSOR_SHAPES[cursor.visual_style]
        x = cursor.viewport_x - cursor.wide_tail
        return Cursor(x, cursor.viewport_y, cursor.visible, shape, cursor.blinking)

    def palette(self) -> Palette:
        colors = abi.RenderStateColors()
        self._get(abi.RENDER_STATE_DATA_COLORS, colors)
        return _palette(bytes(colors))

    def _get(self, key: int, out: c_void_p | abi.RenderStateCursor | abi.RenderStateColors) -> None:
        abi.check(lib.ghostty_render_state_get(self._state, key, byref(out)))


@functools.lru_cache(maxsize=8)
def _palette(raw: bytes) -> Palette:
    colors = abi.RenderStateColors.from_buffer_copy(raw)
    table = bytes(colors.palette)
    return Palette(
        int.from_bytes(colors.foreground),
        int.from_bytes(colors.background),
        int.from_bytes(colors.cursor if colors.cursor_has_value else colors.foreground),
        tuple(int.from_bytes(table[start : start + 3]) for start in range(0, 768, 3)),
    )
