"""Reads a child's output as it arrives."""

import contextlib
from typing import IO


def read_some(pipe: IO[bytes] | None) -> bytes:
    """Read what has arrived. It is empty at the end, and once the pipe has been closed."""
    with contextlib.suppress(OSError, ValueError):
        return bytes(getattr(pipe, "read1", pipe.read)(1 << 16)) if pipe else b""
    return b""
