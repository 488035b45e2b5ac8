"""Ghostty's `config`, and its themes, which have the same syntax."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from terax_qt.core.schema import terminal
from terax_qt.services.importing import keys
from terax_qt.services.importing.files import Includes, app_data, config_home, text_of
from terax_qt.services.importing.setup import Colours, Setup, Table, flag, points

_COLOURS = {
    "background": "background",
    "foreground": "foreground",
    "cursor-color": "cursor",
    "selection-background": "selection",
}
_OPTIONS: Table = {
    "font-family": [(terminal.FONT_FAMILY, str)],
    "font-size": [(terminal.FONT_SIZE, points)],
    "adjust-cell-height": [(terminal.LINE_HEIGHT, lambda it: 1 + float(it[: it.index("%")]) / 100)],
    "window-padding-x": [(terminal.PADDING_X, lambda it: points(it.split(",")[0]))],
    "window-padding-y": [(terminal.PADDING_Y, lambda it: points(it.split(",")[0]))],
    "cursor-style": [(terminal.CURSOR_SHAPE, lambda it: it.removesuffix("_hollow"))],
    "cursor-style-blink": [(terminal.CURSOR_BLINK, flag)],
    "copy-on-select": [(terminal.COPY_ON_SELECT, lambda it: it == "clipboard")],
    "macos-option-as-alt": [(terminal.OPTION_AS_ALT, lambda it: it != "false")],
}
_SIDES = {
    "left": "left",
    "right": "right",
    "up": "up",
    "down": "down",
    "top": "up",
    "bottom": "down",
}
_ACTIONS = {
    **{f"goto_split:{theirs}": f"pane.focus_{ours}" for theirs, ours in _SIDES.items()},
    **{f"resize_split:{theirs}": f"pane.resize_{ours}" for theirs, ours in _SIDES.items()},
    **{f"goto_tab:{number}": f"tab.go_{number}" for number in range(1, 9)},
    "copy_to_clipboard": "terminal.copy",
    "paste_from_clipboard": "terminal.paste",
    "select_all": "terminal.select_all",
    "clear_screen": "terminal.clear",
    "reset": "terminal.reset",
    "start_search": "terminal.find",
    "increase_font_size": "terminal.zoom_in",
    "decrease_font_size": "terminal.zoom_out",
    "reset_font_size": "terminal.zoom_reset",
    "jump_to_prompt:-1": "block.previous",
    "jump_to_prompt:1": "block.next",
    "new_tab": "tab.new",
    "close_tab": "tab.close",
    "next_tab": "tab.next",
    "previous_tab": "tab.previous",
    "last_tab": "tab.go_last",
    "move_tab:1": "tab.move_right",
    "move_tab:-1": "tab.move_left",
    "new_split:right": "pane.split_right",
    "new_split:down": "pane.split_down",
    "goto_split:next": "pane.next",
    "goto_split:previous": "pane.previous",
    "toggle_split_zoom": "pane.zoom",
    "close_surface": "pane.close",
    "new_window": "window.new",
    "close_window": "window.close",
    "toggle_fullscreen": "view.full_screen",
    "toggle_command_palette": "app.palette",
    "open_config": "settings.open",
    "quit": "app.quit",
}


def usual_paths() -> list[Path]:
    folders = app_data() / "com.mitchellh.ghostty", config_home() / "ghostty"
    return [folder / name for folder in folders for name in ("config.ghostty", "config")]


def read(path: Path) -> Setup:
    setup, options, own = Setup(), dict[str, str](), Colours()
    for name, value in _lines(path, Includes(setup, path)):
        if name == "keybind":
            _bind(setup, value)
        elif not value:  # which restores the default
            options.pop(name, None)
        elif name == "font-family":  # the later ones are fallbacks
            options.setdefault(name, value)
        elif not _take_colour(setup, own, name, value):
            options[name] = value
    themes = [
        re.sub(r"^\s*(dark|light):", "", it).strip() for it in options.pop("theme", "").split(",")
    ]
    setup.name = Path(themes[0]).name
    setup.schemes = [_theme(setup, name, path) | own for name in themes]
    setup.take_all(options, _OPTIONS)
    return setup


def _lines(path: Path, includes: Includes) -> Iterator[tuple[str, str]]:
    included = []
    for line in text_of(path).splitlines():
        name, _, value = (part.strip() for part in line.partition("="))
        if name.lower() == "config-file":
            included.append(value)
        elif name and not name.startswith("#"):
            yield name.lower(), value.strip('"')
    for name in included:  # after the whole of the file that names them
        if found := includes.find(name.lstrip("?").strip('"'), path, name.startswith("?")):
            yield from _lines(found, includes)


def _take_colour(setup: Setup, colours: Colours, name: str, value: str) -> bool:
    index, _, colour = (part.strip() for part in value.partition("="))
    if name in _COLOURS:
        setup.colour(colours, _COLOURS[name], name, value)
    elif name == "palette" and index.isdecimal() and int(index) < 16:
        setup.colour(colours, str(int(index)), f"palette {index}", colour)
    else:
        return False
    return True


def _theme(setup: Setup, name: str, config: Path) -> Colours:
    shared = (
        *filter(None, [os.environ.get("GHOSTTY_RESOURCES_DIR")]),
        "/Applications/Ghostty.app/Contents/Resources/ghostty",
        *(f"{prefix}/share/ghostty" for prefix in ("/usr", "/usr/local", Path.home() / ".local")),
    )
    folders, colours = (config.parent, config_home() / "ghostty", *map(Path, shared)), Colours()
    path = next((it for folder in folders if (it := folder / "themes" / name).is_file()), None)
    if name and not path:
        setup.skip(f"theme {name}", "its file was not found")
    for option, value in _lines(path, Includes(setup, path)) if path else ():
        _take_colour(setup, colours, option, value)
    return colours


def _bind(setup: Setup, binding: str) -> None:
    trigger, _, action = re.sub(r"^((all|unconsumed|performable):)+", "", binding).rpartition("=")
    ours = _ACTIONS.get(action.partition(",")[0]) or _ACTIONS.get(action.partition(":")[0])
    setup.bind(f"keybind {binding}", keys.split(trigger), ours)
