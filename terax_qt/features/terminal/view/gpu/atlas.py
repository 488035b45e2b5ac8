"""Packs tiles into one picture, a shelf for each row's height of them."""

import struct

from PySide6.QtGui import QImage, QPainter

from terax_qt.features.terminal.view.tiles import Tile

SLOT = struct.Struct("<4H")  # x, y, width, and whether it has colours of its own
NO_SLOT = SLOT.pack(0, 0, 0, 0)


class AtlasFull(Exception):
    """The atlas has no room for another tile."""


class Atlas:
    """Holds the glyphs that have been drawn."""

    def __init__(self, side: int, shelf_height: int) -> None:
        self.side = side
        self._image = QImage(side, side, QImage.Format.Format_RGBA8888_Premultiplied)
        self._image.fill(0)
        self._shelf_height = shelf_height
        self._x = self._y = 0
        self._changed_from: int | None = None

    def add(self, tile: Tile) -> bytes:
        width = tile.image.width()
        if self._x + width > self.side:
            self._x, self._y = 0, self._y + self._shelf_height
        if width > self.side or self._y + self._shelf_height > self.side:
            raise AtlasFull
        with QPainter(self._image) as painter:
            painter.drawImage(self._x, self._y, tile.image)
        if self._changed_from is None:
            self._changed_from = self._y
        self._x += width
        return SLOT.pack(self._x - width, self._y, width, tile.has_color)

    def take_changes(self) -> tuple[int, int, bytes] | None:
        """The first line, the count and the pixels of the lines that changed since last time."""
        top, self._changed_from = self._changed_from, None
        if top is None:
            return None
        stop, stride = self._y + self._shelf_height, self._image.bytesPerLine()
        return top, stop - top, bytes(self._image.constBits()[top * stride : stop * stride])
