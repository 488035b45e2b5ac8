"""Turns libghostty's render state into frames. Work is per row and per run, never per cell."""

import functools
import re
import struct
from ctypes import byref, c_uint16, c_uint32, c_void_p, string_at

from terax_qt.vt.ghostty import abi
from terax_qt.vt.ghostty.abi import lib
from terax_qt.vt.grid import DEFAULT, PLAIN, RGB, Cursor, CursorShape, Palette, Row, Run, Style

CURSOR_SHAPES: tuple[CursorShape, ...] = ("bar", "block", "underline", "hollow")
# A cell is 64 bits: 2 for the kind of content, 24 of content, 16 of style id, 2 of width.
CONTENT_SHIFT, STYLE_SHIFT, WIDTH_SHIFT = 2, 26, 42
GRAPHEME = 1  # the kinds 2 and 3 hold a background, by index and as RGB
WIDE_TAIL = 2
_TAIL_MARK = WIDE_TAIL << 2

_STYLE = struct.Struct("<8xI4x3s5xI4x3s5xI4x3s5x8si")
_SAME = re.compile(r"(.)\1*", re.DOTALL)
_SPECIAL = re.compile(b"[^\x00\x04\x0c]")


class RenderState:
    """Reads the visible rows, cursor and colours of a terminal."""

    def __init__(self, terminal: c_void_p) -> None:
        self._terminal = terminal
        self._state = abi.new_handle(self, "render_state")
        self._iterator = abi.new_handle(self, "render_state_row_iterator")
        self._cells = abi.new_handle(self, "render_state_row_cells")
        self._style = abi.Style()
        self._rows: list[Row] = []

    def capture(self) -> None:
        """Copy what changed out of the terminal. The other methods read that copy."""
        abi.check(lib.ghostty_render_state_update(self._state, self._terminal))

    def rows(self, count: int) -> tuple[Row, ...]:
        rows, iterator = self._rows, self._iterator
        rows[count:] = []
        rows += [()] * (count - len(rows))
        self._get(abi.RENDER_STATE_DATA_ROW_ITERATOR, iterator)
        y, view = c_uint16(), abi.CellsView()
        while lib.ghostty_render_state_row_iterator_next_dirty(iterator, byref(y)):
            lib.ghostty_render_state_row_get(
                iterator, abi.RENDER_STATE_ROW_DATA_CELLS_RAW, byref(view)
            )
            row = self._decode(string_at(view.ptr, view.len * 8))
            if row != rows[y.value]:
                rows[y.value] = row
        lib.ghostty_render_state_clean(self._state)
        return tuple(rows)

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

    def _decode(self, raw: bytes) -> Row:
        used = -(-len(raw.rstrip(b"\0")) // 8)
        if not used:
            return ()
        # The row as one big integer: a shift and a mask then pick a field from all its cells.
        size, cells = used * 8, int.from_bytes(raw[: used * 8], "little")
        ones = _ones(len(raw) // 8)
        content = (cells >> CONTENT_SHIFT & ones * 0xFFFFFF).to_bytes(size, "little")
        text = content.decode("utf-32-le", "replace")[::2].replace("\0", " ")
        style_ids = cells >> STYLE_SHIFT & ones * 0xFFFF
        kinds = cells & ones * 3 | cells >> WIDTH_SHIFT - 2 & ones * 12
        if not style_ids and not kinds:
            return ((0, text, PLAIN),)
        lib.ghostty_render_state_row_get(
            self._iterator, abi.RENDER_STATE_ROW_DATA_CELLS, byref(self._cells)
        )
        ids = style_ids.to_bytes(size, "little").decode("utf-32-le", "surrogatepass")[::2]
        styles = {"\0": PLAIN}
        columns: str | tuple[str, ...] = text
        if kinds:
            marks = kinds.to_bytes(size, "little")[::8]
            columns, ids = self._decode_special(text, ids, marks, content, styles)
        runs: list[Run] = []
        for same in _SAME.finditer(ids):
            start, end = same.span()
            style = styles.get(style_id := same[1])
            if style is None:
                style = styles[style_id] = self._style_at(start)
            runs.append((start, columns[start:end], style))
        return tuple(runs)

    def _decode_special(
        self, text: str, ids: str, marks: bytes, content: bytes, styles: dict[str, Style]
    ) -> tuple[tuple[str, ...], str]:
        """Wide characters, clusters, and erased cells, which hold a colour instead of text."""
        columns, new_ids = list(text), list(ids)
        erased: dict[tuple[int, bytes], str] = {}
        for found in _SPECIAL.finditer(marks):
            x = found.start()
            kind = marks[x] & 3
            if marks[x] == _TAIL_MARK:
                columns[x], new_ids[x] = "", ids[x - 1]
            elif kind == GRAPHEME:
                columns[x] = self._cluster_at(x)
            elif kind:
                color = kind - 1, content[x * 8 : x * 8 + 3]
                if color not in erased:
                    erased[color] = chr(0x10000 + x)  # above every real style id
                    styles[erased[color]] = Style(bg=_color(*color))
                columns[x], new_ids[x] = " ", erased[color]
        return tuple(columns), "".join(new_ids)

    def _style_at(self, x: int) -> Style:
        lib.ghostty_render_state_row_cells_select(self._cells, x)
        lib.ghostty_render_state_row_cells_get(
            self._cells, abi.RENDER_STATE_ROW_CELLS_DATA_STYLE, byref(self._style)
        )
        return decode_style(bytes(self._style))

    def _cluster_at(self, x: int) -> str:
        get = lib.ghostty_render_state_row_cells_get
        lib.ghostty_render_state_row_cells_select(self._cells, x)
        length = abi.get(get, self._cells, abi.RENDER_STATE_ROW_CELLS_DATA_GRAPHEMES_LEN, c_uint32)
        points = (c_uint32 * length)()
        get(self._cells, abi.RENDER_STATE_ROW_CELLS_DATA_GRAPHEMES_BUF, points)
        return bytes(points).decode("utf-32-le", "replace")


@functools.lru_cache(maxsize=8)
def _ones(cells: int) -> int:
    return int.from_bytes((1).to_bytes(8, "little") * cells, "little")


def _color(tag: int, value: bytes) -> int:
    return DEFAULT if tag == 0 else value[0] if tag == 1 else RGB | int.from_bytes(value)


@functools.cache
def _flags(switches: bytes) -> int:
    return sum(bool(switch) << bit for bit, switch in enumerate(switches))


@functools.lru_cache(maxsize=4096)
def decode_style(raw: bytes) -> Style:
    fg_tag, fg, bg_tag, bg, line_tag, line, switches, underline = _STYLE.unpack_from(raw)
    return Style(
        _color(fg_tag, fg), _color(bg_tag, bg), _flags(switches), underline, _color(line_tag, line)
    )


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
