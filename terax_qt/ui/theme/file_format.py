"""A theme as its file states it."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from terax_qt.ui.theme.model import Mode, ThemeError, Token

FORMAT_VERSION = 1
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}\\Z")]


class UiColours(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The colours of the window's controls."""

    background: Colour
    foreground: Colour
    accent: Colour
    surface: Colour | None = None
    raised: Colour | None = None
    border: Colour | None = None
    muted: Colour | None = None
    selection: Colour | None = None
    success: Colour | None = None
    warning: Colour | None = None
    error: Colour | None = None


class StatedTerminal(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The terminal's colours, some of which may be left out."""

    ansi: Annotated[list[Colour], Meta(min_length=16, max_length=16)]
    background: Colour | None = None
    foreground: Colour | None = None
    cursor: Colour | None = None
    selection: Colour | None = None


class Variant(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A theme's colours for dark or for light mode."""

    ui: UiColours
    terminal: StatedTerminal
    syntax: dict[Token, Colour] = {}


class Variants(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A theme's dark and light variants."""

    dark: Variant | None = None
    light: Variant | None = None

    def __post_init__(self) -> None:
        if not (self.dark or self.light):
            raise ValueError("Expected a `dark` or a `light` variant")

    def nearest(self, mode: Mode) -> Variant:
        variant = (self.dark or self.light) if mode == "dark" else (self.light or self.dark)
        assert variant
        return variant


class ThemeFile(Struct, forbid_unknown_fields=True):
    """The content of a theme file."""

    version: Literal[1]
    id: Annotated[str, Meta(pattern="^[a-z0-9][a-z0-9-]{0,63}\\Z")]
    name: Annotated[str, Meta(min_length=1, max_length=100)]
    variants: Variants
    credit: str = ""


def validate(document: object, path: Path) -> ThemeFile:
    try:
        return msgspec.convert(document, ThemeFile)
    except msgspec.ValidationError as error:
        raise ThemeError(f"{path}: {error}") from None
