"""Icons drawn from the fonts that `qtawesome` ships, without the cost of importing it.

A plain name is from Phosphor, the app's line family. `codicon:NAME` fills its few gaps, and
`mdi:NAME` has the file-type logos.
"""

import importlib.util
import json
from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

_FILE_PREFIXES = {"": "phosphor", "codicon": "codicon", "mdi": "materialdesignicons6-webfont"}


def paint(painter: QPainter, rect: QRect | QRectF, name: str, colour: QColor | str) -> None:
    """Paint an icon at the height of `rect`, centred in it."""
    prefix, _, glyph = name.rpartition(":")
    family, codes = _family(prefix)
    font = QFont(family)
    font.setPixelSize(round(rect.height()))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(colour))
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    painter.drawText(QRectF(rect), flags, chr(int(codes[glyph], 16)))
    painter.restore()


@lru_cache(maxsize=1024)
def icon(name: str, colour: str, size: int = 16) -> QIcon:
    """Make an icon for item views and menus. Ask again when the theme changes."""
    result = QIcon()
    for ratio in (1, 1.5, 2):
        pixmap = QPixmap(round(size * ratio), round(size * ratio))
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint(painter, QRect(0, 0, size, size), name, colour)
        result.addPixmap(pixmap)
        result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result


@cache
def _family(prefix: str) -> tuple[str, dict[str, str]]:
    package = importlib.util.find_spec("qtawesome")
    assert package and package.origin
    folder, stem = Path(package.origin).parent / "fonts", _FILE_PREFIXES[prefix]
    files = {path.suffix: path for path in folder.iterdir() if path.name.startswith(f"{stem}-")}
    font_id = QFontDatabase.addApplicationFont(str(files[".ttf"]))
    codes = json.loads(files[".json"].read_bytes())
    return QFontDatabase.applicationFontFamilies(font_id)[0], codes
