"""kitty's `kitty.conf`, and its themes, which have the same syntax."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from terax_qt.core.schema import terminal
from terax_qt.services.importing import keys
from terax_qt.services.importing.files import Includes, config_home, text_of
from terax_qt.services.importing.setup import Colours, Setup, Table, points

_COLOURS = {
    **{name: name for name in ("background", "foreground", "cursor")},
    "selection_background": "selection",
    **{f"color{index}": str(index) for index in range(16)},
}
_OPTIONS: Table = {
    "font_family": [
        (
            terminal.FONT_FAMILY,
            lambda it: re.sub(r""".*family=(["']?)(.+?)\1(\s\w+=.*)?$""", r"\2", it),
        )
    ],
    "font_size": [(terminal.FONT_SIZE, points)],
    "window_padding_width": [
        (terminal.PADDING_X, lambda it: points(it.split()[:2][-1])),
        (terminal.PADDING_Y, lambda it: points(it.split()[0])),
    ],
    "cursor_shape": [(terminal.CURSOR_SHAPE, lambda it: it.lower().replace("beam", "bar"))],
    "cursor_blink_interval": [(terminal.CURSOR_BLINK, lambda it: float(it.split()[0]) != 0)],
    "scrollback_lines": [(terminal.SCROLLBACK, int)],
    "copy_on_select": [(terminal.COPY_ON_SELECT, lambda it: it in ("yes", "clipboard"))],
    "macos_option_as_alt": [(terminal.OPTION_AS_ALT, lambda it: it != "no")],
}
_SIDES = {
    "left": "left",
    "right": "right",
    "up": "up",
    "down": "down",
    "top": "up",
    "bottom": "down",
}
# By a pattern for the whole action.
_ACTIONS = {
    **{f"neighboring_window {theirs}": f"pane.focus_{ours}" for theirs, ours in _SIDES.items()},
    **{f"move_window {theirs}": f"pane.swap_{ours}" for theirs, ours in _SIDES.items()},
    **{f"goto_tab {number}": f"tab.go_{number}" for number in range(1, 9)},
    "copy_to_clipboard|copy_or_interrupt": "terminal.copy",
    "paste_from_clipboard": "terminal.paste",
    "clear_terminal reset.*": "terminal.reset",
    "clear_terminal .*": "terminal.clear",
    r"change_font_size \w+ \+.*": "terminal.zoom_in",
    r"change_font_size \w+ -.*": "terminal.zoom_out",
    r"change_font_size \w+ 0": "terminal.zoom_reset",
    "open_url_with_hints": "terminal.link_hints",
    "scroll_to_prompt -1": "block.previous",
    "scroll_to_prompt 1": "block.next",
    r"new_tab(_with_cwd)?|launch( --\S+)* --type=tab( --\S+)*": "tab.new",
    "close_tab": "tab.close",
    "next_tab": "tab.next",
    "previous_tab": "tab.previous",
    "move_tab_forward": "tab.move_right",
    "move_tab_backward": "tab.move_left",
    "set_tab_title": "tab.rename",
    r"launch( --\S+)* --location=hsplit( --\S+)*": "pane.split_down",
    r"new_window(_with_cwd)?|launch( --(cwd|location)=\S+)*": "pane.split_right",
    "next_window": "pane.next",
    "previous_window": "pane.previous",
    "close_window": "pane.close",
    "toggle_layout stack": "pane.zoom",
    "new_os_window(_with_cwd)?": "window.new",
    "toggle_fullscreen": "view.full_screen",
    "edit_config_file": "settings.open",
    "quit": "app.quit",
}


def usual_paths() -> list[Path]:
    chosen = map(Path, filter(None, [os.environ.get("KITTY_CONFIG_DIRECTORY")]))
    folders = *chosen, config_home() / "kitty", Path.home() / "Library/Preferences/kitty"
    return [folder / "kitty.conf" for folder in folders]


def read(path: Path) -> Setup:
    setup, colours = Setup(), Colours()
    lines = list(_lines(path, Includes(setup, path)))
    options = {name: value for name, value in lines if name != "map"}
    modifier = options.pop("kitty_mod", "ctrl+shift")
    for binding in (value for name, value in lines if name == "map"):
        trigger, _, action = " ".join(binding.split()).partition(" ")
        ours = next((it for pattern, it in _ACTIONS.items() if re.fullmatch(pattern, action)), None)
        setup.bind(f"map {binding}", keys.split(trigger.replace("kitty_mod", modifier)), ours)
    for name, role in _COLOURS.items():
        if name in options:
            setup.colour(colours, role, name, options.pop(name))
    setup.schemes = [colours]
    setup.take_all(options, _OPTIONS)
    return setup


def _lines(path: Path, includes: Includes) -> Iterator[tuple[str, str]]:
    joined = re.sub(r"\r?\n[ \t]*\\", "", text_of(path))  # a backslash continues the line above
    for line in map(str.strip, joined.splitlines()):
        name, value, *_ = (*line.split(None, 1), "", "")
        if name.lower() in ("include", "globinclude"):
            matches = sorted(glob.glob(value, root_dir=path.parent, recursive=True))
            for each in [value] if name.lower() == "include" else matches:
                if found := includes.find(each, path):
                    yield from _lines(found, includes)
        elif name and not name.startswith("#"):
            yield name.lower(), value
