"""Something to open, as the command line hands it to a window."""

from typing import Literal, NamedTuple


class Target(NamedTuple):
    """A file, folder or address to open."""

    kind: Literal["file", "folder", "url"]
    location: str
    line: int = 0
    column: int = 0
