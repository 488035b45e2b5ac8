"""A kept terminal whose descriptor the window holds. Linux and macOS."""

import os
import sys
import threading

from terax_qt.hosts import processes
from terax_qt.hosts.keeper.channel import Channel, Message
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.keeper.kept_pty import KeptPty, Limits

assert sys.platform != "win32"

from terax_qt.hosts.keeper.ring import Ring  # noqa: E402
from terax_qt.hosts.unix_pty import PtyMaster  # noqa: E402


class SharedPty(KeptPty):
    """The window reads and writes the terminal itself, and the keeper sleeps."""

    def __init__(self, keeper: Keeper, id: str, limits: Limits, channel: Channel, reply: Message):
        super().__init__(keeper, id, limits, channel, reply)
        terminal, memory = reply.descriptors
        self._ring, self._filling = Ring(memory, limits.ring_bytes), threading.Lock()
        os.close(memory)
        self._master = PtyMaster(terminal, self.pid)
        self._grid = self._master.grid()

    def read(self, timeout: float | None = None) -> bytes | None:
        return self._master.read(timeout, self._read_into_ring)

    def write(self, data: bytes) -> None:
        self._master.write(data)

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None:
        self._grid = cols, rows
        self._master.resize(cols, rows, width_px, height_px)

    def insert(self, data: bytes) -> None:
        with self._filling:
            self._ring.room()[: len(data)] = data
            self._ring.commit(len(data), *self._grid)

    def foreground_job(self) -> str | None:
        return self._master.foreground_job()

    def background_job(self) -> str | None:
        return self._master.background_job()

    def _read_into_ring(self) -> bytes:
        with self._filling:
            room = self._ring.room()
            if length := self._master.read_into(room):
                self._ring.commit(length, *self._grid)
                self._note_read(length, self._ring.offset)
            return bytes(room[:length])

    def _release(self) -> None:
        self._master.release()

    def _end_alone(self) -> int:
        self._master.end_session(lambda: processes.is_running(self.pid))
        return 0
