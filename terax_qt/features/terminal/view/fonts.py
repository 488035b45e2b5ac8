"""The terminal font, measured in device pixels so that cells are whole pixels at any scale."""

import functools

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QRawFont

from terax_qt.vt.grid import BOLD, ITALIC

PREFERRED = ("JetBrains Mono", "SF Mono", "Menlo", "Cascadia Mono", "DejaVu Sans Mono", "Consolas")
FACE_FLAGS = BOLD | ITALIC  # these bits of a style's flags number its face
MAX_CACHED_GLYPHS = 20_000


def best_family(wanted: str) -> str:
    for family in filter(None, (wanted, *PREFERRED)):
        if QFontDatabase.hasFamily(family):
            return family
    return QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()


class Face(dict[str, int]):
    """One font's glyphs.

    Maps a tile key to its glyph in the font itself, or to 0 where it needs a tile.
    """

    def __init__(self, font: QFont) -> None:
        self.font = font
        self.raw = QRawFont.fromFont(font)
        self.blank = self[""] = self[" "]

    def __missing__(self, key: str) -> int:
        if len(self) > MAX_CACHED_GLYPHS:
            self.clear()
        key = key or " "
        # Above this range are symbols, which may be drawn by hand or have to be fitted.
        is_text = len(key) == 1 and key < "\u2100"
        self[key] = glyph = self.raw.glyphIndexesForString(key)[0] if is_text else 0
        return glyph


class CellFont:
    """A font with its cell size and the places of its lines."""

    def __init__(self, family: str, pixels: int, line_height: float, ligatures: bool) -> None:
        self.ligatures = ligatures
        self.font = font = QFont(best_family(family))
        font.setPixelSize(pixels)
        font.setStyleHint(QFont.StyleHint.Monospace, QFont.StyleStrategy.NoSubpixelAntialias)
        font.setKerning(False)
        metrics = QFontMetricsF(font)
        self.width = max(round(metrics.horizontalAdvance("0")), 1)
        self.height = max(round(metrics.height() * line_height), 2)
        self.baseline = round((self.height - metrics.height()) / 2 + metrics.ascent())
        self.stroke = max(round(pixels / 14), 1)
        self.underline = min(self.baseline + self.stroke, self.height - self.stroke)
        self.strike = self.baseline - round(metrics.xHeight() / 2) - self.stroke // 2
        self._faces: dict[int, Face] = {}

    def face(self, number: int) -> Face:
        if number not in self._faces:
            font = QFont(self.font)
            font.setBold(bool(number & BOLD))
            font.setItalic(bool(number & ITALIC))
            self._faces[number] = Face(font)
        return self._faces[number]


cell_font = functools.lru_cache(maxsize=4)(CellFont)
