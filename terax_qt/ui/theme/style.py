"""Turns a theme into Qt's palette and style sheet."""

import contextlib
import re
from string import Template

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from terax_qt.core import paths
from terax_qt.ui import fonts
from terax_qt.ui.theme.colours import mix
from terax_qt.ui.theme.model import Theme

_Role = QPalette.ColorRole
_STROKES = {
    "tick": "M4 8.5l2.7 2.7L12 5.5",
    "caret_down": "M4.5 6.5L8 10l3.5-3.5",
    "caret_right": "M6.5 4.5L10 8l-3.5 3.5",
    "caret_left": "M9.5 4.5L6 8l3.5 3.5",
}


def apply(application: QApplication, theme: Theme, font: QFont, zoom: float) -> None:
    sheet = _style_sheet(theme, zoom)
    if sheet == application.styleSheet() and font == application.font():
        return
    # Replacing a sheet restyles each widget once for every ancestor; setting a first one, once.
    application.setStyleSheet("")
    application.setFont(font)
    application.setPalette(_palette(theme))
    application.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.raised), QColor(theme.surface))
    colours = {
        _Role.Base: theme.background,
        _Role.AlternateBase: theme.raised,
        _Role.WindowText: theme.foreground,
        _Role.Text: theme.foreground,
        _Role.ButtonText: theme.foreground,
        _Role.PlaceholderText: theme.muted,
        _Role.Highlight: theme.selection,
        _Role.HighlightedText: theme.foreground,
        _Role.Accent: theme.accent,
        _Role.Link: theme.accent,
        _Role.LinkVisited: theme.accent,
        _Role.ToolTipBase: theme.raised,
        _Role.ToolTipText: theme.foreground,
        _Role.Mid: theme.border,
        _Role.Midlight: theme.hover,
    }
    for role, colour in colours.items():
        palette.setColor(role, QColor(colour))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.PlaceholderText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_faint(theme)))
    return palette


def _faint(theme: Theme) -> str:
    return mix(theme.surface, theme.muted, 0.55)


def _style_sheet(theme: Theme, zoom: float) -> str:
    template = paths.bundled("resources", "style.qss").read_text(encoding="utf-8")
    zoomed = re.sub(r"\b(?!1px)(\d+)px", lambda found: f"{round(int(found[1]) * zoom)}px", template)
    return Template(zoomed).substitute(
        theme._asdict(),
        faint=_faint(theme),
        handle=mix(theme.background, theme.foreground, 0.22),
        accent_hover=mix(theme.accent, theme.foreground, 0.2),
        monospace=fonts.monospace(12).family(),
        tick=_stroke_file("tick", theme.on_accent),
        menu_tick=_stroke_file("tick", theme.foreground),
        **{name: _stroke_file(name, theme.muted) for name in _STROKES if name != "tick"},
    )


def _stroke_file(name: str, colour: str) -> str:
    """Write an icon to a file, since a style sheet takes its pictures from files only."""
    path = paths.cache_dir() / "style" / f"{name}-{colour[1:]}.svg"
    if not path.exists():
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(
                '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
                f'<path d="{_STROKES[name]}" fill="none" stroke="{colour}" stroke-width="1.5"'
                ' stroke-linecap="round" stroke-linejoin="round"/></svg>'
            )
    return path.as_posix().replace('"', '\\"')
