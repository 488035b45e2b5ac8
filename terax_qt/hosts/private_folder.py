"""A folder for sockets, inside one that all users share. Unix only."""

import os
import sys

from terax_qt.core.errors import TeraxError

assert sys.platform != "win32"


def private_folder(base: str, name: str) -> str:
    folder = os.path.join(base, f"{name}-{os.getuid()}")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    status = os.lstat(folder)
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise TeraxError(f"{folder} is not private to you, so a socket cannot be created there")
    return folder
