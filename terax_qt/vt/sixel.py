"""Decodes DEC's sixel pictures. Each pass over a band is a few operations on whole rows."""

import colorsys
import re

from terax_qt.vt.images import MAX_IMAGE_BYTES, Pixels

COLORS, MAX_SIDE = 256, 8192
_SIZE = re.compile(rb'\s*"\d*;\d*;(\d{1,9});(\d{1,9})')
_COMMAND = re.compile(rb"#(\d{1,9})((?:;\d{0,9})*)|(\$)|([?-~!][?-~!0-9]*)")
_REPEAT = re.compile(rb"!(\d{0,9})([?-~])")
# For each of a band's six rows: 255 where the character has a dot in that row.
_DOTS = [bytes(255 * (c >= 63 and (c - 63) >> row & 1) for c in range(256)) for row in range(6)]
# A VT340's colours, in percent.
_DEFAULTS = (
    *((0, 0, 0), (20, 20, 80), (80, 13, 13), (20, 80, 20), (80, 20, 80), (20, 80, 80)),
    *((80, 80, 20), (53, 53, 53), (26, 26, 26), (33, 33, 60), (60, 26, 26), (33, 60, 33)),
    *((60, 33, 60), (33, 60, 60), (60, 60, 33), (80, 80, 80)),
)


def decode(data: bytes) -> Pixels | None:
    """Return the picture, in which undrawn pixels are clear. None if it is empty or too large."""
    stated = _SIZE.match(data)
    width, height = map(int, stated.groups()) if stated else (0, 0)
    bands = data.translate(None, b" \t\r\n").split(b"-")
    if max(width, height, 6 * len(bands) - 6) > MAX_SIDE:
        return None
    painter, rows, size = _Painter(), list[bytes](), 0
    for band in bands:
        rows += painter.band(band)
        if (size := size + 6 * len(rows[-1])) > MAX_IMAGE_BYTES:
            return None
    while len(rows) > height and not rows[-1][3::4].strip(b"\0"):
        rows.pop()
    width, height = max([width, *(len(row) // 4 for row in rows)]), max(height, len(rows))
    if not 0 < width * height * 4 <= MAX_IMAGE_BYTES:
        return None
    pixels = b"".join(row.ljust(4 * width, b"\0") for row in rows)
    return width, height, pixels.ljust(4 * width * height, b"\0")


class _Painter:
    def __init__(self) -> None:
        self._channels = [bytearray(COLORS) for _ in range(3)]
        self._color = 0
        for index, percents in enumerate(_DEFAULTS):
            self._define(index, 2, *percents)

    def band(self, data: bytes) -> list[bytes]:
        """Paint six rows of pixels, and return them as RGBA."""
        passes, x = [], 0
        for color, definition, carriage_return, dots in _COMMAND.findall(data):
            if color:
                self._color = int(color) % COLORS
                if definition.count(b";") == 4:
                    self._define(self._color, *(int(it or 0) for it in definition[1:].split(b";")))
            elif carriage_return:
                x = 0
            elif x < MAX_SIDE:
                dots = _expanded(dots, MAX_SIDE - x)
                passes.append((x, dots, self._color))
                x += len(dots)
        width = max((x + len(dots) for x, dots, _ in passes), default=0)
        # A byte for each pixel, the six of a column together.
        indexes, drawn = bytearray(6 * width), bytearray(6 * width)
        for x, dots, index in passes:
            self._paint(indexes, drawn, x, dots, index)
        rows = []
        for row in range(6):
            rgba = bytearray(4 * width)
            for offset, channel in enumerate(self._channels):
                rgba[offset::4] = indexes[row::6].translate(channel)
            rgba[3::4] = drawn[row::6]
            rows.append(bytes(rgba))
        return rows

    def _paint(self, indexes: bytearray, drawn: bytearray, x: int, dots: bytes, index: int) -> None:
        inked = dots.lstrip(b"?")
        x, size = x + len(dots) - len(inked), 6 * len(inked)
        where, spread = slice(6 * x, 6 * x + size), bytearray(size)
        for row, table in enumerate(_DOTS):
            spread[row::6] = inked.translate(table)
        mask, old = int.from_bytes(spread), int.from_bytes(indexes[where])
        new = int.from_bytes(spread.replace(b"\xff", bytes((index,))))
        indexes[where] = (old ^ old & mask | new).to_bytes(size)
        drawn[where] = (int.from_bytes(drawn[where]) | mask).to_bytes(size)

    def _define(self, index: int, system: int, *values: int) -> None:
        shares = [min(value, 100) / 100 for value in values]
        if system == 1:  # hue, lightness and saturation, with blue at 0 degrees
            shares = list(colorsys.hls_to_rgb((values[0] + 240) / 360 % 1, *shares[1:]))
        for channel, share in zip(self._channels, shares, strict=True):
            channel[index] = round(255 * share)


def _expanded(dots: bytes, room: int) -> bytes:
    parts, size = _REPEAT.split(dots), 0
    for at in range(1, len(parts), 3):
        count = min(int(parts[at] or 0) or 1, room - size)
        parts[at], size = parts[at + 1] * (count - 1), size + count
    return b"".join(parts).translate(None, b"!0123456789")[:room]
