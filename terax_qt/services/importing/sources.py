"""The programs that can be imported from, and where their files are. Every function blocks."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.services.importing import alacritty, ghostty, iterm2, kitty, vscode, windows_terminal
from terax_qt.services.importing.files import text_of
from terax_qt.services.importing.setup import Setup


class Program(NamedTuple):
    """One program's title, and how to find and read its configuration."""

    title: str
    usual_paths: Callable[[], list[Path]]
    read: Callable[[Path], Setup]


PROGRAMS = {
    "ghostty": Program("Ghostty", ghostty.usual_paths, ghostty.read),
    "alacritty": Program("Alacritty", alacritty.usual_paths, alacritty.read),
    "kitty": Program("kitty", kitty.usual_paths, kitty.read),
    "iterm2": Program("iTerm2", iterm2.usual_paths, iterm2.read),
    "windows-terminal": Program(
        "Windows Terminal", windows_terminal.usual_paths, windows_terminal.read
    ),
    "vscode": Program("VS Code", vscode.usual_paths, vscode.read),
}


def installed() -> dict[str, Path]:
    """The configuration file of each program that has one here."""
    found = ((name, filter(Path.is_file, it.usual_paths())) for name, it in PROGRAMS.items())
    return {name: path for name, paths in found if (path := next(paths, None))}


def locate(source: str, given: Path | None) -> Path:
    """`given` may be the file or its folder."""
    usual = PROGRAMS[source].usual_paths()
    places = [given, *(given / path.name for path in usual)] if given else usual
    if path := next(filter(Path.is_file, places), None):
        return path
    raise TeraxError(f"There is no configuration of {PROGRAMS[source].title} at {places[0]}")


def read(source: str, path: Path) -> Setup:
    try:
        setup = PROGRAMS[source].read(path)
    except (AttributeError, TypeError, LookupError, ValueError, RecursionError) as error:
        title = PROGRAMS[source].title
        is_shape = isinstance(error, AttributeError | TypeError)
        cause = "a value in it has the wrong type" if is_shape else error
        raise TeraxError(f"{path} is not a valid {title} file: {cause}") from None
    setup.schemes = [scheme for scheme in setup.schemes if scheme]
    return setup


def source_of_theme(path: Path) -> str:
    """Which program a colour scheme's file is for."""
    by_suffix = {".itermcolors": "iterm2", ".plist": "iterm2", ".conf": "kitty"}
    by_suffix |= dict.fromkeys((".toml", ".yml", ".yaml"), "alacritty")
    if known := by_suffix.get(path.suffix.lower()):
        return known
    by_content = {
        r'"Ansi 0 Color': "iterm2",
        r'"(colors|tokenColors|workbench\.\w+)"\s*:': "vscode",
        r'"(brightBlack|profiles)"\s*:': "windows-terminal",
        r"(?m)^\s*(palette|background|theme)\s*=": "ghostty",
        r"(?m)^\s*color\d+\s": "kitty",
    }
    if '"variants"' in (text := text_of(path)):  # ours, or Terax's
        return ""
    return next((name for sign, name in by_content.items() if re.search(sign, text)), "")
