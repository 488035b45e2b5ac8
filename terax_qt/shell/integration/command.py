"""Makes `terax-qt` callable in a pane without putting the app's own Python on the user's PATH."""

import os
import shlex
import subprocess
import sys
import zlib
from pathlib import Path

import terax_qt
from terax_qt.core import paths
from terax_qt.core.atomic import write_atomically


def own_command() -> list[str]:
    """The words that run this installation. An AppImage's inner program goes with its mount."""
    if getattr(sys, "frozen", False):
        return [os.environ.get("APPIMAGE") or sys.executable]
    root = str(Path(terax_qt.__file__).parent.parent)
    code = f"import sys; sys.path.insert(0, {root!r}); import terax_qt.__main__"
    # -E and -P keep the pane's PYTHONPATH and current folder out of our imports.
    return [sys.executable, "-E", "-P", "-c", code]


def command_variables() -> dict[str, str]:
    """What the `terax-qt` in `command_folder` needs in its environment."""
    is_windows = sys.platform == "win32"
    return {"TERAX_QT_COMMAND": subprocess.list2cmdline(own_command())} if is_windows else {}


def command_folder() -> str:
    """A folder that holds only a `terax-qt` for this installation."""
    data = f'#!/bin/sh\nexec {shlex.join(own_command())} "$@"\n'.encode(errors="surrogateescape")
    folder = paths.cache_dir() / f"bin-{zlib.crc32(data):08x}"
    scripts = {"terax-qt": data}
    if sys.platform == "win32":
        # cmd reads a script in the console's code page, which may lack the path's letters.
        scripts["terax-qt.cmd"] = b"@%TERAX_QT_COMMAND% %*\r\n"
    for name, script in scripts.items():
        if not (folder / name).exists():
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / name, script)
        (folder / name).chmod(0o755)
    return str(folder)
