"""What a content search asks for, and what it finds."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from terax_qt.core.errors import TeraxError

MAX_PATTERN = 10_000
MAX_GLOBS = 256
MAX_TEXT = 400
TEXT_BEFORE_MATCH = 80
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


class SearchQuery(NamedTuple):
    """A pattern, its options and the files to search."""

    pattern: str
    regex: bool = False
    case_sensitive: bool = False
    whole_word: bool = False
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()


class Hit(NamedTuple):
    """One line. `text` is cut to a stretch round the first match, and `spans` index it."""

    path: str
    line: int
    column: int
    text: str
    spans: tuple[tuple[int, int], ...]


class BadQuery(TeraxError):
    """The pattern or a glob is invalid."""


def make_hit(path: str, number: int, line: str, spans: Iterable[tuple[int, int]]) -> Hit:
    found = tuple(spans)
    first = found[0][0] if found else 0
    if len(line) > MAX_TEXT:
        cut = max(0, first - TEXT_BEFORE_MATCH)
        line = line[cut : cut + MAX_TEXT]
        found = tuple(
            (start - cut, min(end - cut, len(line)))
            for start, end in found
            if start - cut < len(line)
        )
    return Hit(path, number, first + 1, line, found)


def split_globs(text: str) -> tuple[str, ...]:
    """A list as typed: `*.py, src/**, *.{ts,tsx}`."""
    return tuple(filter(None, map(str.strip, re.findall(r"(?:\{[^{}]*\}|[^,])+", text))))


def expand_globs(globs: Sequence[str]) -> list[str]:
    """Patterns from the root. A bare name matches at any depth; a folder, all that it holds."""
    pending, plain = [glob for glob in globs if glob.strip()], []
    while pending:
        glob = pending.pop().strip().replace("\\", "/")
        if braces := _BRACES.search(glob):
            before, after = glob[: braces.start()], glob[braces.end() :]
            pending += [before + choice.strip() + after for choice in braces[1].split(",")]
        elif ".." in glob.split("/"):
            raise BadQuery(f"The file pattern {glob} leads outside the searched folder")
        else:
            anchored = "/" in glob.rstrip("/")
            glob = glob.removeprefix("./").strip("/")
            glob = "**" if glob in ("", ".") else glob if anchored else f"**/{glob}"
            plain += [glob, f"{glob}/**"]
        if len(pending) + len(plain) > 2 * MAX_GLOBS:
            raise BadQuery(f"A search can have at most {MAX_GLOBS} file patterns")
    return plain
