"""Turns positions in a dev server's scripts into positions in their sources."""

import json
import posixpath
import re
import string
from collections.abc import Iterator
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import urlopen

MAX_BYTES, SECONDS = 50_000_000, 10
_DIGITS = {
    digit: n
    for n, digit in enumerate(
        string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    )
}
_POSITION = re.compile(r"(http://[^\s()]+?):(\d{1,9})(?::(\d{1,9}))?(?=[\s)]|$)")


class SourceMaps:
    """Reads from one server alone, whatever a page or a script names. Its methods block."""

    def __init__(self, page_url: str) -> None:
        self._server = urlsplit(page_url).netloc
        self._maps: dict[str, tuple[str, dict[str, Any]] | None] = {}

    def translate(self, text: str) -> str:
        """Replace each `URL:line:column` in a message or a stack."""
        return _POSITION.sub(self._source_of, text)

    def _source_of(self, position: re.Match[str]) -> str:
        url, line, column = position[1], int(position[2]), int(position[3] or 0)
        if urlsplit(url).netloc != self._server:
            return position[0]
        with suppress(OSError, HTTPException, ValueError, LookupError, TypeError, RecursionError):
            if url not in self._maps:
                self._maps[url] = None
                self._maps[url] = self._map_of(url)
            if (found := self._maps[url]) and (at := look_up(found[1]["mappings"], line, column)):
                source = posixpath.join(
                    found[1].get("sourceRoot") or "", found[1]["sources"][at[0]]
                )
                return f"{_path(urljoin(found[0], source))}:{at[1]}:{at[2]}"
        return _path(url) + position[0][len(url) :]

    def _map_of(self, url: str) -> tuple[str, dict[str, Any]] | None:
        named = re.findall(rb"//[#@] sourceMappingURL=(\S+)", self._get(url))[-1].decode()
        if named.startswith("data:"):
            with urlopen(named) as inline:
                return url, json.load(inline)
        return urljoin(url, named), json.loads(self._get(urljoin(url, named)))

    def _get(self, url: str) -> bytes:
        if (parts := urlsplit(url)).netloc != self._server:
            raise ValueError("another server")
        with closing(HTTPConnection(self._server, timeout=SECONDS)) as connection:
            connection.request("GET", parts._replace(scheme="", netloc="").geturl())
            return connection.getresponse().read(MAX_BYTES)


def _path(url: str) -> str:
    """From the project's root, but for what Vite serves from elsewhere."""
    path = posixpath.normpath(unquote(urlsplit(url).path) or "/").lstrip("/")
    return path.removeprefix("@fs") or url


def look_up(mappings: str, line: int, column: int) -> tuple[int, int, int] | None:
    """The source's index, line and column. They count from 1; column 0 means the line's first."""
    source = [0, 0, 0]
    found = None
    for number, row in enumerate(mappings.split(";", line)[:line], 1):
        at = 0
        for segment in filter(None, row.split(",")):
            step, *moves = _numbers(segment)
            if number == line and found and at + step >= column:
                break
            at += step
            if moves:
                source = [old + move for old, move in zip(source, moves, strict=False)]
                found = (source[0], source[1] + 1, source[2] + 1) if number == line else None
    return found


def _numbers(segment: str) -> Iterator[int]:
    """Decode base-64 VLQ: five bits a digit, and the sign in the lowest bit."""
    value = shift = 0
    for digit in map(_DIGITS.__getitem__, segment):
        value, shift = value | (digit & 31) << shift, shift + 5
        if digit < 32:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0
