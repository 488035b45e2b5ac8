"""Takes chosen sequences out of the stream, so that they work alike on every engine."""

import re
from collections.abc import Callable

from terax_qt.vt.event import Event

MAX_PAYLOAD_BYTES = 1 << 20
_END = re.compile(b"[\x07\x18\x1a\x1b]")
# The start of a sequence, or of a flag's letter, that the next read may complete.
_UNFINISHED = re.compile(rb"(?:\x1b(?:[]P[][0-9;?]*[!*]?)?|\xf0(?:\x9f\x87?)?)\Z")
_LONGEST_START = 48
_STRING_TERMINATOR = b"\x1b\\"

Listener = Callable[[bytes], object]


class Router:
    """Calls listeners for the hooked sequences, and passes all else to `feed`, in order."""

    def __init__(self, feed: Callable[[bytes], None]) -> None:
        self._feed = feed
        self._hooks: dict[bytes, tuple[Event[[bytes]], int]] = {}
        self._search: Callable[[bytes, int], re.Match[bytes] | None] | None = None
        self._undecided = b""
        self._open: tuple[Event[[bytes]], int] | None = None
        self._payload = bytearray()

    def hook(
        self, number: int, listener: Listener, limit: int = MAX_PAYLOAD_BYTES
    ) -> Callable[[], None]:
        """Listen for the payloads of one OSC number."""
        return self.hook_pattern(rb"\]%d;" % number, listener, limit)

    def hook_pattern(
        self, pattern: bytes, listener: Listener, limit: int = 0
    ) -> Callable[[], None]:
        """Listen for what follows ESC, if it matches `pattern`, which captures no group.

        With a `limit`, the match starts a string, and the listener gets the rest of that instead.
        """
        event, _ = self._hooks.setdefault(pattern, (Event(), limit))
        self._search = None
        return event.connect(listener)

    @property
    def in_string(self) -> bool:
        """Whether the stream has stopped inside a hooked string."""
        return self._open is not None

    def feed(self, data: bytes) -> None:
        data, self._undecided = self._undecided + data, b""
        at = 0 if self._open is None else self._collect(data, 0)
        # Looking for one byte is many times faster than the pattern.
        while data.find(b"\x1b", at) >= 0 and (found := self._find(data, at)):
            # The ESC that is taken out would have ended any unfinished sequence.
            self._feed(data[at : found.start()] + _STRING_TERMINATOR)
            at, (event, limit) = found.end(), [*self._hooks.values()][(found.lastindex or 0) - 1]
            if limit:
                self._open = event, limit
                at = self._collect(data, at)
            else:
                event.emit(found[0][1:])
        if undecided := _UNFINISHED.search(data, max(at, len(data) - _LONGEST_START)):
            data, self._undecided = data[: undecided.start()], undecided[0]
        if at < len(data):
            self._feed(data[at:])

    def _find(self, data: bytes, at: int) -> re.Match[bytes] | None:
        if not self._search:
            # A flood's sequences are mostly colours and places. Rule those out in one step.
            shortcut = rb"(?!\[[0-9;]*+[mH])"
            choices = b"|".join(b"(?:%b)()" % pattern for pattern in self._hooks)
            self._search = re.compile(b"\x1b%b(?:%b)" % (shortcut, choices)).search
        return self._search(data, at)

    def _collect(self, data: bytes, at: int) -> int:
        """Add to the open string, and return where the stream goes on."""
        assert self._open
        end, (event, limit) = _END.search(data, at), self._open
        if len(self._payload) <= limit:
            self._payload += data[at : end.start() if end else None]
        if not end:
            return len(data)
        payload, self._open = bytes(self._payload), None
        self._payload.clear()
        if end[0] in b"\x07\x1b" and len(payload) <= limit:
            event.emit(payload)
        return end.start() if end[0] == b"\x1b" else end.end()
