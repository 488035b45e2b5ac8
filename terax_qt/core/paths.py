"""Where the app keeps its own files, and where its bundled ones are."""

import os
import sys
from pathlib import Path

APP_NAME = "terax-qt"
_PACKAGE = Path(__file__).parent.parent


def _folder(kind: str) -> Path:
    if home := os.environ.get("TERAX_QT_HOME"):
        return Path(home).absolute() / kind
    if sys.platform == "linux" and kind in ("config", "cache"):
        # What platformdirs would say; importing it would slow every command by a tenth.
        stated = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
        return Path(stated if os.path.isabs(stated) else Path.home() / f".{kind}") / APP_NAME
    import platformdirs

    folders = platformdirs.PlatformDirs(APP_NAME, appauthor=False)
    return Path(getattr(folders, f"user_{kind}_dir"))


def config_dir() -> Path:
    """What people edit: settings, themes, templates."""
    return _folder("config")


def data_dir() -> Path:
    """What the app stores for them: the database, unsaved buffers, checkpoints."""
    return _folder("data")


def cache_dir() -> Path:
    """The folder for what can be made again."""
    return _folder("cache")


def log_dir() -> Path:
    return _folder("log")


def settings_file() -> Path:
    return config_dir() / "settings.toml"


def bundled(*parts: str) -> Path:
    """A path under `resources/` or `themes/`, in a wheel, a frozen app or a checkout."""
    installed = _PACKAGE / "_data"
    return (installed if installed.is_dir() else _PACKAGE.parent).joinpath(*parts)
