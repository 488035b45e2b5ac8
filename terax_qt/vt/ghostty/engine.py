"""The `Emulator` on libghostty-vt."""

import functools
import threading
import time
import weakref
from collections.abc import Callable
from ctypes import (
    byref,
    c_bool,
    c_int,
    c_size_t,
    c_uint8,
    c_uint64,
    create_string_buffer,
    string_at,
)
from typing import Any

from terax_qt.vt.emulator import HOLD_SECONDS, Modes, read_modes
from terax_qt.vt.ghostty import abi
from terax_qt.vt.ghostty.abi import lib
from terax_qt.vt.ghostty.graphics import Graphics
from terax_qt.vt.ghostty.render import CURSOR_SHAPES, RenderState
from terax_qt.vt.ghostty.scrollback import Scrollback
from terax_qt.vt.ghostty.style_room import StyleRoom
from terax_qt.vt.ghostty.terminal import Terminal
from terax_qt.vt.grid import DEFAULT_PALETTE, CursorShape, Frame, Palette, Point
from terax_qt.vt.images import MARKER, MAX_IMAGE_BYTES

_ANSI_MODE = 1 << 15
_ALT_MODIFIER = 4


class GhosttyEmulator(Terminal):
    """A terminal emulator on libghostty-vt."""

    name = "ghostty"
    behind = False
    shows_images = True

    def __init__(
        self, cols: int, rows: int, reply: Callable[[bytes], None], bell: Callable[[], None]
    ) -> None:
        super().__init__(cols, rows)
        self.held_until: float | None = None
        self._cell_size = 8, 16
        self._palette = DEFAULT_PALETTE
        self._render = RenderState(self._handle)
        self._render_lock = threading.Lock()  # the parser also captures, when a hold begins
        self._graphics = Graphics(self._handle)
        self._key_encoder = abi.new_handle(self, "key_encoder")
        self._probe_key = abi.new_handle(self, "key_event")
        self._reply = reply = functools.partial(_amended, reply)
        # Weak, so that the native memory goes with the last reference and not at a collection.
        me = weakref.proxy(self)
        self._scrollback = Scrollback(me)
        self._style_room = StyleRoom(me)
        self._callbacks = {
            abi.TERMINAL_OPT_WRITE_PTY: abi.WritePtyFn(lambda *a: reply(string_at(*a[2:]))),
            abi.TERMINAL_OPT_BELL: abi.BellFn(lambda *_: bell()),
            abi.TERMINAL_OPT_SIZE: abi.SizeFn(lambda *a: me._report_size(a[2])),
            abi.TERMINAL_OPT_COLOR_SCHEME: abi.ColorSchemeFn(lambda *a: me._report_scheme(a[2])),
            abi.TERMINAL_OPT_RENDER_HOLD: abi.RenderHoldFn(lambda *a: me._hold(a[2])),
        }
        for option, callback in self._callbacks.items():
            self._set(option, callback)
        self._set(abi.TERMINAL_OPT_KITTY_IMAGE_STORAGE_LIMIT, byref(c_uint64(MAX_IMAGE_BYTES)))
        self._set(abi.TERMINAL_OPT_CONTINUATION_MAX_BYTES, byref(c_size_t(1 << 16)))
        self._set(abi.TERMINAL_OPT_GLYPH_PROTOCOL, byref(c_bool(False)))
        self.set_palette(DEFAULT_PALETTE)
        self.resize(cols, rows, *self._cell_size)
        self._capture()

    def feed(self, data: bytes) -> None:
        self._scrollback.expect(data)
        if (spot := self._style_room.spot(data)) is not None:
            super().feed(data[:spot])
            self._make_style_room()
            data = data[spot:]
        super().feed(data)

    def settle(self) -> None:
        pass

    def resize(self, cols: int, rows: int, cell_width: int, cell_height: int) -> None:
        self.set_scrollback(self._scrollback.rows)  # a limit in bytes holds for one width only
        self.cols, self.rows, self._cell_size = cols, rows, (cell_width, cell_height)
        resize = self._library_for(self.total_rows).ghostty_terminal_resize
        abi.check(resize(self._handle, cols, rows, cell_width, cell_height))
        self.set_scrollback(self._scrollback.rows)
        self._break_hold()

    def set_palette(self, palette: Palette) -> None:
        old, self._palette = self._palette, palette
        self._set(abi.TERMINAL_OPT_COLOR_FOREGROUND, palette.foreground.to_bytes(3))
        self._set(abi.TERMINAL_OPT_COLOR_BACKGROUND, palette.background.to_bytes(3))
        self._set(abi.TERMINAL_OPT_COLOR_CURSOR, palette.cursor.to_bytes(3))
        table = b"".join(color.to_bytes(3) for color in palette.completed().indexed)
        self._set(abi.TERMINAL_OPT_COLOR_PALETTE, table)
        if old != palette and self.mode(2031):
            self._reply(b"\x1b[?997;%dn" % (1 if palette.is_dark else 2))

    def set_scrollback(self, rows: int) -> None:
        self._scrollback.keep(rows)

    def set_default_cursor(self, shape: CursorShape, blinking: bool) -> None:
        self._set(abi.TERMINAL_OPT_DEFAULT_CURSOR_STYLE, byref(c_int(CURSOR_SHAPES.index(shape))))
        self._set(abi.TERMINAL_OPT_DEFAULT_CURSOR_BLINK, byref(c_bool(blinking)))

    def capture(self) -> Callable[[], Frame]:
        if self.held_until is not None and time.monotonic() >= self.held_until:
            self._break_hold()
        if self.held_until is None:
            self._capture()
        return self._decode

    def modes(self) -> Modes:
        kitty_flags = self._get(abi.TERMINAL_DATA_KITTY_KEYBOARD_FLAGS, c_uint8)
        return read_modes(
            self.mode,
            alternate=self.alternate,
            newline=self.mode(_ANSI_MODE | 20),
            kitty_flags=kitty_flags,
            modify_other_keys=not kitty_flags and self._modifies_other_keys(),
        )

    def _modifies_other_keys(self) -> bool:
        """The library has no getter for this state, but its own encoder shows it."""
        key, out, length = self._probe_key, create_string_buffer(32), c_size_t()
        lib.ghostty_key_event_set_key(key, abi.KEY_A)
        lib.ghostty_key_event_set_mods(key, _ALT_MODIFIER | 1)
        lib.ghostty_key_event_set_utf8(key, b"A", c_size_t(1))
        lib.ghostty_key_encoder_setopt_from_terminal(self._key_encoder, self._handle)
        lib.ghostty_key_encoder_encode(self._key_encoder, key, out, c_size_t(32), byref(length))
        return out.raw.startswith(b"\x1b[27;")

    def _capture(self) -> None:
        with self._render_lock:
            self._render.capture()
            self._grid = self.cols, self.rows
            self._place = self.top, self.total_rows, self.alternate
            self._images = self._graphics.placements(*self._cell_size, self._is_marked)

    def _is_marked(self, y: int, x: int) -> bool:
        row = self.top + y
        return row < 0 or self.text(Point(row, x), Point(row, x + 1)) == MARKER

    def _decode(self) -> Frame:
        with self._render_lock:
            cells, cursor = self._render.cells(*self._grid), self._render.cursor()
            return Frame(cells, cursor, *self._place, self._render.palette(), self._images)

    def _make_style_room(self) -> None:
        """It resizes, which would end a hold and show half a frame."""
        held = self.mode(2026)
        self._set(abi.TERMINAL_OPT_RENDER_HOLD, None)
        self._style_room.make(self._cell_size)
        self.set_mode(2026, held)
        self._set(abi.TERMINAL_OPT_RENDER_HOLD, self._callbacks[abi.TERMINAL_OPT_RENDER_HOLD])

    def _hold(self, held: bool) -> None:
        if held:
            self._capture()  # the last finished frame
        self.held_until = time.monotonic() + HOLD_SECONDS if held else None

    def _break_hold(self) -> None:
        self.set_mode(2026, False)
        self.held_until = None

    def _report_size(self, out: Any) -> bool:
        out[0] = abi.SizeReportSize(self.rows, self.cols, *self._cell_size)
        return True

    def _report_scheme(self, out: Any) -> bool:
        out[0] = self._palette.is_dark
        return True


def _amended(reply: Callable[[bytes], None], answer: bytes) -> None:
    """Add sixel to the device attributes, where programs look for it."""
    reply(b"\x1b[?62;4;22c" if answer == b"\x1b[?62;22c" else answer)
