"""Find and replace in one text. Patterns see each line ending as LF; positions are UTF-8 bytes."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

import regex

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.services.files.edits import Edit, byte_size
from terax_qt.services.files.lines import keep_line_endings

MAX_MATCHES = 20_000  # listed at once; past it, the list is of those around the caret
MAX_SEPARATE_EDITS = 2000  # more become one, which is quicker but moves folds and marks
MAX_PATTERN = 10_000
TIMEOUT_SECONDS = 3
TIMEOUT_SECONDS_PER_MEGABYTE = 0.5
_REFERENCE = re.compile(r"[$\\](\d{1,2})|\$\{(\w+)\}|\\g<(\w+)>|(\$[$&]|\\[nt\\$])")
_ESCAPES = {"$$": "$", "\\$": "$", "\\n": "\n", "\\t": "\t", "\\\\": "\\"}


class FindQuery(NamedTuple):
    """What to find, and how to match it."""

    text: str
    match_case: bool = False
    whole_word: bool = False
    is_regex: bool = False


class Match(NamedTuple):
    """Where one match is."""

    start: int
    end: int
    character: int  # where it starts in the text that patterns see


class Found(NamedTuple):
    """The matches near a position, and whether there are more."""

    matches: list[Match]
    more_before: bool = False
    more_after: bool = False


class Haystack:
    """A text that can be searched. It is cheap to make; its methods block."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def find(self, query: FindQuery, around: int, cancel: Cancel) -> Found:
        first = list(islice(self._search(query, cancel), MAX_MATCHES + 1))
        if len(first) <= MAX_MATCHES:
            return Found([match for match, _ in self._located(first)])
        middle, half = len(_normalised(self._data[:around])), MAX_MATCHES // 2
        before = list(islice(self._search(query, cancel, middle, backwards=True), half))
        after = list(islice(self._search(query, cancel, middle), half))
        matches = [match for match, _ in self._located([*reversed(before), *after])]
        return Found(matches, len(before) == half, len(after) == half)

    def replace(
        self,
        query: FindQuery,
        template: str,
        ending: str,
        cancel: Cancel,
        only: Match | None = None,
    ) -> tuple[list[Edit], int]:
        """The edits, and how many matches they replace."""
        hits = self._search(query, cancel, only.character if only else 0)
        edits: list[Edit] = []
        merged, count, done = bytearray(), 0, 0
        for match, hit in self._located(islice(hits, 1 if only else None)):
            new = expand(template, hit) if query.is_regex else template
            if "\n" in new:
                old = self._data[match.start : match.end].decode(errors="replace")
                new = keep_line_endings(old, new, ending)
            count += 1
            if count <= MAX_SEPARATE_EDITS:
                edits.append((match.start, match.end, new))
            if count > 1:
                merged += self._data[done : match.start]
            merged += new.encode(errors="replace")
            done = match.end
        if count > MAX_SEPARATE_EDITS:
            edits = [(edits[0][0], done, merged.decode(errors="replace"))]
        return edits, count

    @cached_property
    def _text(self) -> str:
        return _normalised(self._data)

    @cached_property
    def _after_crlf(self) -> list[int]:
        if b"\r\n" not in self._data:
            return []
        pieces = self._data.decode(errors="replace").split("\r\n")[:-1]
        return list(accumulate(len(piece) + 1 for piece in pieces))

    def _search(
        self, query: FindQuery, cancel: Cancel, start: int = 0, backwards: bool = False
    ) -> Iterator[regex.Match[str]]:
        seconds = TIMEOUT_SECONDS + TIMEOUT_SECONDS_PER_MEGABYTE * (len(self._data) >> 20)
        first, end = (0, start) if backwards else (start, None)
        pattern = compile_query(query, backwards)
        try:
            for hit in pattern.finditer(self._text, first, end, concurrent=True, timeout=seconds):
                cancel.check()
                yield hit
        except TimeoutError:
            raise TeraxError(f"The search was stopped after {seconds:g} s") from None

    def _located(
        self, hits: Iterable[regex.Match[str]]
    ) -> Iterator[tuple[Match, regex.Match[str]]]:
        text, crlfs = self._text, self._after_crlf
        character = size = 0

        def locate(index: int) -> int:
            nonlocal character, size
            size += index - character if text.isascii() else byte_size(text[character:index])
            character = index
            return size + bisect_right(crlfs, index)

        for hit in hits:
            yield Match(locate(hit.start()), locate(hit.end()), hit.start()), hit


def _normalised(data: bytes) -> str:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.decode(errors="replace")


def compile_query(query: FindQuery, backwards: bool = False) -> regex.Pattern[str]:
    if len(query.text) > MAX_PATTERN:
        raise TeraxError(f"A search can have at most {MAX_PATTERN:,} characters")
    source = query.text if query.is_regex else regex.escape(query.text)
    if query.whole_word:
        source = rf"(?<!\w)(?:{source})(?!\w)"
    flags = regex.MULTILINE | (0 if query.match_case else regex.IGNORECASE)
    try:
        return regex.compile(source, flags | (regex.REVERSE if backwards else 0))
    except (regex.error, RecursionError, ValueError) as error:
        raise TeraxError(f"Not a regular expression: {error}") from None


def expand(template: str, hit: regex.Match[str]) -> str:
    def resolve(reference: re.Match[str]) -> str:
        if escape := reference[4]:
            return _ESCAPES.get(escape, hit[0])
        name = reference[1] or reference[2] or reference[3]
        try:
            return hit[int(name) if name.isdecimal() else name] or ""
        except IndexError:
            raise TeraxError(f"The pattern has no group {name}") from None

    return _REFERENCE.sub(resolve, template)
