"""A command's output in bounded memory, and as plain text."""

import re
from typing import NamedTuple

KEPT_BYTES = 256 * 1024
_ESCAPES = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"
    r"|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"
)
_TIMES = re.compile(r"(?<!\d)\d++(?:[.:]\d+| ?ms)|\b0x[0-9a-f]{6,}")


class Outcome(NamedTuple):
    """What a finished command printed and returned."""

    output: str
    exit_code: int | None  # None when the time ran out
    cwd: str
    truncated: bool = False
    notes: tuple[str, ...] = ()
    blocked: bool = False  # the sandbox took back part of what it did


def plain_text(data: bytes) -> str:
    """Remove colours, and keep only the last state of a progress line."""
    lines = _ESCAPES.sub("", data.decode(errors="replace")).split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)


def without_times(text: str) -> str:
    """Remove durations, clock times and addresses, so that two runs can be compared."""
    return _TIMES.sub("", text)


def head_and_tail(text: str, limit: int) -> str:
    """Cut the middle out, at line ends where there are some. Errors tend to come last."""
    if len(text) <= limit:
        return text
    head, tail = text[: limit // 3], text[-(limit - limit // 3) :]
    if (end := head.rfind("\n")) > len(head) // 2:
        head = head[:end]
    if 0 <= (start := tail.find("\n")) < len(tail) // 2:
        tail = tail[start + 1 :]
    return f"{head}\n[… {len(text) - len(head) - len(tail):,} characters left out …]\n{tail}"


class Capture:
    """Keeps the start and the end of a stream."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._tail = bytearray()
        self._dropped = 0

    @property
    def truncated(self) -> bool:
        return self._dropped > 0

    def add(self, data: bytes) -> None:
        room = KEPT_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        if (excess := len(self._tail) - KEPT_BYTES) > 0:
            del self._tail[:excess]
            self._dropped += excess

    def text(self) -> str:
        gap = f"\n[… {self._dropped:,} bytes left out …]\n".encode() if self._dropped else b""
        return plain_text(bytes(self._head + gap + self._tail))
