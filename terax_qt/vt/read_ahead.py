"""Reads a program's output in bursts. In a flood, fetching and parsing take a core each."""

import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue

from terax_qt.hosts.base import Pty

# After a shorter first chunk, such as an echo, nothing more is expected.
BURST_CHUNK_BYTES = 1 << 10
FLOOD_CHUNK_BYTES = 1 << 15
QUIET_SECONDS = 0.002


def chunks(pty: Pty, read: Callable[[Pty], bytes | None], ahead: int) -> Iterator[bytes]:
    """Yield the output, and an empty chunk whenever it pauses. `read` waits for it to go on.

    From a large chunk until a pause, a thread stays `ahead` chunks ahead.
    """
    while data := read(pty):
        is_burst = len(data) >= BURST_CHUNK_BYTES
        while data and len(data) < FLOOD_CHUNK_BYTES:
            yield data
            data = pty.read(QUIET_SECONDS) if is_burst else None
        if data:
            yield from _flood(pty, data, ahead)
        yield b""


def _flood(pty: Pty, first: bytes, ahead: int) -> Iterator[bytes]:
    fetched, room = SimpleQueue[bytes | Exception | None](), SimpleQueue[bool]()

    def fetch() -> None:
        try:
            while room.get() and (data := pty.read(QUIET_SECONDS)):
                fetched.put(data)
        except Exception as error:
            fetched.put(error)
        fetched.put(None)

    for _ in range(ahead):
        room.put(True)
    threading.Thread(target=fetch, name="terminal-read-ahead", daemon=True).start()
    try:
        yield first
        while data := fetched.get():
            if isinstance(data, Exception):
                raise data
            room.put(True)
            yield data
    finally:
        room.put(False)
