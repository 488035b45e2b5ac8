"""What the clipboard or a drop holds, as text for a shell."""

import re
import shlex
import sys
from collections.abc import Callable

from PySide6.QtCore import QMimeData

_SPECIAL = re.compile(r"([\\\x00-\x09\x0b-\x1f\x7f-\x9f])")


def text_of(data: QMimeData | None, quote: Callable[[str], str]) -> str:
    """Files become quoted paths, ready to be arguments."""
    if data is None:
        return ""
    urls = data.urls()
    if urls and all(url.isLocalFile() for url in urls):
        return "".join(f"{quote(url.toLocalFile())} " for url in urls)
    return data.text()


def quote_path(path: str, system: str = sys.platform) -> str:
    if system == "win32":
        path = path.replace("/", "\\")
        if re.fullmatch(r"[\w:\\.-]+", path):
            return path
        # Double quotes suit both cmd and PowerShell, unless PowerShell would expand inside them.
        return "'" + path.replace("'", "''") + "'" if re.search("[$`]", path) else f'"{path}"'
    return "".join(map(_quote_part, _SPECIAL.split(path)))


def _quote_part(part: str) -> str:
    """Quote part of a path in a way that bash, zsh and fish all read."""
    if part == "\\":  # fish takes it for an escape inside single quotes
        return "\\\\"
    if _SPECIAL.fullmatch(part):  # a paste would drop it
        octal = "".join(f"\\{byte:03o}" for byte in part.encode())
        return f"\"$(printf '{octal}')\""
    return shlex.quote(part) if part else ""
