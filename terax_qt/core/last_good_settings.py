"""A copy of the settings that were last in force, for when `settings.toml` has a mistake."""

import contextlib
import json
from pathlib import Path
from typing import Any

from terax_qt.core import paths, schema
from terax_qt.core.atomic import write_atomically
from terax_qt.core.schema import SettingsError


def load() -> dict[str, Any]:
    values = {}
    with contextlib.suppress(OSError, ValueError):
        for key, value in json.loads(_file().read_bytes()).items():
            with contextlib.suppress(SettingsError):  # from another release
                values[key] = schema.find(key).validate(value)
    return values


def save(values: dict[str, Any]) -> None:
    file, data = _file(), json.dumps(values, sort_keys=True, default=str).encode()
    with contextlib.suppress(OSError):  # a read-only home is no reason not to start
        if data != (file.read_bytes() if file.exists() else b"{}"):
            file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(file, data)


def _file() -> Path:
    return paths.data_dir() / "last-good-settings.json"
