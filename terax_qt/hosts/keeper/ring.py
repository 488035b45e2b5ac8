"""Shared memory that a window reads a terminal's output into, for the keeper to find after a crash.

The system moves the bytes from the terminal into the ring in one call, so no moment has them in the
window alone. The room ahead is zero: output whose header was never written is found by that.
An offset counts from the start, and goes on growing when the ring wraps.
"""

import mmap
import os
import sys
import time

from terax_qt.hosts.keeper.records import HEADER, Record

assert sys.platform != "win32"

MAX_READ_BYTES = 1 << 16
_ROOM = HEADER.size + MAX_READ_BYTES
_ZEROS = memoryview(bytes(_ROOM))


def new_memory(size: int) -> int:
    """Return a descriptor of memory that has no name, and is on no disk."""
    if hasattr(os, "memfd_create"):
        descriptor: int = os.memfd_create("terax-qt-output")
    else:
        import _posixshmem  # type: ignore[import-not-found, unused-ignore]

        name = f"/terax-{os.urandom(8).hex()}"
        descriptor = _posixshmem.shm_open(name, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600)
        _posixshmem.shm_unlink(name)
    os.ftruncate(descriptor, size)
    return descriptor


class Ring:
    """The window's view of the memory."""

    def __init__(self, descriptor: int, size: int) -> None:
        self._size, self.offset = size, 0
        self._memory = memoryview(mmap.mmap(descriptor, size))
        self._zeroed = 0
        self._clear_room(0)

    def room(self) -> memoryview:
        """Where the next output goes."""
        start = self.offset % self._size
        return self._memory[start + HEADER.size : start + _ROOM]

    def commit(self, length: int, cols: int, rows: int) -> None:
        """Make a record of the first `length` bytes of the room."""
        start, following = self.offset % self._size, _after(self.offset, length, self._size)
        self._clear_room(following)
        self._memory[start : start + HEADER.size] = HEADER.pack(time.time(), cols, rows, length)
        self.offset = following

    def _clear_room(self, offset: int) -> None:
        # Writing also maps the pages. A read that faults while its process is killed loses bytes.
        start, self._zeroed = max(self._zeroed, offset), offset + _ROOM
        at, count = start % self._size, self._zeroed - start
        self._memory[at : at + count] = _ZEROS[:count]


def read_ring(descriptor: int, size: int, offset: int, grid: tuple[int, int]) -> list[Record]:
    """Return the records from `offset` on, once the window has gone."""
    records, end = [], offset + size
    with mmap.mmap(descriptor, size) as memory:
        while offset < end:
            start = offset % size + HEADER.size
            moment, cols, rows, length = HEADER.unpack_from(memory, start - HEADER.size)
            if not 0 < length <= MAX_READ_BYTES:
                if unfinished := memory[start : start + MAX_READ_BYTES].rstrip(b"\0"):
                    records.append(Record(time.time(), *grid, unfinished))
                break
            records.append(Record(moment, cols, rows, memory[start : start + length]))
            offset = _after(offset, length, size)
    return records


def _after(offset: int, length: int, size: int) -> int:
    """Where the record after this one starts. None wraps around the ring's end."""
    following = offset + HEADER.size + length
    left = size - following % size
    return following if left >= _ROOM else following + left
