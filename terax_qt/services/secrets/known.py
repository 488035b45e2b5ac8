"""The secret values that this process has learned. They are kept in memory and never stored.

A search costs about the same for any number of values: it looks up every eighth position of the
text in an index of the values' eight-byte pieces, and compares only around a hit.
"""

import base64
import itertools
import json
import re
import sys
import threading
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from terax_qt.services.secrets.heuristics import looks_random

MARK = "[redacted]"
# A part of a random value that is this long is masked too, since output is cut and wrapped.
MIN_PART = 16
_PIECE = 8
# Past this many pieces, further values are only found whole, which takes less memory.
_MAX_PIECES = 200_000

Span = tuple[int, int]
_lock = threading.Lock()
_values: set[str] = set()
_short: list[bytes] = []
_pieces: dict[int, list[tuple[bytes, int]]] = {}  # each with its value and its offset there


def add(values: Iterable[str]) -> None:
    """Learn values, each with the spellings that it has in JSON, a URL, a shell and base64."""
    with _lock:
        for value in set(values) - _values:
            _values.add(value)
            for spelling in _spellings(value):
                _index(_encode(spelling), in_parts=spelling == value and looks_random(value))


def forget_all() -> None:
    with _lock:
        _values.clear()
        _short.clear()
        _pieces.clear()


def mask_known(text: str) -> str:
    """Replace the learned values in `text` with `MARK`."""
    if not _values:
        return text
    data = _encode(text)
    with _lock:
        spans = sorted({*_short_spans(data), *_long_spans(data)})
    if not spans:
        return text
    kept, done = [], 0
    for start, end in spans:
        if start >= done:
            kept.append(data[done:start])
        done = max(done, end)
    return MARK.encode().join([*kept, data[done:]]).decode(errors="surrogatepass")


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _spellings(value: str) -> set[str]:
    return {
        value,
        json.dumps(value)[1:-1],
        json.dumps(value, ensure_ascii=False)[1:-1],
        re.sub(r'([$"\\`])', r"\\\1", value),
        quote(_encode(value), safe=""),
        base64.b64encode(_encode(value)).decode().rstrip("="),
    }


def _index(value: bytes, in_parts: bool) -> None:
    if len(value) < MIN_PART:
        _short.append(value)
        return
    in_parts = in_parts and value.isascii() and len(_pieces) < _MAX_PIECES
    # Wherever a value stands, one of its first eight pieces is at a position that is looked up.
    for offset in range(len(value) - _PIECE + 1 if in_parts else _PIECE):
        piece = int.from_bytes(value[offset : offset + _PIECE], sys.byteorder)
        entries = _pieces.setdefault(piece, [])
        if offset < _PIECE or not entries:
            entries.append((value, offset))


def _short_spans(data: bytes) -> Iterator[Span]:
    for value in _short:
        start = data.find(value)
        while start >= 0:
            end = start + len(value)
            if not _continues(value, data[start - 1 : start] + data[end : end + 1]):
                yield start, end
            start = data.find(value, end)


def _continues(value: bytes, neighbours: bytes) -> bool:
    """Whether a value that is a word or a number stands inside a longer one."""
    if value.isdigit():
        return bool(re.search(rb"\d", neighbours))
    return value.isalpha() and value.islower() and bool(re.search(rb"[a-z]", neighbours))


def _long_spans(data: bytes) -> Iterator[Span]:
    pieces = memoryview(data)[: len(data) // _PIECE * _PIECE].cast("Q")
    found: Span = 0, 0
    for number in itertools.compress(itertools.count(), map(_pieces.__contains__, pieces)):
        position = number * _PIECE
        entries = _pieces[pieces[number]]
        for value, offset in entries:
            start = position - offset
            whole = start, start + len(value)
            if start >= 0 and whole != found and data.startswith(value, start):
                yield (found := whole)
        inside = found[0] <= position and position + _PIECE <= found[1]
        if not inside and (part := _shared_part(data, position, *entries[0])):
            yield (found := part)


def _shared_part(data: bytes, position: int, value: bytes, offset: int) -> Span | None:
    """What the text and the value have in common around one piece, if that gives much away."""
    shift = position - offset
    start, end = position, position + _PIECE
    first, last = max(shift, 0), min(shift + len(value), len(data))
    while start > first and data[start - 1] == value[start - 1 - shift]:
        start -= 1
    while end < last and data[end] == value[end - shift]:
        end += 1
    part = data[start:end]
    if len(part) >= MIN_PART and part.isascii() and looks_random(part.decode()):
        return start, end
    return None
