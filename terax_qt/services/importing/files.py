"""Reads configuration files, within limits, and follows their includes."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from terax_qt.core import jsonc
from terax_qt.core.errors import TeraxError
from terax_qt.hosts import open_host
from terax_qt.services.files.text_file import read_text
from terax_qt.services.importing.setup import Setup

MAX_BYTES, MAX_INCLUDES = 10 << 20, 200


def config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def app_data() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA", ""))
    return (
        Path.home() / "Library/Application Support" if sys.platform == "darwin" else config_home()
    )


def text_of(path: Path) -> str:
    return read_text(open_host("local"), str(path), limit=MAX_BYTES).text


def table_of(path: Path, parse: Callable[[str], Any] = lambda it: jsonc.loads(it.encode())) -> Any:
    try:
        return parse(text_of(path))
    except (ValueError, RecursionError) as error:
        raise TeraxError(f"{path} cannot be read: {error}") from None


class Includes:
    """Finds included files. Each is read once, and a missing one is listed as skipped."""

    def __init__(self, setup: Setup, first: Path) -> None:
        self._setup, self._seen = setup, {first.resolve()}

    def find(self, name: str, beside: Path, optional: bool = False) -> Path | None:
        path = (beside.parent / os.path.expanduser(os.path.expandvars(name))).resolve()
        if len(self._seen) > MAX_INCLUDES:
            raise TeraxError(f"{beside} leads to more than {MAX_INCLUDES} included files")
        if path in self._seen:
            return None
        if not path.is_file():
            if not optional:
                self._setup.skip(name, "there is no such file")
            return None
        self._seen.add(path)
        return path
