"""The best installed fonts. Sizes are in pixels, already zoomed."""

import re

from PySide6.QtGui import QFont, QFontDatabase

_MONOSPACE = ("JetBrains Mono", "SF Mono", "Menlo", "Cascadia Mono", "DejaVu Sans Mono")


def interface(size: int, family: str = "") -> QFont:
    return _first_installed((family, "Inter"), QFontDatabase.SystemFont.GeneralFont, size)


def monospace(size: int, family: str = "") -> QFont:
    font = _first_installed((family, *_MONOSPACE), QFontDatabase.SystemFont.FixedFont, size)
    font.setStyleHint(QFont.StyleHint.Monospace)
    return font


def installed(name: str) -> str:
    """The family that `name` means, whatever its blanks and letter case, or nothing."""
    if not name or QFontDatabase.hasFamily(name):
        return name
    wanted = _squashed(name)
    return next((it for it in QFontDatabase.families() if _squashed(it) == wanted), "")


def _squashed(name: str) -> str:
    # A PostScript name abbreviates the Nerd Fonts' endings.
    plain = "".join(filter(str.isalnum, name.casefold()))
    return re.sub("nerdfont(?:(m)ono|(p)ropo)?$", r"nf\1\2", plain)


def _first_installed(
    families: tuple[str, ...], otherwise: QFontDatabase.SystemFont, size: int
) -> QFont:
    usual = (name for name in families[1:] if QFontDatabase.hasFamily(name))
    family = installed(families[0]) or next(usual, None)
    font = QFont(family) if family else QFontDatabase.systemFont(otherwise)
    font.setPixelSize(size)
    return font
