"""The `Emulator` on evp. It has no hyperlinks or images."""

import functools
import re
import time
import weakref
from collections.abc import Callable

import evp

from terax_qt.vt.cells import RowPacker
from terax_qt.vt.emulator import HOLD_SECONDS, Modes, read_modes
from terax_qt.vt.evp.mirror import Mirror
from terax_qt.vt.evp.rows import NativeLine
from terax_qt.vt.grid import (
    DEFAULT_PALETTE,
    Cursor,
    CursorShape,
    Frame,
    Palette,
    Point,
    Row,
    cursor_style,
)
from terax_qt.vt.kept.buffer import ScreenBuffer
from terax_qt.vt.kept.reader import BufferReader

# evp's own limit is in bytes and fixed. This many hold a row of 160 columns.
BYTES_PER_ROW = 1600
MAX_SCROLLBACK_BYTES = 1 << 30
# What evp acts on without telling: a held frame, a change of screen, the cursor's shape, erasing.
_WATCHED = re.compile(rb"\x1b(?:\[\?(2026|1049|1047|47)([hl])|\[([0-6]?) q|\[3J|c)")
_MAY_BE_WATCHED = re.compile(rb"\x1b(?:\[(?:\?[0-9]{0,4}|[0-6]? ?))?\Z")
_WATCHED_HINTS = b"?2026", b"?104", b"?47", b" q", b"[3J", b"\x1bc"
_IMAGE_REPLY = b"\x1b_G"


