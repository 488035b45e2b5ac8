"""Loads the C kernel of the cell pipeline, and declares its structures. `native/` explains them."""

import ctypes
import os
import sys
from ctypes import POINTER, Structure, c_int, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

from terax_qt.core import paths
from terax_qt.core.errors import TeraxError

QUAD_BYTES, CACHE_BYTES = 16, 16 << 15
LEFT, RIGHT, COLORED = 1 << 24, 1 << 25, 1 << 26
BACKGROUNDS, TEXT = 1, 2

MakeTile = ctypes.CFUNCTYPE(c_uint32, POINTER(c_uint32), c_int, c_int, c_int)


def fields(*groups: tuple[str, Any]) -> list[tuple[str, Any]]:
    """Expand pairs of names and their type into a structure's fields."""
    return [(name, ctype) for names, ctype in groups for name in names.split()]


class Ghostty(Structure):
    """The functions and handles through which `pack` reads a render state."""

    _fields_ = fields(("next_row row_get select_cell cell_get rows cells", c_void_p))


class Scene(Structure):
    """The input of `compose`."""

    _fields_ = fields(
        ("cells pool palette", ctypes.c_char_p),
        ("cache", c_void_p),
        ("make_tile", MakeTile),
        ("seed", c_uint64),
        ("pool_length", c_uint32),
        ("cols rows ligatures", c_int32),
        ("foreground background cursor_color selection_color", c_uint32),
        ("cursor_row cursor_col first_row first_col last_row stop_col rectangle", c_int32),
    )


class Canvas(Structure):
    """The pixels that `paint` draws into, and the atlas that it draws from."""

    _fields_ = fields(
        ("pixels atlas scratch", c_void_p),
        ("slots", c_uint32),
        ("width height left top cell_width cell_height cols rows", c_int32),
    )


class Area(Structure):
    """A rectangle of quads."""

    _fields_ = fields(("first_col first_row stop_col stop_row", c_int32))


def file_name() -> str:
    if sys.platform == "win32":
        machine = sys.winver  # the interpreter's processor, even under emulation
    else:
        machine = os.uname().machine
    processor = "arm64" if machine.endswith(("arm64", "aarch64")) else "x86_64"
    suffix = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
    return f"{sys.platform}-{processor}.{suffix}"


def address(memory: bytearray | memoryview) -> int:
    """Where writable memory starts. That holds until it is resized or freed."""
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


_path = str(paths.bundled("resources", "kernel", file_name()))
try:
    # Painting takes long enough to let other threads run. The rest keeps the GIL.
    _brief, _long = ctypes.PyDLL(_path), ctypes.CDLL(_path)
except OSError as error:
    raise TeraxError(f"The terminal's drawing code did not load: {error}") from None
pack, compose, find_scroll, paint = _brief.pack, _brief.compose, _brief.find_scroll, _long.paint
pack.argtypes, pack.restype = (c_void_p, c_int, c_int, c_void_p, c_void_p, c_size_t), c_size_t
compose.argtypes, compose.restype = (c_void_p, c_void_p), None
find_scroll.argtypes = c_void_p, c_void_p, c_int, c_int, c_void_p
paint.argtypes = c_void_p, c_void_p, c_void_p, c_int, c_int, c_int, c_void_p
