"""Finds addresses and file locations in a line of output. No Qt, and no disk."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Each pattern starts only at the beginning of a word, so a long line costs one pass.
_URL = re.compile(
    r"(?<![A-Za-z0-9+.-])(?:[A-Za-z][A-Za-z0-9+.-]{0,31}://|mailto:)[^\s<>\"`│，。、（）「」]+"
)
_LOCAL_SERVER = re.compile(r"(?<![\w./@-])(?:localhost|127\.0\.0\.1):\d{2,5}(?:/[^\s<>\"'`]*)?")
_PLACE = r"(?::(\d{1,9})(?::(\d{1,9}))?|\((\d{1,9})(?:, ?(\d{1,9}))?\)|,? line (\d{1,9}))?"
_QUOTED = re.compile(r"""(?<!\w)(["'‘])([^"'‘’]{1,1024})["'’]""" + _PLACE)
_NAME = r"[\w.~@+%#=$/\\\[\]-]"
_BARE = re.compile(rf"(?<!{_NAME})()((?:[A-Za-z]:(?=[\\/]))?{_NAME}+){_PLACE}")
_PAIRS = {")": "(", "]": "[", "}": "{"}


class Link(NamedTuple):
    """An address or file location within a line."""

    start: int
    end: int
    url: str = ""
    path: str = ""  # as written; it is a link only if the file exists
    line: int = 0
    column: int = 0


def find_links(text: str) -> list[Link]:
    """Find a line's links, likeliest first.

    They may overlap: a quoted name, and each word in it.
    """
    urls = list(_urls(text))
    for link in urls:
        text = text[: link.start] + " " * (link.end - link.start) + text[link.end :]
    matches = (*_QUOTED.finditer(text), *_BARE.finditer(text))
    return [*urls, *filter(None, map(_path, matches))]


def _urls(text: str) -> Iterator[Link]:
    for match in _URL.finditer(text):
        url = _without_punctuation(match[0])
        if not url.endswith(("://", "mailto")):
            yield Link(match.start(), match.start() + len(url), url)
    for match in _LOCAL_SERVER.finditer(text):
        url = _without_punctuation(match[0])
        yield Link(match.start(), match.start() + len(url), f"http://{url}")


def _without_punctuation(url: str) -> str:
    """A closing bracket stays if the address opened it."""
    surplus = {close: url.count(close) - url.count(opening) for close, opening in _PAIRS.items()}
    end = len(url)
    while (last := url[end - 1]) in ".,;:!?'" or surplus.get(last, 0) > 0:
        surplus[last] = surplus.get(last, 0) - 1
        end -= 1
    return url[:end]


def _path(match: re.Match[str]) -> Link | None:
    quote, path, *numbers = match.groups()
    line, column, *_ = [*(int(number) for number in numbers if number), 0, 0]
    start, end = match.span(2)
    if not quote:
        if path.startswith("[") and not path.partition("]")[2].strip("."):
            start, path = start + 1, path[1:].partition("]")[0]
        path = path if line else path.rstrip(".")
    if not path.strip("./\\~-= "):
        return None
    end = match.end() if line else start + len(path)
    return Link(start, end, "", path, line, column)
