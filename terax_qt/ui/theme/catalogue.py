"""Where themes are: the bundled ones, and the user's own, which win when the id is the same."""

import json
from pathlib import Path
from typing import Any

from terax_qt.core import paths
from terax_qt.ui.theme.model import Mode, Stated, ThemeError

MAX_BYTES = 1_000_000


def user_folder() -> Path:
    return paths.config_dir() / "themes"


def theme_paths() -> dict[str, Path]:
    """Find the theme files by id, which is the file's name."""
    folders = (paths.bundled("themes"), user_folder())
    return {path.stem.lower(): path for folder in folders for path in folder.glob("*.json")}


def path_of(theme_id: str) -> Path:
    known = theme_paths()
    if path := known.get(theme_id.lower()):
        return path
    raise ThemeError(f"There is no theme {theme_id!r}. The themes are: {', '.join(sorted(known))}")


def default_path() -> Path:
    return paths.bundled("themes", "terax.json")


def variant(path: Path, mode: Mode) -> Stated:
    """Return the variant for `mode`, else the other one."""
    document: Any = read_json(path)
    # Tests check the bundled themes, which spares each launch the import of the validator.
    if path.parent != paths.bundled("themes"):
        from terax_qt.ui.theme.file_format import validate

        validate(document, path)
    variants = document["variants"]
    stated: Stated = variants.get(mode) or variants.get("dark") or variants["light"]
    return stated


def read_json(path: Path) -> object:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ThemeError(f"{path} is too large for a theme (over {MAX_BYTES:,} bytes)")
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ThemeError(f"{path} is not valid JSON: {error}") from None
    except OSError as error:
        raise ThemeError(f"{path}: {error.strerror}") from None
