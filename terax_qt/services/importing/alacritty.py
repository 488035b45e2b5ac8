"""Alacritty's `alacritty.toml`, and the `alacritty.yml` of its older releases."""

import tomllib
from pathlib import Path
from typing import Any

import yaml

from terax_qt.core.schema import terminal
from terax_qt.services.importing.files import Includes, app_data, config_home, table_of
from terax_qt.services.importing.setup import (
    ANSI_NAMES,
    Colours,
    Setup,
    Table,
    flag,
    flattened,
    points,
)

MAX_ALIASES = 24  # nested ones multiply
_COLOURS = {
    "colors.primary.background": "background",
    "colors.primary.foreground": "foreground",
    "colors.cursor.cursor": "cursor",
    "colors.selection.background": "selection",
    **{f"colors.normal.{name}": str(index) for index, name in enumerate(ANSI_NAMES)},
    **{f"colors.bright.{name}": str(index) for index, name in enumerate(ANSI_NAMES, 8)},
}
_SHAPE = [(terminal.CURSOR_SHAPE, lambda it: it.lower().replace("beam", "bar"))]
_OPTIONS: Table = {
    "font.normal.family": [(terminal.FONT_FAMILY, str)],
    "font.size": [(terminal.FONT_SIZE, points)],
    "window.padding.x": [(terminal.PADDING_X, float)],
    "window.padding.y": [(terminal.PADDING_Y, float)],
    "cursor.style": _SHAPE,
    "cursor.style.shape": _SHAPE,
    "cursor.style.blinking": [(terminal.CURSOR_BLINK, lambda it: it.lower() in ("on", "always"))],
    "scrolling.history": [(terminal.SCROLLBACK, int)],
    "selection.save_to_clipboard": [(terminal.COPY_ON_SELECT, flag)],
    "window.option_as_alt": [(terminal.OPTION_AS_ALT, lambda it: it != "None")],
}
_ACTIONS = {
    **{f"selecttab{number}": f"tab.go_{number}" for number in range(1, 9)},
    "copy": "terminal.copy",
    "paste": "terminal.paste",
    "clearhistory": "terminal.clear",
    "searchforward": "terminal.find",
    "searchbackward": "terminal.find",
    "togglevimode": "terminal.copy_mode",
    "increasefontsize": "terminal.zoom_in",
    "decreasefontsize": "terminal.zoom_out",
    "resetfontsize": "terminal.zoom_reset",
    "createnewtab": "tab.new",
    "selectnexttab": "tab.next",
    "selectprevioustab": "tab.previous",
    "selectlasttab": "tab.go_last",
    "createnewwindow": "window.new",
    "spawnnewinstance": "window.new",
    "togglefullscreen": "view.full_screen",
    "togglesimplefullscreen": "view.full_screen",
    "quit": "app.quit",
}


def usual_paths() -> list[Path]:
    stems = [folder / "alacritty/alacritty" for folder in (config_home(), app_data())]
    stems += [config_home() / "alacritty", Path.home() / ".alacritty"]
    return [Path(f"{stem}{suffix}") for suffix in (".toml", ".yml") for stem in stems]


def read(path: Path) -> Setup:
    setup, colours = Setup(), Colours()
    options = _options(path, setup, Includes(setup, path))
    for name, role in _COLOURS.items():
        if name in options:
            setup.colour(colours, role, name, options.pop(name))
    setup.schemes = [colours]
    setup.take_all(options, _OPTIONS)
    return setup


def _options(path: Path, setup: Setup, includes: Includes) -> dict[str, Any]:
    is_yaml = path.suffix.lower() in (".yml", ".yaml")
    own = flattened(table_of(path, _yaml if is_yaml else tomllib.loads))
    options: dict[str, Any] = {}
    for name in (*own.pop("import", ()), *own.pop("general.import", ())):
        if found := includes.find(name, path):
            options |= _options(found, setup, includes)
    for binding in (*own.pop("keyboard.bindings", ()), *(own.pop("key_bindings", None) or ())):
        parts = [*filter(None, binding.get("mods", "").split("|")), str(binding.get("key"))]
        action, mode = str(binding.get("action", "chars or command")), binding.get("mode", "~")
        ours = _ACTIONS.get(action.lower()) if all("~" in it for it in mode.split("|")) else None
        setup.bind(f"binding {'+'.join(parts)} {action}", parts, ours)
    return options | own


def _yaml(text: str) -> Any:
    try:
        if sum(isinstance(it, yaml.AliasToken) for it in yaml.scan(text)) > MAX_ALIASES:
            raise ValueError(f"it has more than {MAX_ALIASES} aliases")
        # Every value as text: YAML would read the colour 0x000010 as a number.
        return yaml.load(text, yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        raise ValueError(error) from None
