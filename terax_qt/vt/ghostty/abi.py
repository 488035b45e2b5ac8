"""The part of libghostty-vt's C interface that the engine uses.

Names are the C names without their `ghostty` prefix. A test checks every constant and structure
against the declarations in pyghostty, whose version is pinned.
"""

import ctypes
import weakref
from collections.abc import Callable
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    byref,
    c_bool,
    c_int,
    c_int32,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    sizeof,
)
from typing import Any

from terax_qt.vt.ghostty.library import library_path
from terax_qt.vt.kernel import fields

# A frame makes thousands of tiny calls. PyDLL keeps the GIL through them, where giving it up
# each time would cost more than the call. Only parsing and long reads let it go.
lib = ctypes.PyDLL(library_path() or "")
lib_without_gil = ctypes.CDLL(library_path())
vt_write = lib_without_gil.ghostty_terminal_vt_write
vt_write.argtypes = (c_void_p, ctypes.c_char_p, c_size_t)
lib.ghostty_alloc.restype = lib.ghostty_kitty_graphics_image.restype = c_void_p
lib.ghostty_kitty_graphics_placement_next.restype = c_bool

TERMINAL_OPT_WRITE_PTY = 1
TERMINAL_OPT_BELL = 2
TERMINAL_OPT_SIZE = 6
TERMINAL_OPT_COLOR_SCHEME = 7
TERMINAL_OPT_COLOR_FOREGROUND = 11
TERMINAL_OPT_COLOR_BACKGROUND = 12
TERMINAL_OPT_COLOR_CURSOR = 13
TERMINAL_OPT_COLOR_PALETTE = 14
TERMINAL_OPT_KITTY_IMAGE_STORAGE_LIMIT = 15
TERMINAL_OPT_DEFAULT_CURSOR_STYLE = 22
TERMINAL_OPT_DEFAULT_CURSOR_BLINK = 23
TERMINAL_OPT_GLYPH_PROTOCOL = 24
TERMINAL_OPT_SCROLLBACK_MAX_BYTES = 27
TERMINAL_OPT_SCROLLBACK_MAX_LINES = 28
TERMINAL_OPT_CONTINUATION_MAX_BYTES = 31
TERMINAL_OPT_MODE = 34
TERMINAL_OPT_RENDER_HOLD = 41
TERMINAL_DATA_CURSOR_X = 3
TERMINAL_DATA_CURSOR_Y = 4
TERMINAL_DATA_ACTIVE_SCREEN = 6
TERMINAL_DATA_KITTY_KEYBOARD_FLAGS = 8
TERMINAL_DATA_SCROLLBAR = 9
TERMINAL_DATA_CURSOR_STYLE = 10
TERMINAL_DATA_TOTAL_ROWS = 14
TERMINAL_DATA_KITTY_GRAPHICS = 30
TERMINAL_DATA_MODE = 37
RENDER_STATE_DATA_ROW_ITERATOR = 4
RENDER_STATE_DATA_CURSOR = 18
RENDER_STATE_DATA_COLORS = 19
ROW_DATA_WRAP = 1
POINT_TAG_SCREEN = 2
SCROLL_VIEWPORT_BOTTOM = 1
SCROLL_VIEWPORT_ROW = 3
FORMATTER_FORMAT_PLAIN = 0
FORMATTER_FORMAT_VT = 1
KEY_A = 20
KITTY_GRAPHICS_DATA_PLACEMENT_ITERATOR = 1
KITTY_GRAPHICS_PLACEMENT_DATA_IMAGE_ID = 1
KITTY_GRAPHICS_PLACEMENT_DATA_X_OFFSET = 4
KITTY_GRAPHICS_PLACEMENT_DATA_Y_OFFSET = 5
KITTY_GRAPHICS_PLACEMENT_DATA_Z = 12
KITTY_IMAGE_DATA_WIDTH = 3
KITTY_IMAGE_DATA_HEIGHT = 4
KITTY_IMAGE_DATA_DATA_PTR = 7
KITTY_IMAGE_DATA_DATA_LEN = 8
KITTY_IMAGE_DATA_GENERATION = 9
SYS_OPT_DECODE_PNG = 1


class _Sized(Structure):
    """A structure whose first field is its size, from which the library reads its version."""

    def __init__(self, *values: Any) -> None:
        super().__init__(sizeof(self), *values)


class Point(Structure):
    """`GhosttyPoint`."""

    # ctypes cannot pass a union by value; this has the same layout and is passed the same way.
    _fields_ = fields(("tag _gap", c_int), ("x", c_uint16), ("y", c_uint32), ("_rest", c_uint64))


