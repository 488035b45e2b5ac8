"""VS Code's `settings.json` with the `keybindings.json` beside it, or a colour theme's file."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Any

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import editor, terminal
from terax_qt.services.importing import keys
from terax_qt.services.importing.files import Includes, app_data, table_of
from terax_qt.services.importing.setup import ANSI_NAMES, Colours, Setup, Table

# The later of two for one role wins.
_COLOURS = {
    "terminal.background": "background",
    "editor.background": "background",
    "terminal.foreground": "foreground",
    "foreground": "foreground",
    "editor.foreground": "foreground",
    "editorCursor.foreground": "cursor",
    "terminalCursor.foreground": "cursor",
    "terminal.selectionBackground": "selection",
    "editor.selectionBackground": "selection",
    "sideBar.background": "ui.surface",
    "textLink.foreground": "ui.accent",
    **{f"terminal.ansi{name.title()}": str(at) for at, name in enumerate(ANSI_NAMES)},
    **{f"terminal.ansiBright{name.title()}": str(at) for at, name in enumerate(ANSI_NAMES, 8)},
}
_SCOPES = {
    "comment": "comment.line",
    "keyword": "keyword.control",
    "string": "string.quoted.double",
    "number": "constant.numeric",
    "constant": "constant.language",
    "function": "entity.name.function",
    "type": "entity.name.type",
    "operator": "keyword.operator",
    "tag": "entity.name.tag",
    "attribute": "entity.other.attribute-name",
    "heading": "markup.heading",
}
_NATURAL_LINE = 1.35  # our editor's line, in font sizes


def _family(text: str) -> str:
    return text.split(",")[0].strip(" '\"")


_OPTIONS: Table = {
    # The terminal has the editor's font unless it is given its own, which is taken later.
    "editor.fontFamily": [(editor.FONT_FAMILY, _family), (terminal.FONT_FAMILY, _family)],
    "editor.fontSize": [(editor.FONT_SIZE, float)],
    "editor.lineHeight": [(editor.LINE_HEIGHT, lambda it: it / _NATURAL_LINE if it else 1.0)],
    "editor.fontLigatures": [(editor.LIGATURES, bool)],
    "editor.tabSize": [(editor.INDENT_SIZE, int)],
    "editor.insertSpaces": [(editor.INDENT_WITH_TABS, lambda it: not it)],
    "editor.wordWrap": [(editor.WRAP, lambda it: it != "off")],
    "terminal.integrated.fontFamily": [(terminal.FONT_FAMILY, _family)],
    "terminal.integrated.fontSize": [(terminal.FONT_SIZE, float)],
    "terminal.integrated.lineHeight": [(terminal.LINE_HEIGHT, float)],
    "terminal.integrated.cursorStyle": [
        (terminal.CURSOR_SHAPE, lambda it: {"line": "bar"}.get(it, it))
    ],
    "terminal.integrated.cursorBlinking": [(terminal.CURSOR_BLINK, bool)],
    "terminal.integrated.scrollback": [(terminal.SCROLLBACK, int)],
    "terminal.integrated.copyOnSelection": [(terminal.COPY_ON_SELECT, bool)],
}
# Without `workbench.action.` or `editor.action.`.
_ACTIONS = {
    "showCommands": "app.palette",
    "quickOpen": "search.quick_open",
    "findInFiles": "search.project",
    "replaceInFiles": "search.replace",
    "gotoSymbol": "search.file_symbols",
    "showAllSymbols": "search.symbols",
    "gotoLine": "editor.go_to_line",
    "navigateBack": "editor.go_back",
    "navigateForward": "editor.go_forward",
    "files.save": "editor.save",
    "files.saveAll": "editor.save_all",
    "files.newUntitledFile": "editor.new",
    "closeActiveEditor": "pane.close",
    "reopenClosedEditor": "tab.reopen",
    "nextEditor": "tab.next",
    "previousEditor": "tab.previous",
    "splitEditor": "pane.split_right",
    "splitEditorDown": "pane.split_down",
    "toggleSidebarVisibility": "view.toggle_sidebar",
    "togglePanel": "view.toggle_dock",
    "toggleZenMode": "view.zen",
    "terminal.toggleTerminal": "view.toggle_dock",
    "terminal.new": "tab.new",
    "terminal.split": "pane.split_right",
    "terminal.clear": "terminal.clear",
    "workbench.view.explorer": "explorer.focus",
    "workbench.view.scm": "git.changes",
    "commentLine": "editor.toggle_comment",
    "formatDocument": "editor.format",
    "deleteLines": "editor.delete_lines",
    "copyLinesDownAction": "editor.duplicate",
    "duplicateSelection": "editor.duplicate",
    "moveLinesUpAction": "editor.move_up",
    "moveLinesDownAction": "editor.move_down",
    "addSelectionToNextFindMatch": "editor.select_next",
    "insertCursorAbove": "editor.cursor_above",
    "insertCursorBelow": "editor.cursor_below",
    "startFindReplaceAction": "editor.replace",
    "transformToUppercase": "editor.upper_case",
    "transformToLowercase": "editor.lower_case",
    "triggerSuggest": "editor.complete",
    "revealDefinition": "lsp.definition",
    "goToReferences": "lsp.references",
    "rename": "lsp.rename",
    "quickFix": "lsp.code_action",
    "showHover": "lsp.hover",
    "marker.next": "lsp.next_problem",
}


def usual_paths() -> list[Path]:
    names = "Code", "Code - Insiders", "Code - OSS", "VSCodium"
    return [app_data() / name / "User/settings.json" for name in names]


def read(path: Path) -> Setup:
    options, setup = table_of(path), Setup()
    if {"colors", "tokenColors", "include"} & options.keys():
        setup.name, setup.schemes = options.get("name", ""), [_theme(setup, path, {})]
        return setup
    setup.name = name = options.pop("workbench.colorTheme", "")
    changes = options.pop("workbench.colorCustomizations", {})
    if (file := _find_theme(name) if name else None) is None and name:
        setup.skip(f"workbench.colorTheme {name}", "its extension was not found")
    setup.schemes = [_theme(setup, file, changes | changes.get(f"[{name}]", {}))]
    if (
        isinstance(height := options.get("editor.lineHeight"), int | float) and height >= 8
    ):  # pixels
        options["editor.lineHeight"] = height / options.get("editor.fontSize", 14)
    setup.take_all(dict(sorted(options.items())), _OPTIONS)
    if (bindings := path.with_name("keybindings.json")).is_file():
        for binding in table_of(bindings):
            trigger, command = binding.get("key", ""), binding.get("command", "")
            short = command.removeprefix("workbench.action.").removeprefix("editor.action.")
            parts, ours = keys.split(trigger), _ACTIONS.get(short)
            setup.bind(f"key {trigger} {command}", parts, ours, short.startswith("terminal."))
    return setup


def _find_theme(name: str) -> Path | None:
    programs = {
        "darwin": ["/Applications/Visual Studio Code.app/Contents/Resources"],
        "win32": [f"{os.environ.get('LOCALAPPDATA')}/Programs/Microsoft VS Code/resources"],
    }.get(sys.platform, [f"{it}/resources" for it in ("/usr/share/code", "/usr/share/codium")])
    folders = [
        *Path.home().glob(".vscode*/extensions"),
        *(Path(it, "app/extensions") for it in programs),
    ]
    for manifest in (
        it for folder in folders for it in sorted(folder.glob("*/package.json"))[::-1]
    ):
        with contextlib.suppress(TeraxError, OSError, KeyError, TypeError):
            for theme in table_of(manifest)["contributes"]["themes"]:
                if name in (theme.get("id"), theme.get("label")):
                    return manifest.parent / str(theme["path"])
    return None


def _theme(setup: Setup, path: Path | None, changes: dict[str, Any]) -> Colours:
    stated: dict[str, Any] = {}
    rules: list[dict[str, Any]] = []
    includes, colours = Includes(setup, path or Path()), Colours()
    while path:
        theme = table_of(path)
        stated = theme.get("colors", {}) | stated
        rules = [*(it if isinstance(it := theme.get("tokenColors"), list) else ()), *rules]
        path = includes.find(theme["include"], path) if "include" in theme else None
    for name, role in _COLOURS.items():
        if value := (stated | changes).get(name):
            setup.colour(colours, role, name, value)
    for name in ("terminal.background", "terminal.foreground"):
        if value := (stated | changes).get(name):
            setup.colour(colours, name, name, value)
    for token, scope in _SCOPES.items():
        if value := _colour_of(scope, rules):
            setup.colour(colours, f"syntax.{token}", scope, value)
    return colours


def _colour_of(scope: str, rules: list[dict[str, Any]]) -> str:
    """From the rule with the longest selector that fits, and of those the last."""
    longest, found = 0, ""
    for rule in rules:
        selectors, colour = rule.get("scope", []), rule.get("settings", {}).get("foreground")
        for selector in map(
            str.strip, selectors.split(",") if isinstance(selectors, str) else selectors
        ):
            if colour and f"{scope}.".startswith(f"{selector}.") and len(selector) >= longest:
                longest, found = len(selector), colour
    return found
