"""Whole theme files, validated."""

from pathlib import Path

import msgspec

from terax_qt.core.atomic import write_atomically
from terax_qt.ui.theme.catalogue import default_path, path_of, read_json
from terax_qt.ui.theme.file_format import ThemeFile, Variant, validate
from terax_qt.ui.theme.model import Stated


def find(theme_id: str) -> ThemeFile:
    path = path_of(theme_id)
    return validate(read_json(path), path)


def plain(variant: Variant) -> Stated:
    stated: Stated = msgspec.to_builtins(variant)
    return stated


def write(theme: ThemeFile, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, msgspec.json.format(msgspec.json.encode(theme), indent=2) + b"\n")


def default() -> ThemeFile:
    path = default_path()
    return validate(read_json(path), path)
