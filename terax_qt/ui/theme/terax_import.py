"""Reads the `.terax-theme` files of the original Terax, whose colours are CSS."""

import re
from pathlib import Path

import msgspec
from coloraide import Color
from msgspec import Struct

from terax_qt.ui.theme import file_format, library
from terax_qt.ui.theme.file_format import validate
from terax_qt.ui.theme.model import Mode, ThemeError


class _Terminal(Struct):
    background: str | None = None
    foreground: str | None = None
    cursor: str | None = None
    selection: str | None = None
    ansi: list[str] | None = None


class _Variant(Struct):
    colors: dict[str, str] = {}
    terminal: _Terminal = msgspec.field(default_factory=_Terminal)


class _Variants(Struct):
    dark: _Variant | None = None
    light: _Variant | None = None


class _Theme(Struct):
    id: str
    name: str
    variants: _Variants
    author: str = ""


# Ours: theirs, in order of preference. Their `accent` and `muted` are surfaces.
_UI_SOURCES = {
    "foreground": ("foreground",),
    "accent": ("primary", "ring"),
    "surface": ("sidebar", "card"),
    "raised": ("popover", "card", "muted"),
    "border": ("border",),
    "muted": ("mutedForeground",),
    "selection": ("accent",),
    "error": ("destructive",),
}


def convert(document: object, path: Path) -> file_format.ThemeFile:
    """Convert a Terax theme. What the file leaves out comes from the default theme."""
    try:
        theirs = msgspec.convert(document, _Theme)
        stated: dict[Mode, _Variant | None] = {
            "dark": theirs.variants.dark,
            "light": theirs.variants.light,
        }
        variants = {mode: _variant(each, mode) for mode, each in stated.items() if each}
    except (msgspec.ValidationError, ValueError) as error:
        raise ThemeError(f"{path}: {error}") from None
    ours = {"version": file_format.FORMAT_VERSION, "id": slug(theirs.id), "name": theirs.name}
    return validate(ours | {"credit": theirs.author, "variants": variants}, path)


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:64] or "theme"


def _variant(theirs: _Variant, mode: Mode) -> dict[str, object]:
    default, where = library.default().variants.nearest(mode), f"$.variants.{mode}"
    stated = theirs.colors.get("background", default.ui.background)
    background = _flatten(stated, default.ui.background, f"{where}.colors.background")
    colours = {
        name: _flatten(css, background, f"{where}.colors.{name}")
        for name, css in theirs.colors.items()
        if name != "radius"
    }
    ui = {
        "background": background,
        "foreground": default.ui.foreground,
        "accent": default.ui.accent,
    }
    for ours, sources in _UI_SOURCES.items():
        if found := [colours[source] for source in sources if source in colours]:
            ui[ours] = found[0]
    terminal: dict[str, object] = {}
    for name in ("background", "foreground", "cursor", "selection"):
        if css := getattr(theirs.terminal, name):
            behind = str(terminal.get("background", background))
            terminal[name] = _flatten(css, behind, f"{where}.terminal.{name}")
    terminal["ansi"] = [
        _flatten(css, background, f"{where}.terminal.ansi[{index}]")
        for index, css in enumerate(theirs.terminal.ansi or default.terminal.ansi)
    ]
    return {"ui": ui, "terminal": terminal}


def _flatten(css: str, behind: str, where: str) -> str:
    """Blend a colour over `behind`, since our colours are opaque."""
    try:
        colour = Color(css.strip())
    except ValueError:
        raise ValueError(f"{css!r} is not a CSS colour - at `{where}`") from None
    return Color.layer([colour.convert("srgb").fit(), behind], space="srgb").to_string(hex=True)
