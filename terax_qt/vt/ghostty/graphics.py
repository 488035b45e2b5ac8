"""Reads the images that programs placed with the kitty graphics protocol."""

from collections.abc import Callable
from ctypes import byref, c_int32, c_size_t, c_uint32, c_uint64, c_void_p, memmove, string_at
from typing import Any

from terax_qt.vt.ghostty import abi
from terax_qt.vt.ghostty.abi import lib
from terax_qt.vt.grid import Bitmap, Placement
from terax_qt.vt.images import ERASABLE_Z, MAX_PLACEMENTS_SHOWN, decode


class Graphics:
    """Lists the images on a terminal's screen."""

    def __init__(self, terminal: c_void_p) -> None:
        self._terminal = terminal
        self._iterator = abi.new_handle(self, "kitty_graphics_placement_iterator")
        self._bitmaps: dict[tuple[int, int], Bitmap] = {}

    def placements(
        self, cell_width: int, cell_height: int, is_marked: Callable[[int, int], bool]
    ) -> tuple[Placement, ...]:
        """List those in the viewport, lowest first. `is_marked` takes a row and column of it."""
        store, iterator = c_void_p(), self._iterator
        if lib.ghostty_terminal_get(self._terminal, abi.TERMINAL_DATA_KITTY_GRAPHICS, byref(store)):
            return ()
        lib.ghostty_kitty_graphics_get(
            store, abi.KITTY_GRAPHICS_DATA_PLACEMENT_ITERATOR, byref(iterator)
        )
        found: list[Placement] = []
        info = abi.KittyGraphicsPlacementRenderInfo()
        while len(found) < MAX_PLACEMENTS_SHOWN and lib.ghostty_kitty_graphics_placement_next(
            iterator
        ):
            image_id = self._get(abi.KITTY_GRAPHICS_PLACEMENT_DATA_IMAGE_ID)
            image = c_void_p(lib.ghostty_kitty_graphics_image(store, c_uint32(image_id)))
            failed = lib.ghostty_kitty_graphics_placement_render_info(
                iterator, image, self._terminal, byref(info)
            )
            if failed or not info.viewport_visible or not (bitmap := self._bitmap(image_id, image)):
                continue
            x = info.viewport_col * cell_width + self._get(
                abi.KITTY_GRAPHICS_PLACEMENT_DATA_X_OFFSET
            )
            y = info.viewport_row * cell_height + self._get(
                abi.KITTY_GRAPHICS_PLACEMENT_DATA_Y_OFFSET
            )
            source = info.source_x, info.source_y, info.source_width, info.source_height
            z = self._get(abi.KITTY_GRAPHICS_PLACEMENT_DATA_Z, c_int32)
            if z != ERASABLE_Z or is_marked(info.viewport_row, info.viewport_col):
                target = x, y, info.pixel_width, info.pixel_height
                found.append(Placement(z, bitmap, source, target))
        self._bitmaps = {placement.bitmap.key: placement.bitmap for placement in found}
        return tuple(sorted(found, key=lambda placement: (placement.z, placement.bitmap.key)))

    def _get(self, key: int, ctype: Any = c_uint32) -> int:
        return abi.get(lib.ghostty_kitty_graphics_placement_get, self._iterator, key, ctype)

    def _bitmap(self, image_id: int, image: c_void_p) -> Bitmap | None:
        def get(key: int, ctype: Any) -> int:
            return abi.get(lib.ghostty_kitty_graphics_image_get, image, key, ctype)

        key = image_id, get(abi.KITTY_IMAGE_DATA_GENERATION, c_uint64)
        if key not in self._bitmaps:
            width = get(abi.KITTY_IMAGE_DATA_WIDTH, c_uint32)
            height = get(abi.KITTY_IMAGE_DATA_HEIGHT, c_uint32)
            start = get(abi.KITTY_IMAGE_DATA_DATA_PTR, c_void_p)
            length = get(abi.KITTY_IMAGE_DATA_DATA_LEN, c_size_t)
            if not (start and length and length in (width * height * 3, width * height * 4)):
                return None
            channels = length // (width * height)
            self._bitmaps[key] = Bitmap(key, width, height, channels, string_at(start, length))
        return self._bitmaps[key]


def _decode_png(_userdata: int, allocator: int, start: int, length: int, out: Any) -> bool:
    decoded = decode(string_at(start, length))
    if not decoded:
        return False
    width, height, pixels = decoded
    memory = lib.ghostty_alloc(c_void_p(allocator), c_size_t(len(pixels)))
    if not memory:
        return False
    memmove(memory, pixels, len(pixels))
    out[0] = abi.SysImage(width, height, memory, len(pixels))
    return True


_DECODE_PNG = abi.DecodePngFn(_decode_png)
lib.ghostty_sys_set(abi.SYS_OPT_DECODE_PNG, _DECODE_PNG)