class PointCoordinate(Structure):
    """`GhosttyPointCoordinate`."""

    _fields_ = fields(("x", c_uint16), ("y", c_uint32))


class TerminalScrollViewport(Structure):
    """`GhosttyTerminalScrollViewport`."""

    _fields_ = fields(("tag", c_int), ("value _rest", c_uint64))


class TerminalScrollbar(Structure):
    """`GhosttyTerminalScrollbar`."""

    _fields_ = fields(("total offset len", c_uint64))


class TerminalModeConfig(Structure):
    """`GhosttyTerminalModeConfig`."""

    _fields_ = fields(("mode", c_uint16), ("value", c_bool))


class SizeReportSize(Structure):
    """`GhosttySizeReportSize`."""

    _fields_ = fields(("rows columns", c_uint16), ("cell_width cell_height", c_uint32))


class SysImage(Structure):
    """`GhosttySysImage`."""

    _fields_ = fields(("width height", c_uint32), ("data", c_void_p), ("data_len", c_size_t))


class GridRef(_Sized):
    """`GhosttyGridRef`."""

    _fields_ = fields(("size", c_size_t), ("node", c_void_p), ("x y", c_uint16))


class Selection(_Sized):
    """`GhosttySelection`."""

    _fields_ = fields(("size", c_size_t), ("start end", GridRef), ("rectangle", c_bool))


class TerminalSelectionFormatOptions(_Sized):
    """`GhosttyTerminalSelectionFormatOptions`."""

    _fields_ = fields(
        ("size", c_size_t),
        ("emit", c_int),
        ("unwrap trim", c_bool),
        ("selection", POINTER(Selection)),
    )


class Style(_Sized):
    """`GhosttyStyle`."""

    _fields_ = fields(
        ("size", c_size_t),
        ("fg_color bg_color underline_color", c_uint64 * 2),
        ("bold italic faint blink inverse invisible strikethrough overline", c_bool),
        ("underline", c_int),
    )


class RenderStateCursor(_Sized):
    """`GhosttyRenderStateCursor`."""

    _fields_ = fields(
        ("size", c_size_t),
        ("viewport_has_value", c_bool),
        ("viewport_x viewport_y", c_uint16),
        ("wide_tail visible blinking password_input", c_bool),
        ("visual_style", c_int),
    )


class RenderStateColors(_Sized):
    """`GhosttyRenderStateColors`."""

    _fields_ = fields(
        ("size", c_size_t),
        ("background foreground cursor", c_uint8 * 3),
        ("cursor_has_value", c_bool),
        ("palette", c_uint8 * 768),
    )


class KittyGraphicsPlacementRenderInfo(_Sized):
    """`GhosttyKittyGraphicsPlacementRenderInfo`."""

    _fields_ = fields(
        ("size", c_size_t),
        ("pixel_width pixel_height grid_cols grid_rows", c_uint32),
        ("viewport_col viewport_row", c_int32),
        ("viewport_visible", c_bool),
        ("source_x source_y source_width source_height", c_uint32),
    )


WritePtyFn = CFUNCTYPE(None, c_void_p, c_void_p, c_void_p, c_size_t)
BellFn = CFUNCTYPE(None, c_void_p, c_void_p)
SizeFn = CFUNCTYPE(c_bool, c_void_p, c_void_p, POINTER(SizeReportSize))
ColorSchemeFn = CFUNCTYPE(c_bool, c_void_p, c_void_p, POINTER(c_int))
RenderHoldFn = CFUNCTYPE(None, c_void_p, c_void_p, c_bool)
DecodePngFn = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p, c_size_t, POINTER(SysImage))


def check(result: int) -> None:
    if result:
        raise RuntimeError(f"libghostty returned error {result}")


def new_handle(owner: object, kind: str, *arguments: int) -> c_void_p:
    """A new native object, freed when `owner` is."""
    handle = c_void_p()
    check(getattr(lib, f"ghostty_{kind}_new")(None, byref(handle), *arguments))
    # At exit a reader thread may still be parsing.
    weakref.finalize(owner, getattr(lib, f"ghostty_{kind}_free"), handle).atexit = False
    return handle


def get(function: Callable[..., int], handle: c_void_p, key: int, ctype: Any) -> int:
    """One number from a `*_get` function; 0 where it has none."""
    value = ctype()
    function(handle, key, byref(value))
    return value.value or 0


def allocated(call: Callable[[Any, Any], int]) -> bytes:
    """The result of a `*_alloc` function, given its last two arguments."""
    start, length = c_void_p(), c_size_t()
    check(call(byref(start), byref(length)))
    data = ctypes.string_at(start, length.value) if length.value else b""
    lib.ghostty_free(None, start, length)
    return data
