"""Input on its way to the program. Callers never block, however slowly the program reads."""

import threading
from collections import deque

from terax_qt.hosts.base import Pty

CHUNK_BYTES = 4096
# A program that asks and never reads the answers must not fill the memory.
MAX_PENDING_REPLIES = 10_000


class Writer:
    """Queues input, and writes it to the PTY on its own thread."""

    def __init__(self) -> None:
        self._queue: deque[tuple[memoryview, bool]] = deque()
        self._changed = threading.Condition()
        self._stopped = False
        self.answers = True  # whether replies are sent

    def put(self, data: bytes, droppable: bool = False) -> None:
        with self._changed:
            if data and not self._stopped:
                self._queue.append((memoryview(data), droppable))
                self._changed.notify()

    def reply(self, data: bytes) -> None:
        if self.answers and len(self._queue) < MAX_PENDING_REPLIES:
            self.put(data)

    def drop_pastes(self) -> None:
        with self._changed:
            self._queue = deque(item for item in self._queue if not item[1])

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._queue.clear()
            self._changed.notify()

    def run(self, pty: Pty) -> None:
        while chunk := self._next_chunk():
            pty.write(chunk)

    def _next_chunk(self) -> bytes:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._stopped)
            if self._stopped:
                return b""
            data, droppable = self._queue.popleft()
            if len(data) > CHUNK_BYTES:
                self._queue.appendleft((data[CHUNK_BYTES:], droppable))
            return bytes(data[:CHUNK_BYTES])
