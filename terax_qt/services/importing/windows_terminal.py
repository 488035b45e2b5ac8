"""Windows Terminal's `settings.json`, or a file with one colour scheme."""

import os
import re
from pathlib import Path
from typing import Any

from terax_qt.core.schema import terminal
from terax_qt.services.importing import keys
from terax_qt.services.importing.files import table_of
from terax_qt.services.importing.setup import ANSI_NAMES, Colours, Setup, Table, flattened

_NAMES = [name.replace("magenta", "purple") for name in ANSI_NAMES]
_COLOURS = {
    "background": "background",
    "foreground": "foreground",
    "cursorColor": "cursor",
    "selectionBackground": "selection",
    **{name: str(index) for index, name in enumerate(_NAMES)},
    **{f"bright{name.title()}": str(index) for index, name in enumerate(_NAMES, 8)},
}
# The default scheme, which is in no file of the user's.
_CAMPBELL = (
    "0c0c0c cccccc ffffff ffffff 0c0c0c c50f1f 13a10e c19c00 0037da 881798 3a96dd cccccc "
    "767676 e74856 16c60c f9f1a5 3b78ff b4009e 61d6d6 f2f2f2"
)
_SHAPES = {"bar": "bar", "filledBox": "block", "emptyBox": "block"}
_OPTIONS: Table = {
    **{it: [(terminal.FONT_FAMILY, lambda v: v.split(",")[0])] for it in ("font.face", "fontFace")},
    **{it: [(terminal.FONT_SIZE, lambda v: v * 4 / 3)] for it in ("font.size", "fontSize")},
    "padding": [
        (terminal.PADDING_X, lambda it: float(str(it).split(",")[0])),
        (terminal.PADDING_Y, lambda it: float(str(it).split(",")[:2][-1])),
    ],
    "cursorShape": [(terminal.CURSOR_SHAPE, lambda it: _SHAPES.get(it, "underline"))],
    "historySize": [(terminal.SCROLLBACK, int)],
    "copyOnSelect": [(terminal.COPY_ON_SELECT, bool)],
}
_SIDES = ("left", "right", "up", "down")
# By a pattern for the action and its arguments, or for the id of a built-in action.
_ACTIONS = {
    **{f"movefocus ?{side}": f"pane.focus_{side}" for side in _SIDES},
    **{f"resizepane ?{side}": f"pane.resize_{side}" for side in _SIDES},
    **{f"swappane ?{side}": f"pane.swap_{side}" for side in _SIDES},
    **{f"switchtotab ?{index}": f"tab.go_{index + 1}" for index in range(8)},
    "copy( .*)?|copytoclipboard": "terminal.copy",
    "paste|pastefromclipboard": "terminal.paste",
    "selectall": "terminal.select_all",
    "find|findtext": "terminal.find",
    "markmode|togglemarkmode": "terminal.copy_mode",
    "clearbuffer.*": "terminal.clear",
    "adjustfontsize -.*|decreasefontsize": "terminal.zoom_out",
    "adjustfontsize .*|increasefontsize": "terminal.zoom_in",
    "resetfontsize": "terminal.zoom_reset",
    "newtab|opennewtab|duplicatetab": "tab.new",
    "closetab": "tab.close",
    "nexttab": "tab.next",
    "prevtab": "tab.previous",
    "(split|duplicate)pane.*(down|horizontal).*": "pane.split_down",
    "(split|duplicate)pane.*": "pane.split_right",
    "togglepanezoom": "pane.zoom",
    "closepane": "pane.close",
    "newwindow|opennewwindow": "window.new",
    "closewindow": "window.close",
    "togglefullscreen": "view.full_screen",
    "commandpalette|togglecommandpalette": "app.palette",
    "opensettings.*": "settings.open",
    "quit": "app.quit",
}
_NOT_OPTIONS = (
    "$",
    "guid",
    "name",
    "defaultProfile",
    "profiles",
    "schemes",
    "actions",
    "keybindings",
)


def usual_paths() -> list[Path]:
    local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local")
    packages = sorted(local.glob("Packages/Microsoft.WindowsTerminal*/LocalState/settings.json"))
    return [*reversed(packages), local / "Microsoft/Windows Terminal/settings.json"]


def read(path: Path) -> Setup:
    document, setup = table_of(path), Setup()
    if "background" in document:
        setup.name, setup.schemes = document.get("name", ""), [_colours(setup, document)]
        return setup
    profiles = document.get("profiles", {})
    profiles = {"list": profiles} if isinstance(profiles, list) else profiles
    default = str(document.get("defaultProfile")).lower()
    chosen = (it for it in profiles.get("list", ()) if default in _names(it))
    profile = flattened(profiles.get("defaults", {})) | flattened(next(chosen, {}))
    schemes = {"Campbell": dict(zip(_COLOURS, _CAMPBELL.split(), strict=True))}
    schemes |= {scheme["name"]: scheme for scheme in document.get("schemes", ())}
    names = [profile.pop(it) for it in [*profile] if it.startswith("colorScheme")] or ["Campbell"]
    own = {name: profile.pop(name) for name in _COLOURS if name in profile}
    for name in names[-2:]:
        if name not in schemes:
            setup.skip(f"colorScheme {name}", "it is not in this file")
        setup.schemes.append(_colours(setup, schemes.get(name, {}) | own))
    setup.name = names[-1]
    _bind_all(setup, [*document.get("actions", ()), *document.get("keybindings", ())])
    options = (document | profile).items()
    setup.take_all(
        {name: it for name, it in options if not name.startswith(_NOT_OPTIONS)}, _OPTIONS
    )
    return setup


def _names(profile: dict[str, Any]) -> list[str]:
    return [str(profile.get(field)).lower() for field in ("guid", "name") if field in profile]


def _colours(setup: Setup, scheme: dict[str, Any]) -> Colours:
    colours = Colours()
    for name, role in _COLOURS.items():
        if scheme.get(name):
            # It draws the selection half transparent.
            setup.colour(colours, role, name, scheme[name] + "80" * (role == "selection"))
    return colours


def _bind_all(setup: Setup, entries: list[dict[str, Any]]) -> None:
    commands = {it["id"]: it["command"] for it in entries if it.get("id") and "command" in it}
    for entry in entries:
        command = entry.get("command") or commands.get(entry.get("id")) or entry.get("id")
        if isinstance(command, dict):
            arguments = (str(it) for name, it in command.items() if name != "action")
            command = " ".join([command.get("action", ""), *arguments])
        words = str(command).removeprefix("Terminal.").lower()
        ours = next((it for pattern, it in _ACTIONS.items() if re.fullmatch(pattern, words)), None)
        triggers = entry.get("keys", [])
        for trigger in [triggers] if isinstance(triggers, str) else triggers:
            setup.bind(f"keys {trigger} {command}", keys.split(trigger), ours)
