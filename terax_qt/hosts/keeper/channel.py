"""One connection between a window and the keeper. A message is JSON, with bytes beside it."""

import contextlib
import json
import os
import socket
import struct
import sys
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

VERSION = 1
MAX_MESSAGE_BYTES = 1 << 29
_SIZES = struct.Struct("!II")


class Message(NamedTuple):
    """What one side says to the other."""

    fields: dict[str, Any]
    data: bytes = b""
    descriptors: Sequence[int] = ()


class Channel:
    """One thread may receive, and any may send. A closed channel raises `ConnectionError`."""

    def __init__(self) -> None:
        self._sending = threading.Lock()

    def send(self, data: bytes = b"", descriptors: Sequence[int] = (), /, **fields: object) -> None:
        text = json.dumps(fields).encode()
        with self._sending:
            self._write(_SIZES.pack(len(text), len(data)) + text + data, descriptors)

    def receive(self) -> Message:
        raise NotImplementedError

    def set_timeout(self, seconds: float | None) -> None:
        """Make a longer wait for the other side raise `TimeoutError`."""
        raise NotImplementedError

    def close(self) -> None:
        """Close it, which also ends another thread's wait."""
        raise NotImplementedError

    def _write(self, frame: bytes, descriptors: Sequence[int]) -> None:
        raise NotImplementedError


if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection

    class PipeChannel(Channel):
        """A channel over a named pipe."""

        def __init__(self, pipe: "PipeConnection[Any, Any]") -> None:
            super().__init__()
            self._pipe = pipe
            self._timeout: float | None = None

        def receive(self) -> Message:
            try:
                arrived = self._timeout is None or self._pipe.poll(self._timeout)
                frame = self._pipe.recv_bytes(MAX_MESSAGE_BYTES) if arrived else b""
            except (EOFError, OSError) as error:
                raise ConnectionResetError from error
            if not frame:
                raise TimeoutError
            end = _SIZES.size + _SIZES.unpack_from(frame)[0]
            return Message(json.loads(frame[_SIZES.size : end]), frame[end:])

        def set_timeout(self, seconds: float | None) -> None:
            self._timeout = seconds

        def close(self) -> None:
            self._pipe.close()

        def _write(self, frame: bytes, descriptors: Sequence[int]) -> None:
            self._pipe.send_bytes(frame)

else:

    class SocketChannel(Channel):
        """A channel over a Unix socket, which can also carry descriptors."""

        def __init__(self, connection: socket.socket) -> None:
            super().__init__()
            self._socket = connection

        def receive(self) -> Message:
            head, descriptors, _, _ = socket.recv_fds(self._socket, _SIZES.size, 2)
            try:
                for descriptor in descriptors:
                    os.set_inheritable(descriptor, False)
                sizes = _SIZES.unpack(head + self._read(_SIZES.size - len(head)))
                if sum(sizes) > MAX_MESSAGE_BYTES:
                    raise ConnectionAbortedError("The message is too large")
                return Message(json.loads(self._read(sizes[0])), self._read(sizes[1]), descriptors)
            except BaseException:
                for descriptor in descriptors:
                    os.close(descriptor)
                raise

        def set_timeout(self, seconds: float | None) -> None:
            self._socket.settimeout(seconds)

        def close(self) -> None:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self._socket.close()

        def _write(self, frame: bytes, descriptors: Sequence[int]) -> None:
            sent = socket.send_fds(self._socket, [frame[:1]], descriptors) if descriptors else 0
            self._socket.sendall(memoryview(frame)[sent:])

        def _read(self, size: int) -> bytes:
            parts = []
            while size:
                parts.append(self._socket.recv(min(size, 1 << 20)))
                if not parts[-1]:
                    raise ConnectionResetError
                size -= len(parts[-1])
            return b"".join(parts)
