"""Records that the window and the agent both use."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class CommandRecord(NamedTuple):
    """A command that the user ran in a terminal."""

    command: str
    cwd: str
    exit_code: int | None  # None while it runs
    output: str


@dataclass(frozen=True)
class Attachment:
    """Data beside the user's words. A file needs only its path as label; an image is a data URL."""

    kind: Literal["file", "terminal", "selection", "editor", "snippet", "image"]
    label: str
    content: str = ""
