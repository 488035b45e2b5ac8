"""Takes all that waits on a non-blocking terminal, which hands over about 4 KB at a time."""

import contextlib
import os
import sys
from typing import Protocol

_UNBUFFERED = 2


class BulkReader(Protocol):
    """Reads a terminal's output in large pieces."""

    def read(self, size: int) -> bytes:
        """Return all that is waiting.

        Empty if nothing waits, or on an error, which the next ordinary read will meet.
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
        self._new_buffer = ctypes.create_string_buffer

    def read(self, size: int) -> bytes:
        buffer = self._new_buffer(size)
        return bytes(memoryview(buffer)[: self._libc.fread(buffer, 1, size, self._file)])

    def close(self) -> None:
        self._libc.fclose(self._file)


class _LoopReader:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def read(self, size: int) -> bytes:
        data = bytearray()
        with contextlib.suppress(OSError):
            while len(data) < size and (more := os.read(self._descriptor, size - len(data))):
                data += more
        return bytes(data)

    def close(self) -> None:
        pass
