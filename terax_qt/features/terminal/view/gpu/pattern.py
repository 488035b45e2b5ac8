"""A small picture whose pixels are known: backgrounds, and glyphs that fill half of a cell."""

from PySide6.QtGui import QImage

from terax_qt.features.terminal.view.fonts import cell_font
from terax_qt.features.terminal.view.scene import Scene, compose
from terax_qt.vt.session import PtySession

_RED, _GREEN, _BLUE = 0xFF0000, 0x00FF00, 0x0000FF
_OUTPUT = "\x1b[?25l\x1b[48;2;255;0;0m \x1b[48;2;0;0;255;38;2;0;255;0m▀".encode()
_FONT = "", 8, 1.0, False


def scene() -> Scene:
    session = PtySession(scrollback=0, cols=2, rows=1)
    session.feed(_OUTPUT)
    return compose(session.frame(), cell_font(*_FONT), (0, 0), 0, False)


def is_in(image: QImage) -> bool:
    font = cell_font(*_FONT)
    if image.width() < 2 * font.width or image.height() < font.height:
        return True  # there is no room for it, nor for anything else
    right, bottom = font.width + font.width // 2, font.height - 2
    places = (font.width // 2, 1), (right, 1), (right, bottom)
    return [image.pixel(*place) & 0xFFFFFF for place in places] == [_RED, _GREEN, _BLUE]
