"""The terminal font, measured in device pixels so that cells are whole pixels at any scale."""

import functools

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QRawFont

from terax_qt.ui.fonts import installed
from terax_qt.vt.grid import BOLD, ITALIC

PREFERRED = ("JetBrains Mono", "SF Mono", "Menlo", "Cascadia Mono", "DejaVu Sans Mono", "Consolas")


def best_family(wanted: str) -> str:
    for family in filter(None, (installed(wanted), *PREFERRED)):
        if QFontDatabase.hasFamily(family):
            return family
    return QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()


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
        self._faces: dict[int, tuple[QFont, QRawFont]] = {}

    def face(self, number: int) -> tuple[QFont, QRawFont]:
        """The font for a style's bold and italic flags."""
        if number not in self._faces:
            font = QFont(self.font)
            font.setBold(bool(number & BOLD))
            font.setItalic(bool(number & ITALIC))
            self._faces[number] = font, QRawFont.fromFont(font)
        return self._faces[number]


cell_font = functools.lru_cache(maxsize=4)(CellFont)
