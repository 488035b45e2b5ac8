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


def command_folder() -> str:
    """A folder that holds only a `terax-qt` for this installation."""
    if sys.platform == "win32":
        name, script = "terax-qt.cmd", f"@{subprocess.list2cmdline(own_command())} %*\r\n"
    else:
        name, script = "terax-qt", f'#!/bin/sh\nexec {shlex.join(own_command())} "$@"\n'
    data = script.encode(errors="surrogateescape")
    file = paths.cache_dir() / f"bin-{zlib.crc32(data):08x}" / name
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, data)
    file.chmod(0o755)
    return str(file.parent)
