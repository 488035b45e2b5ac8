"""Reads `PATH[:LINE[:COLUMN]]` and addresses."""

import os
import re

from terax_qt.core.errors import TeraxError
from terax_qt.core.target import Target
from terax_qt.hosts import open_host
from terax_qt.hosts.base import Host, absolute

_POSITION = re.compile(r"(.+?):(\d{1,9})(?::(\d{1,9}))?:?", re.DOTALL)
_LOCAL_SERVER = re.compile(r"(localhost|127\.0\.0\.1|\[::1\]):\d+(/.*)?", re.IGNORECASE)


def parse_target(word: str, host: Host | None = None, must_exist: bool = False) -> Target:
    """Read one argument as a file, folder or address.

    A file that does not exist is a new one, if its folder does and its name is a file's.
    """
    if re.match("https?://", word, re.IGNORECASE):
        return Target("url", word)
    if _LOCAL_SERVER.fullmatch(word):
        return Target("url", f"http://{word}")
    host = host or open_host("local")
    base = host.home if host.name != "local" or os.path.isabs(word) else os.getcwd()
    path, line, column = absolute(host, word, base), 0, 0
    info = host.stat(path)
    if not info and (position := _POSITION.fullmatch(path)):
        path, line, column = position[1], int(position[2]), int(position[3] or 0)
        info = host.stat(path)
    if info:
        return Target("folder" if info.kind == "folder" else "file", path, line, column)
    looks_like_file = "." in host.paths.basename(path) and not word.endswith(("/", os.sep))
    if must_exist or not looks_like_file or not host.stat(host.paths.dirname(path)):
        raise TeraxError(f"No such file or folder: {path}")
    return Target("file", path, line, column)
