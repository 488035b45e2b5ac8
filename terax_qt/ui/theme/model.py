"""A theme as widgets use it, with every colour worked out."""

from typing import Any, Literal, NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.ui.theme.colours import is_dark, mix, readable

Stated = dict[str, Any]  # a valid `file_format.Variant`, as plain data
Mode = Literal["dark", "light"]
Tone = Literal["foreground", "muted", "accent", "success", "warning", "error"]
Token = Literal[
    "comment",
    "keyword",
    "string",
    "number",
    "constant",
    "function",
    "type",
    "operator",
    "property",
    "tag",
    "attribute",
    "heading",
    "link",
]
_RED, _GREEN, _YELLOW, _BLUE, _MAGENTA, _CYAN = range(1, 7)
_TOKEN_ANSI: dict[Token, int] = {
    "keyword": _MAGENTA,
    "string": _GREEN,
    "number": _YELLOW,
    "constant": _YELLOW,
    "function": _BLUE,
    "type": _CYAN,
    "operator": _CYAN,
    "property": _BLUE,
    "tag": _RED,
    "attribute": _YELLOW,
    "heading": _BLUE,
    "link": _CYAN,
}


class TerminalColours(NamedTuple):
    """The terminal's default, cursor, selection and ANSI colours."""

    background: str
    foreground: str
    cursor: str
    selection: str
    ansi: tuple[str, ...]


class Theme(NamedTuple):
    """The colours that widgets use.

    All are `#rrggbb`. Each text colour is readable on each of the surfaces.
    """

    dark: bool
    background: str  # content
    surface: str  # header, side panels, status bar
    raised: str  # popups, cards, inputs
    hover: str
    border: str
    selection: str
    foreground: str
    muted: str
    accent: str
    on_accent: str
    success: str
    warning: str
    error: str
    terminal: TerminalColours
    syntax: dict[str, str]  # by `Token`

    def tone(self, tone: Tone) -> str:
        colour: str = getattr(self, tone)
        return colour


def resolve(variant: Stated) -> Theme:
    ui, terminal = variant["ui"], variant["terminal"]
    background, ansi = ui["background"], terminal["ansi"]
    surface = ui.get("surface") or mix(background, ui["foreground"], 0.03)
    raised = ui.get("raised") or mix(background, ui["foreground"], 0.06)
    hover = mix(surface, ui["foreground"], 0.08)
    selection = ui.get("selection") or mix(background, ui["accent"], 0.28)

    def text(colour: str) -> str:
        return readable(colour, background, surface, raised, hover)

    muted = text(ui.get("muted") or mix(background, ui["foreground"], 0.6))
    accent = text(ui["accent"])
    syntax = {token: ansi[index] for token, index in _TOKEN_ANSI.items()}
    syntax["comment"] = muted
    syntax |= variant.get("syntax", {})
    return Theme(
        dark=is_dark(background),
        background=background,
        surface=surface,
        raised=raised,
        hover=hover,
        border=ui.get("border") or mix(background, ui["foreground"], 0.12),
        selection=selection,
        foreground=readable(text(ui["foreground"]), background, selection),
        muted=muted,
        accent=accent,
        on_accent=readable(background, accent),
        success=text(ui.get("success") or ansi[_GREEN]),
        warning=text(ui.get("warning") or ansi[_YELLOW]),
        error=text(ui.get("error") or ansi[_RED]),
        terminal=TerminalColours(
            terminal.get("background") or background,
            terminal.get("foreground") or ui["foreground"],
            terminal.get("cursor") or ui["foreground"],
            terminal.get("selection") or selection,
            tuple(ansi),
        ),
        syntax={token: readable(colour, background) for token, colour in syntax.items()},
    )


class ThemeError(TeraxError):
    """A theme file is invalid."""
