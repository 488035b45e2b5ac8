"""A reentrant lock that a busy thread can hand over.

A thread that releases an ordinary lock has it back before a waiting one wakes, so a flood could
keep a key or a frame waiting for a tenth of a second.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class YieldingLock:
    """A lock that its holder can yield to a waiting thread."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._queue = threading.Lock()  # held by the thread that is next

    def __enter__(self) -> None:
        if not self._lock.acquire(blocking=False):
            with self._queue:
                self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Let go of the lock for slow work. The caller must hold it exactly once."""
        self._lock.release()
        try:
            yield
        finally:
            self.__enter__()

    def give_way(self) -> None:
        """Return once the thread that is next has the lock. Call it without holding the lock."""
        with self._queue:
            pass
