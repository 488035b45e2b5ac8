"""Shows sixel and iTerm2 pictures, by handing their pixels to the engine as kitty graphics."""

import binascii
import re
from collections.abc import Callable
from contextlib import AbstractContextManager

from terax_qt.vt import images
from terax_qt.vt.emulator import MAX_ROWS, Emulator
from terax_qt.vt.images import ERASABLE_Z, MARKER, Pixels
from terax_qt.vt.router import Router

MAX_ENCODED_BYTES = 32 << 20
_CHUNK_BYTES = 3 << 18
_LENGTH = re.compile(rb"(\d{1,6})(px|%|)")


class InlineImages:
    """Decodes each picture within `unlocked`, so that frames are drawn meanwhile."""

    def __init__(
        self,
        router: Router,
        emulator: Emulator,
        reply: Callable[[bytes], None],
        unlocked: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.cell_size = 8, 16
        self._emulator, self._reply, self._unlocked = emulator, reply, unlocked
        self._header, self._parts = b"", bytearray()
        router.hook(1337, self._on_iterm, MAX_ENCODED_BYTES)
        router.hook_pattern(rb"P[0-9;]{0,20}q", self._on_sixel, MAX_ENCODED_BYTES)
        router.hook_pattern(rb"\[\?[12];[14][0-9;]{0,12}S", self._on_query)

    def _on_query(self, sequence: bytes) -> None:
        """Answer XTSMGRAPHICS with the number of colours, or the largest picture that fits."""
        (width, height), emulator = self.cell_size, self._emulator
        size = b"2;0;%d;%d" % (emulator.cols * width, emulator.rows * height)
        self._reply(b"\x1b[?%bS" % (b"1;0;256" if sequence.startswith(b"[?1") else size))

    def _on_sixel(self, payload: bytes) -> None:
        from terax_qt.vt import sixel

        with self._unlocked():
            picture = sixel.decode(payload)
        if picture:
            self._place(picture, b"", -(-picture[1] // self.cell_size[1]))

    def _on_iterm(self, payload: bytes) -> None:
        verb, _, rest = payload.partition(b"=")
        if verb == b"File":
            self._show_file(*rest.partition(b":")[::2])
        elif verb == b"MultipartFile":
            self._header, self._parts = rest, bytearray()
        elif verb == b"FilePart" and len(self._parts) <= MAX_ENCODED_BYTES:
            self._parts += rest
        elif verb == b"FileEnd":
            encoded, self._parts = bytes(self._parts), bytearray()
            self._show_file(self._header, encoded)

    def _show_file(self, header: bytes, encoded: bytes) -> None:
        options = dict(pair.partition(b"=")[::2] for pair in header.split(b";"))
        if options.get(b"inline") != b"1":  # else it asks for a download
            return
        with self._unlocked():
            try:
                picture = images.decode(binascii.a2b_base64(encoded + b"=="))
            except binascii.Error:
                return
        if not picture:
            return
        (cell_width, cell_height), emulator = self.cell_size, self._emulator
        width = _length(options.get(b"width", b""), cell_width, emulator.cols)
        height = _length(options.get(b"height", b""), cell_height, emulator.rows)
        room = (emulator.cols - emulator.cursor().col) * cell_width
        scales = [
            asked / own for asked, own in ((width, picture[0]), (height, picture[1])) if asked
        ]
        scale = min(*scales or [1], room / picture[0])
        cols, rows = (round(picture[0] * scale / cell_width) or 1), 0
        size = b",c=%d" % cols if scale != 1 else b""
        if width and height and options.get(b"preserveAspectRatio") == b"0":
            rows = -(-height // cell_height)
            size = b",c=%d,r=%d" % (-(-min(width, room) // cell_width), rows)
        drawn = picture[1] * cols * cell_width // picture[0] if size else picture[1]
        # Programs end the picture with a line break, as they would a line of text.
        self._place(picture, size, (rows or -(-drawn // cell_height)) - 1)

    def _place(self, picture: Pixels, size: bytes, rows_down: int) -> None:
        emulator, (width, height, rgba) = self._emulator, picture
        column = b"\x1b[%dG" % (emulator.cursor().col + 1)
        keys = b"a=T,f=32,s=%d,v=%d,z=%d,C=1%b," % (width, height, ERASABLE_Z, size)
        # In place of the picture that was there, as in a video.
        emulator.feed(b"\x1b_Ga=d,d=C,q=2\x1b\\" + MARKER.encode() + column)
        for start in range(0, len(rgba), _CHUNK_BYTES):
            part = binascii.b2a_base64(rgba[start : start + _CHUNK_BYTES], newline=False)
            more = start + _CHUNK_BYTES < len(rgba)
            emulator.feed(b"\x1b_G%bq=2,m=%d;%b\x1b\\" % (b"" if start else keys, more, part))
        emulator.feed(b"\x1bD" * min(rows_down, MAX_ROWS))


def _length(text: bytes, cell: int, cells: int) -> int:
    """Convert cells, pixels or a percentage to pixels. 0 stands for `auto`."""
    if not (found := _LENGTH.fullmatch(text)):
        return 0
    return int(int(found[1]) * {b"px": 1, b"%": cell * cells / 100, b"": cell}[found[2]])
