"""Replace an exact piece of text, whatever line endings the piece and the file use."""

import re
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.services.files.lines import ENDING, keep_line_endings, line_ending

# Never half of a CRLF.
_ANY_ENDING = r"(?:\r\n|\r(?!\n)|(?<!\r)\n)"


class Replaced(NamedTuple):
    """The new text, and how many places were replaced."""

    text: str
    count: int  # type: ignore[assignment]  # hides tuple.count


class NoMatch(TeraxError):
    """The text to replace is not in the file."""


class ManyMatches(TeraxError):
    """The text to replace is in the file more than once."""


def literal_pattern(piece: str) -> str:
    """A regular expression for `piece` with any line endings."""
    return _ANY_ENDING.join(map(re.escape, ENDING.split(piece)))


def replace_text(text: str, old: str, new: str, replace_all: bool = False) -> Replaced:
    if not old:
        raise NoMatch("The text to replace is empty")
    default = line_ending(text)
    fitted: dict[str, str] = {}

    def replacement(match: re.Match[str]) -> str:
        if match[0] not in fitted:
            fitted[match[0]] = keep_line_endings(match[0], new, default)
        return fitted[match[0]]

    result, count = re.subn(literal_pattern(old), replacement, text)
    if not count:
        raise NoMatch("The text to replace was not found. It must match exactly, spaces included")
    if count > 1 and not replace_all:
        raise ManyMatches(
            f"The text to replace occurs {count} times. Add lines around it until it is unique, "
            "or replace all"
        )
    return Replaced(result, count)
