"""Changes one value in `settings.toml`, keeping its comments and layout."""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from terax_qt.core.atomic import write_atomically
from terax_qt.core.schema import Setting, SettingsError
from terax_qt.core.settings_file import FORMAT_VERSION, read_text

NEW_FILE = f"version = {FORMAT_VERSION}\n"


def write_value(path: Path, setting: Setting[Any], value: object) -> None:
    try:
        document = tomlkit.parse(read_text(path) or NEW_FILE)
    except TOMLKitError as error:
        raise SettingsError(f"{setting.key} was not saved. Fix {path} first: {error}") from None
    section, name = setting.key.split(".")
    table = document.setdefault(_as_spelled(document, section), tomlkit.table())
    if not isinstance(table, dict):
        raise SettingsError(f"{setting.key} was not saved: {section} in {path} is not a table")
    name = _as_spelled(table, name)
    if value == setting.default:
        table.pop(name, None)
    else:
        table[name] = value
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, tomlkit.dumps(document).encode())


def _as_spelled(table: dict[str, Any], key: str) -> str:
    return next((spelled for spelled in table if spelled.lower() == key), key)


def ensure_file(path: Path) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, NEW_FILE.encode())


def as_toml(value: object) -> str:
    """Write a value on one line, as `parse_value` reads it back."""
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]
