"""Feeding and draining a running git's pipes, each on a short-lived thread."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import IO

from terax_qt.hosts.pipes import read_some

MAX_MESSAGE_BYTES = 1 << 18


def in_background(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, name="git pipe", daemon=True)
    thread.start()
    return thread


def chunks(pipe: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: read_some(pipe), b"")


def feed(pipe: IO[bytes], data: bytes) -> None:
    with contextlib.suppress(OSError, ValueError), pipe:  # git may end before it has read all
        pipe.write(data)


def drain(pipe: IO[bytes], into: bytearray) -> None:
    for chunk in chunks(pipe):
        into += chunk


def collect(pipe: IO[bytes], into: bytearray, on_line: Callable[[str], object] | None) -> None:
    """Keeps the end of what git says, and reports its latest line."""
    for chunk in chunks(pipe):
        into += chunk
        del into[:-MAX_MESSAGE_BYTES]
        if on_line and (lines := into[-500:].decode(errors="replace").strip().splitlines()):
            on_line(lines[-1].strip())
