"""Takes all that waits on a non-blocking terminal, which hands over about 4 KB at a time."""

import contextlib
import os
import sys
from typing import Protocol

assert sys.platform != "win32"

_UNBUFFERED = 2


class BulkReader(Protocol):
    """Reads a terminal's output in large pieces."""

    def read_into(self, buffer: memoryview) -> int:
        """Fill `buffer` with all that is waiting, and return how much that was.

        Zero if nothing waits, or on an error, which the next ordinary read will meet.
        """

    def close(self) -> None: ...


def bulk_reader(descriptor: int) -> BulkReader:
    return _StdioReader(descriptor) if sys.platform == "linux" else _LoopReader(descriptor)


class _StdioReader:
    """Reads through C's stdio.

    `fread` loops in C. In Python, each read would wait its turn for the interpreter.
    """

    def __init__(self, descriptor: int) -> None:
        import ctypes

        pointer, size = ctypes.c_void_p, ctypes.c_size_t
        self._libc = libc = ctypes.CDLL(None)
        libc.fdopen.restype, libc.fread.restype = pointer, size
        libc.fread.argtypes = pointer, size, size, pointer
        self._file = pointer(libc.fdopen(os.dup(descriptor), b"r"))
        if not self._file:
            raise MemoryError
        libc.setvbuf(self._file, None, _UNBUFFERED, size(0))
        self._ctypes = ctypes

    def read_into(self, buffer: memoryview) -> int:
        start = self._ctypes.addressof(self._ctypes.c_char.from_buffer(buffer))
        return int(self._libc.fread(start, 1, len(buffer), self._file))

    def close(self) -> None:
        self._libc.fclose(self._file)


class _LoopReader:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def read_into(self, buffer: memoryview) -> int:
        length = 0
        with contextlib.suppress(OSError):
            while length < len(buffer) and (more := os.readv(self._descriptor, [buffer[length:]])):
                length += more
        return length

    def close(self) -> None:
        pass
