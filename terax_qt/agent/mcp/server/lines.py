"""A stream's output as numbered lines, of which the latest are kept. Safe on any thread."""

import itertools
import re
import threading
from collections import deque

from terax_qt.services.secrets.redact import MARK
from terax_qt.shell.execution.output import plain_text
from terax_qt.shell.secrets.output import PatchFilter, redact_output

KEPT_CHARACTERS = 2_000_000
MAX_LINE_BYTES = 16_000
_LINE_OVERHEAD = 30
_MAX_KEY_LINES = 200
_KEY_LINE = re.compile(r"[A-Za-z\d+/]{40,}=*|(?<![^\s:|])[A-Za-z\d+/]+=+$|^[A-Za-z\d+/]{4,}$")


class LineBuffer:
    """Keeps the latest lines of a stream, to be read by number."""

    def __init__(self) -> None:
        self.bytes_seen = 0
        self._lock = threading.Lock()
        self._lines: deque[str] = deque()
        self._first, self._size = 1, 0
        self._unfinished = b""
        self._key_lines_left = 0
        self._patches = PatchFilter()

    def feed(self, data: bytes) -> None:
        with self._lock:
            *whole, rest = (self._unfinished + data).split(b"\n")
            if len(rest) > MAX_LINE_BYTES:
                whole, rest = [*whole, rest], b""
            self._unfinished = rest
            self._add(whole)
            self.bytes_seen += len(data)

    def finish(self) -> None:
        with self._lock:
            self._add([self._unfinished] if self._unfinished else [])
            self._unfinished = b""

    def after(self, number: int, room: int) -> tuple[list[tuple[int, str]], int]:
        """Return the later lines that fit in `room` characters, and the newest line's number."""
        found: list[tuple[int, str]] = []
        with self._lock:
            skipped = max(number + 1 - self._first, 0)
            for entry in enumerate(
                itertools.islice(self._lines, skipped, None), self._first + skipped
            ):
                if (room := room - len(entry[1]) - _LINE_OVERHEAD) < 0 and found:
                    break
                found.append(entry)
            newest = self._first + len(self._lines) - 1
        return [(number, redact_output(text)) for number, text in found], newest

    def _add(self, whole: list[bytes]) -> None:
        if not whole:
            return
        for text in plain_text(b"\n".join(whole)).split("\n"):
            text = self._patches.mask(text)
            if len(text) > MAX_LINE_BYTES:
                text = f"{text[:MAX_LINE_BYTES]}[… {len(text) - MAX_LINE_BYTES:,} more characters]"
            # Alone, a line of a private key has no shape to be known by.
            if "PRIVATE KEY" in text:
                self._key_lines_left = _MAX_KEY_LINES * ("BEGIN" in text and "END" not in text)
            elif self._key_lines_left:
                self._key_lines_left, text = self._key_lines_left - 1, _KEY_LINE.sub(MARK, text)
            self._lines.append(text)
            self._size += len(text) + _LINE_OVERHEAD
        while self._size > KEPT_CHARACTERS:
            self._size -= len(self._lines.popleft()) + _LINE_OVERHEAD
            self._first += 1
