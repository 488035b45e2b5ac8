"""Makes a path lead to another file or folder on Windows, where symbolic links need a privilege."""

import _winapi
import os
import shutil
import sys

assert sys.platform == "win32"


def link(path: str, target: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if os.path.isdir(target):
        _winapi.CreateJunction(target, path)
        return
    try:
        os.link(target, path)
    except OSError:  # it is on another drive
        shutil.copy2(target, path)
