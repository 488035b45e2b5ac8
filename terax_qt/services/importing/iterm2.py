"""iTerm2's preferences, an exported profile, or an `.itermcolors` preset."""

import plistlib
import re
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import terminal
from terax_qt.services.importing.files import MAX_BYTES, table_of
from terax_qt.services.importing.setup import Colours, Setup, Table

_COLOURS = {
    **{
        f"{role.title()} Color": role
        for role in ("background", "foreground", "cursor", "selection")
    },
    **{f"Ansi {index} Color": str(index) for index in range(16)},
}
_OPTIONS: Table = {
    # A PostScript name and a size: `JetBrainsMono-Regular 13`.
    "Normal Font": [
        (terminal.FONT_FAMILY, lambda it: it.rpartition(" ")[0].partition("-")[0]),
        (terminal.FONT_SIZE, lambda it: float(it.rpartition(" ")[2])),
    ],
    "Vertical Spacing": [(terminal.LINE_HEIGHT, float)],
    "ASCII Ligatures": [(terminal.LIGATURES, bool)],
    "Cursor Type": [(terminal.CURSOR_SHAPE, ("underline", "bar", "block").__getitem__)],
    "Blinking Cursor": [(terminal.CURSOR_BLINK, bool)],
    "Scrollback Lines": [(terminal.SCROLLBACK, lambda it: it or None)],  # 0 when unlimited
    "Option Key Sends": [(terminal.OPTION_AS_ALT, bool)],
    "TerminalMargin": [(terminal.PADDING_X, float)],
    "TerminalVMargin": [(terminal.PADDING_Y, float)],
}
_ACTIONS = {
    0: "tab.next",
    2: "tab.previous",
    23: "view.full_screen",
    26: "window.new",
    27: "tab.new",
    **{18 + at: f"pane.focus_{it}" for at, it in enumerate(("left", "right", "up", "down"))},
    28: "pane.split_down",
    29: "pane.split_right",
    30: "pane.next",
    31: "pane.previous",
    32: "tab.recent",
    33: "tab.move_left",
    34: "tab.move_right",
}
_MODIFIERS = {0x20000: "shift", 0x40000: "ctrl", 0x80000: "alt", 0x100000: "cmd"}
_KEYS = {
    9: "tab",
    13: "enter",
    25: "tab",
    32: "space",
    127: "backspace",
    **dict(enumerate(("up", "down", "left", "right", *(f"f{n}" for n in range(1, 13))), 0xF700)),
    0xF729: "home",
    0xF72B: "end",
    0xF72C: "pageup",
    0xF72D: "pagedown",
}


def usual_paths() -> list[Path]:
    return [Path.home() / "Library/Preferences/com.googlecode.iterm2.plist"]


def read(path: Path) -> Setup:
    document = table_of(path) if path.suffix.lower() == ".json" else _plist(path)
    profiles = document.get("New Bookmarks") or document.get("Profiles") or [document]
    default = document.get("Default Bookmark Guid")
    profile = dict(next((it for it in profiles if it.get("Guid") == default), profiles[0]))
    setup = Setup()
    separate = profile.pop("Use Separate Colors for Light and Dark Mode", False)
    for suffix in (" (Dark)", " (Light)") if separate else ("",):
        setup.schemes.append(colours := Colours())
        for name, role in _COLOURS.items():
            if parts := profile.get(name + suffix) or profile.get(name):
                space = "display-p3" if parts.get("Color Space") == "P3" else "srgb"
                values = (float(parts[f"{it} Component"]) for it in ("Red", "Green", "Blue"))
                text = " ".join(f"{value:f}" for value in values)
                setup.colour(colours, role, name, f"color({space} {text})")
    for keys, binding in (
        document.get("GlobalKeyMap", {}) | profile.pop("Keyboard Map", {})
    ).items():
        code, held = (int(part, 16) for part in keys.split("-")[:2])
        parts = [*(it for bit, it in _MODIFIERS.items() if held & bit), _KEYS.get(code, chr(code))]
        setup.bind(f"key {'+'.join(parts)}", parts, _ACTIONS.get(binding.get("Action")))
    options = {name: it for name, it in document.items() if name in _OPTIONS} | profile
    is_taken = re.compile(rf"({'|'.join(_COLOURS)})( \(\w+\))?|Guid|Name").fullmatch
    setup.take_all({name: it for name, it in options.items() if not is_taken(name)}, _OPTIONS)
    return setup


def _plist(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise TeraxError(f"{path} is larger than {MAX_BYTES >> 20} MB")
    try:
        return plistlib.loads(path.read_bytes())
    except (ValueError, ExpatError) as error:
        raise TeraxError(f"{path} is not a property list: {error}") from None
