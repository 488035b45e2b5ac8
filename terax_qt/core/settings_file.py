"""Reads `settings.toml` into validated values, or names the lines of its mistakes."""

import re
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from terax_qt.core import schema
from terax_qt.core.errors import describe
from terax_qt.core.schema import Setting, SettingsError

T = TypeVar("T")
FORMAT_VERSION = 1


class Stored(NamedTuple):
    """The valid values of a settings file, and its mistakes."""

    values: dict[str, Any]
    problems: dict[str, str]  # by the key that was probably meant


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise SettingsError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise SettingsError(describe(error)) from None


def read_values(path: Path) -> Stored:
    """Raises `SettingsError` only if the file as a whole cannot be read."""
    text = read_text(path)
    if not text:
        return Stored({}, {})
    import tomllib

    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"{path}: {error}") from None
    version = document.pop("version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise SettingsError(f"{path}: this release reads version {FORMAT_VERSION}, not {version}")
    values, problems = {}, {}
    for section, table in document.items():
        entries = table.items() if isinstance(table, dict) else [("", table)]
        for name, value in entries:
            key = f"{section}.{name}" if name else section
            try:
                setting = schema.find(key)
                values[setting.key] = setting.validate(value)
            except SettingsError as error:
                line = _line_of(text, section, name)
                problems[schema.closest(key) or key] = f"{path}, line {line}: {error}"
    return Stored(values, problems)


def parse_value(setting: Setting[T], text: str) -> T:
    """A value as typed after `-o KEY=`: plain text for a string, TOML for anything else."""
    if setting.shape is str:
        return setting.validate(text)
    import tomllib

    try:
        value = tomllib.loads(f"value = {text.lower() if setting.shape is bool else text}")["value"]
    except tomllib.TOMLDecodeError:
        raise SettingsError(f"{setting.key}: {text!r} is not a TOML value") from None
    return setting.validate(value)


def _line_of(text: str, section: str, name: str) -> int:
    """Find the line that sets a key.

    tomllib keeps no positions, so look for the key after the start of its section.
    """
    position = 0
    for word in filter(None, (section, name)):
        key = re.compile(rf"""^[^#=\n]*?(?<![\w-]){re.escape(word)}["']?\s*[=.\]]""", re.MULTILINE)
        if found := key.search(text, position):
            position = found.start()
    return text.count("\n", 0, position) + 1
