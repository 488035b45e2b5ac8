"""A kept terminal whose bytes pass through the keeper, as on Windows."""

import contextlib
import queue
import threading

from terax_qt.hosts import processes
from terax_qt.hosts.base import KEEPER_LOST
from terax_qt.hosts.keeper.channel import Channel, Message
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.keeper.kept_pty import KeptPty, Limits


class RelayedPty(KeptPty):
    """The keeper reads and writes for the window, because the terminal cannot be handed over."""

    def __init__(self, keeper: Keeper, id: str, limits: Limits, channel: Channel, reply: Message):
        super().__init__(keeper, id, limits, channel, reply)
        self._output = queue.Queue[bytes](16)
        self._is_released = self._has_exited = False
        channel.set_timeout(None)
        threading.Thread(target=self._receive, name="keeper-reader", daemon=True).start()

    def read(self, timeout: float | None = None) -> bytes | None:
        try:
            data = b"" if self._is_released else self._output.get(timeout=timeout)
        except queue.Empty:
            return None
        self._is_released |= not data
        self._note_read(len(data), self._delivered + len(data))
        return data

    def write(self, data: bytes) -> None:
        self._tell(data, verb="write")

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None:
        self._tell(verb="resize", size=[cols, rows, width_px, height_px])

    def insert(self, data: bytes) -> None:
        self._tell(data, verb="insert")

    def foreground_job(self) -> str | None:
        return processes.newest_child(self.pid)

    def background_job(self) -> str | None:
        return None

    def _release(self) -> None:
        self._is_released = True
        with contextlib.suppress(queue.Full):  # then the reader is not asleep
            self._output.put_nowait(b"")

    def _end_alone(self) -> int:
        return 0 if self._has_exited else KEEPER_LOST

    def _receive(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            while (message := self._channel.receive()).fields["verb"] != "exited":
                if message.data:
                    self._queue(message.data)
            self._has_exited = True
        self._queue(b"")

    def _queue(self, data: bytes) -> None:
        while not self._is_released:
            with contextlib.suppress(queue.Full):
                return self._output.put(data, timeout=1)
        return None
