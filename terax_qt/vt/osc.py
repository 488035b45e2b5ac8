"""Takes chosen OSC sequences out of the stream, so that they work alike on every engine."""

import re
from collections.abc import Callable

from terax_qt.vt.event import Event

MAX_PAYLOAD_BYTES = 1 << 20
_END = re.compile(b"[\x07\x18\x1a\x1b]")
_MAY_START = re.compile(rb"\x1b(?:\][0-9]{0,8})?\Z")
_STRING_TERMINATOR = b"\x1b\\"


class OscRouter:
    """Takes hooked OSC sequences out of the stream, and passes all else to `feed`, in order."""

    def __init__(self, feed: Callable[[bytes], None]) -> None:
        self._feed = feed
        self._hooks: dict[int, Event[[bytes]]] = {}
        self._start = re.compile(b"(?!)")
        self._undecided = b""
        self._open: Event[[bytes]] | None = None
        self._payload = bytearray()

    def hook(self, number: int, listener: Callable[[bytes], object]) -> Callable[[], None]:
        disconnect = self._hooks.setdefault(number, Event()).connect(listener)
        self._start = re.compile(rb"\x1b\](%b);" % b"|".join(b"%d" % n for n in self._hooks))
        return disconnect

    def feed(self, data: bytes) -> None:
        data, self._undecided = self._undecided + data, b""
        at = 0 if self._open is None else self._collect(data, 0)
        # Looking for one rare byte is many times faster than the pattern.
        if b"]" in data:
            while found := self._start.search(data, at):
                # The ESC that is taken out would have ended any unfinished sequence.
                self._feed(data[at : found.start()] + _STRING_TERMINATOR)
                self._open = self._hooks[int(found[1])]
                at = self._collect(data, found.end())
        if undecided := _MAY_START.search(data, max(at, len(data) - 10)):
            data, self._undecided = data[: undecided.start()], undecided[0]
        if at < len(data):
            self._feed(data[at:])

    def _collect(self, data: bytes, at: int) -> int:
        """Add to the open sequence, and return where the stream goes on."""
        end = _END.search(data, at)
        if len(self._payload) <= MAX_PAYLOAD_BYTES:
            self._payload += data[at : end.start() if end else None]
        if not end:
            return len(data)
        hook, payload, self._open = self._open, bytes(self._payload), None
        self._payload.clear()
        if hook and end[0] in b"\x07\x1b" and len(payload) <= MAX_PAYLOAD_BYTES:
            hook.emit(payload)
        return end.start() if end[0] == b"\x1b" else end.end()
