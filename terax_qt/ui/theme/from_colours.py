"""Makes a theme of another program's colours. The window's are derived from the terminal's."""

from pathlib import Path
from typing import Any

from terax_qt.services.importing.setup import Colours
from terax_qt.ui.theme import catalogue, library
from terax_qt.ui.theme.colours import contrast, is_dark, mix
from terax_qt.ui.theme.file_format import FORMAT_VERSION, ThemeFile, validate
from terax_qt.ui.theme.model import Mode
from terax_qt.ui.theme.terax_import import slug

_BLUE, _BRIGHT_BLUE = 4, 12


def theme_from(schemes: list[Colours], name: str, path: Path) -> ThemeFile:
    """Its id is one that no theme has yet, so saving it replaces nothing."""
    taken, id, number = catalogue.theme_paths(), slug(name)[:58], 1
    while id in taken:
        id = f"{slug(name)[:58]}-{(number := number + 1)}"
    variants = dict(map(_variant, schemes))
    return validate(
        {"version": FORMAT_VERSION, "id": id, "name": name[:100], "variants": variants}, path
    )


def _variant(colours: Colours) -> tuple[Mode, dict[str, Any]]:
    mode: Mode = "dark" if is_dark(colours.get("background", "#000000")) else "light"
    default = library.default().variants.nearest(mode)
    background = colours.get("background", default.ui.background)
    foreground = colours.get("foreground", default.ui.foreground)
    ansi = [
        colours.get(str(index)) or colours.get(str(index % 8)) or default.terminal.ansi[index]
        for index in range(16)
    ]
    ansi[8] = colours.get("8", default.terminal.ansi[8])  # black would not show
    accent = max(ansi[_BLUE], ansi[_BRIGHT_BLUE], key=lambda it: contrast(it, background))
    terminal: dict[str, Any] = {"ansi": ansi, "cursor": colours.get("cursor")}
    terminal |= _section(colours, "terminal.")
    if selection := colours.get("selection"):
        # Others give selected text a colour of its own. Here it keeps the one that it has.
        is_readable = contrast(selection, foreground) >= 3
        terminal["selection"] = selection if is_readable else mix(background, selection, 0.3)
    ui = {"background": background, "foreground": foreground, "accent": accent}
    ui |= _section(colours, "ui.")
    if is_dark(ui.get("surface", background)) != is_dark(background):
        del ui["surface"]  # one text colour must do for both
    return mode, {"ui": ui, "terminal": terminal, "syntax": _section(colours, "syntax.")}


def _section(colours: Colours, prefix: str) -> dict[str, str]:
    return {role[len(prefix) :]: it for role, it in colours.items() if role.startswith(prefix)}