class EvpEmulator(BufferReader[NativeLine]):
    """A terminal emulator on the evp library."""

    name = "evp"

    def __init__(
        self,
        cols: int,
        rows: int,
        reply: Callable[[bytes], None],
        bell: Callable[[], None],
        scrollback: int,
    ) -> None:
        self.cols, self.rows = cols, rows
        self.held_until: float | None = None
        self._reply, self._cell_size, self._palette = reply, (8, 16), DEFAULT_PALETTE
        self._undecided = b""
        self._cursor_style = 0
        self._default_cursor: tuple[CursorShape, bool] = "block", False
        self._shown: dict[int, tuple[object, Row]] = {}
        self._packer = RowPacker()
        me = weakref.proxy(self)
        self._terminal = evp.Terminal(
            cols,
            rows,
            max_scrollback_bytes=min((scrollback + 1000) * BYTES_PER_ROW, MAX_SCROLLBACK_BYTES),
            # Left unanswered, programs do not send images that could not be shown.
            on_write_pty=lambda data: None if data.startswith(_IMAGE_REPLY) else reply(data),
            on_bell=bell,
            on_size=lambda: me._cell_size,
            on_color_scheme=lambda: evp.ColorScheme(me._palette.is_dark),
        )
        self._keys = evp.KeyEncoder(self._terminal)
        self._mirror = Mirror(self._terminal)
        self.set_palette(DEFAULT_PALETTE)
        self._frame = self._capture()

    @property
    def buffer(self) -> ScreenBuffer[NativeLine]:
        return self._mirror.buffer()

    @property
    def primary(self) -> ScreenBuffer[NativeLine]:
        self._mirror.buffer()
        return self._mirror.primary

    @property
    def behind(self) -> bool:
        return self._mirror.behind

    def settle(self) -> None:
        self._mirror.settle()

    def feed(self, data: bytes) -> None:
        data, self._undecided, at = self._undecided + data, b"", 0
        if undecided := _MAY_BE_WATCHED.search(data, max(len(data) - 8, 0)):
            data, self._undecided = data[: undecided.start()], undecided[0]
        if b"\x1b" in data and any(hint in data for hint in _WATCHED_HINTS):
            for found in _WATCHED.finditer(data):
                self._write(data[at : found.start()])
                self._write_watched(found)
                at = found.end()
        self._write(data[at:])

    def resize(self, cols: int, rows: int, cell_width: int, cell_height: int) -> None:
        self.cols, self.rows, self._cell_size = cols, rows, (cell_width, cell_height)
        self._mirror.prepare_to_leave()
        self._terminal.resize(cols, rows, cell_width=cell_width, cell_height=cell_height)
        self._mirror.resized()
        self._break_hold()

    def set_palette(self, palette: Palette) -> None:
        old, self._palette = self._palette, palette
        self._terminal.set_default_colors(*(tuple(color.to_bytes(3)) for color in palette[:2]))
        table = b"".join(color.to_bytes(3) for color in palette.completed().indexed)
        self._terminal.set_default_palette(table)
        self._mirror.changed()
        if old != palette and self._terminal.mode(2031):
            self._reply(evp.encode_color_scheme(evp.ColorScheme(palette.is_dark)))

    def set_default_cursor(self, shape: CursorShape, blinking: bool) -> None:
        self._default_cursor = shape, blinking

    def frame(self) -> Frame:
        if self.held_until is not None and time.monotonic() >= self.held_until:
            self._break_hold()
        return self._capture() if self.held_until is None else self._frame

    def mode(self, number: int) -> bool:
        return bool(self._terminal.mode(number))

    def set_mode(self, number: int, on: bool) -> None:
        self._terminal.set_mode(number, on)

    def modes(self) -> Modes:
        """Read the input modes. evp tells the keyboard's state only by how it encodes keys."""
        encode, key, mods = self._keys.encode, evp.Key, evp.Mods
        shifted = encode(key.A, mods=mods.ALT | mods.SHIFT, text="A", unshifted_codepoint="a")
        plain = encode(key.A, text="a", unshifted_codepoint="a")
        released = encode(key.ESCAPE, action=evp.KeyAction.RELEASE)
        flags = shifted.endswith(b"u"), released, b":65" in shifted, plain != b"a", b";97" in plain
        return read_modes(
            self._terminal.mode,
            alternate=self.alternate,
            newline=self._terminal.mode(20, ansi=True),
            kitty_flags=sum(bool(flag) << bit for bit, flag in enumerate(flags)),
            modify_other_keys=shifted.startswith(b"\x1b[27;"),
        )

    def cursor(self) -> Point:
        above = len(self.buffer.history)
        return Point(above + self._mirror.cursor.row, self._mirror.cursor.col)

    def _write(self, data: bytes) -> None:
        if data:
            self._terminal.feed(data)
            self._mirror.changed(data.count(b"\n") + len(data) // (4 * self.cols))
            if self.held_until is not None and not self._terminal.mode(2026):
                self.held_until = None

    def _write_watched(self, found: re.Match[bytes]) -> None:
        mode, switch, style = found.groups()
        if style is not None:
            self._cursor_style = int(style or 0)
        elif found[0] == b"\x1bc":
            self._cursor_style = 0
            self._mirror.reset()
        elif mode is None:
            self.buffer.drop(len(self.buffer.history))
        elif switch == b"h" and mode != b"2026":
            self._mirror.prepare_to_leave()
        elif switch == b"h" and self.held_until is None:
            self._frame, self.held_until = self._capture(), time.monotonic() + HOLD_SECONDS
        self._write(found[0])
        if switch == b"l" and mode != b"2026":
            self._mirror.buffer()  # before more output moves the cursor that a reflow goes by

    def _break_hold(self) -> None:
        self._terminal.set_mode(2026, False)
        self.held_until = None

    def _capture(self) -> Frame:
        top, (row, x), mirror = self.top, self.cursor(), self._mirror
        rows, before, self._shown = [], self._shown, {}
        for line in self.buffer.lines(top, top + self.rows):
            if isinstance(line, NativeLine):
                # evp hands out the same object for as long as a row is unchanged.
                known = before.get(id(line.native)) or (line.native, line.trimmed)
                self._shown[id(line.native)] = known
                rows.append(known[1])
            else:
                rows.append(line.row)
        style = cursor_style(self._cursor_style, self._default_cursor)
        cursor = Cursor(x, row - top, mirror.shows_cursor, *style)
        native = mirror.frame
        fg, bg = (int.from_bytes(bytes(color)) for color in (native.foreground, native.background))
        palette = Palette(fg, bg, self._palette.cursor, _indexed(native.palette))
        shown = cursor if cursor.y < self.rows else None
        cells = self._packer.pack(rows, self.cols)
        return Frame(cells, shown, top, self.total_rows, self.alternate, palette)


@functools.lru_cache(maxsize=8)
def _indexed(table: bytes) -> tuple[int, ...]:
    return tuple(int.from_bytes(table[start : start + 3]) for start in range(0, 768, 3))
