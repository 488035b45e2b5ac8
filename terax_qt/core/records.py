"""Records that the window and the agent both use."""

from typing import Literal, NamedTuple

import msgspec


class CommandRecord(NamedTuple):
    """A command that the user ran in a terminal."""

    command: str
    cwd: str
    exit_code: int | None  # None while it runs
    output: str


class Attachment(msgspec.Struct, frozen=True):
    """Data beside the user's words. A file needs only its path as label; an image is a data URL."""

    kind: Literal["file", "terminal", "selection", "editor", "snippet", "image"]
    label: str
    content: str = ""
