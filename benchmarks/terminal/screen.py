"""Presses keys on an X server, and sleeps until its pixels change."""

import ctypes
import select
import time
from collections.abc import Callable, Iterator
from ctypes import c_char_p, c_int, c_ulong, c_void_p

LOOK_GAP_SECONDS = 0.002  # so that watching takes little from the terminal
Area = tuple[int, int, int, int]
_ALL_PLANES, _Z_PIXMAP, _RAW_RECTANGLES, _REVERT_TO_PARENT = c_ulong(0xFFFFFFFF), 2, 0, 2


class _Image(ctypes.Structure):
    _fields_ = (("size_offset_format", c_int * 4), ("data", c_void_p))


class Screen:
    def __init__(self, display: str) -> None:
        self._x = x = ctypes.CDLL("libX11.so.6")
        self._test, damage = ctypes.CDLL("libXtst.so.6"), ctypes.CDLL("libXdamage.so.1")
        x.XOpenDisplay.restype, x.XGetImage.restype = c_void_p, ctypes.POINTER(_Image)
        self._display = c_void_p(x.XOpenDisplay(c_char_p(display.encode())))
        self._root = c_ulong(x.XDefaultRootWindow(self._display))
        damage.XDamageQueryExtension(self._display, ctypes.byref(c_int()), ctypes.byref(c_int()))
        damage.XDamageCreate(self._display, self._root, _RAW_RECTANGLES)

    def pixels(self, area: Area) -> bytes:
        image = self._x.XGetImage(self._display, self._root, *area, _ALL_PLANES, _Z_PIXMAP)
        data = ctypes.string_at(image.contents.data, area[2] * area[3] * 4)
        self._x.XDestroyImage(image)
        return data

    def focus_under_pointer(self) -> None:
        root, window, *rest = (c_ulong() for _ in range(7))
        self._x.XQueryPointer(self._display, self._root, *map(ctypes.byref, (root, window, *rest)))
        self._x.XSetInputFocus(self._display, window, _REVERT_TO_PARENT, c_ulong(0))
        self._x.XFlush(self._display)

    def press(self, char: str) -> None:
        code = self._x.XKeysymToKeycode(self._display, c_ulong(ord(char))) & 0xFF
        for is_down in (1, 0):
            self._test.XTestFakeKeyEvent(self._display, code, is_down, c_ulong(0))
        self._x.XFlush(self._display)

    def wait_for(self, area: Area, color: int, timeout: float = 20) -> None:
        """Until some pixel of the area has that colour, 0xRRGGBB."""
        deadline = time.monotonic() + timeout
        while color.to_bytes(3, "little") not in self.pixels(area):
            if time.monotonic() > deadline:
                raise TimeoutError(f"No pixel became #{color:06x}.")
            self._wait_for_damage(1)

    def changes(self, area: Area, goes_on: Callable[[], bool]) -> Iterator[tuple[float, bytes]]:
        """The time and the pixels, whenever those of the area have changed."""
        last = b""
        while goes_on():
            if (pixels := self.pixels(area)) != last:
                yield time.monotonic(), (last := pixels)
            time.sleep(LOOK_GAP_SECONDS)
            self._wait_for_damage(0.1)

    def _wait_for_damage(self, timeout: float) -> None:
        event = ctypes.create_string_buffer(192)
        if not self._x.XPending(self._display):
            select.select([self._x.XConnectionNumber(self._display)], [], [], timeout)
        while self._x.XPending(self._display):
            self._x.XNextEvent(self._display, event)
