"""A terminal that the keeper owns, as the window uses it."""

import contextlib
import sys
import threading
from collections import deque
from typing import Any, NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts import processes
from terax_qt.hosts.keeper import records
from terax_qt.hosts.keeper.channel import Channel, Message
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.keeper.records import Record

IDLE_SECONDS = 24 * 3600
# Output that has been read and not yet parsed, and the room that the ring keeps clear.
_RING_SLACK_BYTES = 7 << 18


class Limits(NamedTuple):
    """How much output is kept, and for how long."""

    step_bytes: int  # between checkpoints; a replay has at least this much output as it came
    backlog_bytes: int  # of output while no window is attached
    idle_seconds: float = IDLE_SECONDS
    shares: bool = sys.platform != "win32"  # whether the window can read the terminal itself

    @classmethod
    def for_scrollback(cls, rows: int) -> "Limits":
        step = min(max(rows * 100, 1 << 20), 16 << 20)
        return cls(step, 4 * step)

    @property
    def ring_bytes(self) -> int:
        return (2 * self.step_bytes + _RING_SLACK_BYTES) * self.shares


class KeptPty:
    """The base of the two ways to use it. Each is a `Pty`, and comes with the earlier output."""

    def __init__(self, keeper: Keeper, id: str, limits: Limits, channel: Channel, reply: Message):
        self.id, self.pid = id, int(reply.fields["pid"])
        earlier, count = records.unpack(reply.data), reply.fields["seen"]
        self.seen, self.missed = earlier[:count], earlier[count:]  # by an earlier window
        self.is_whole: bool = reply.fields["whole"]  # whether they are the output as it came
        # Where checkpoints are due: a count of the bytes read, and the offset to name.
        self.due = deque[tuple[int, int]]()
        self._keeper, self._channel, self._step = keeper, channel, limits.step_bytes
        self._delivered = self._last_due = 0
        self._summary: list[Record] | None = None
        self._closing = threading.Lock()
        self._exit_code: int | None = None

    def is_kept(self) -> bool:
        """Whether the keeper is still there."""
        return self._exit_code is None and self._tell(verb="describe", about={})

    def describe(self, about: dict[str, Any]) -> None:
        """Add to what the next window is told about the session."""
        self._tell(verb="describe", about=about)

    def checkpoint(self, offset: int, summary: list[Record], tail: Record) -> None:
        """Have the keeper replace all output before `offset` with `summary` and `tail`."""
        same, self._summary = summary == self._summary, summary
        packed = records.pack([tail] if same else [*summary, tail])
        self._tell(packed, verb="checkpoint", offset=offset, same=same)

    def insert(self, data: bytes) -> None:
        """Keep a few bytes as if the program had written them."""
        raise NotImplementedError

    def detach(self) -> None:
        """Let go, and leave the program running. `close` then does nothing."""
        with self._closing:
            if self._exit_code is None:
                self._exit_code = 0
                self._release()
                self._channel.close()

    def close(self) -> int:
        with self._closing:
            if self._exit_code is None:
                self._release()
                code = None
                with contextlib.suppress(TeraxError, OSError):
                    code = self._keeper.end([self.id]).get(self.id)
                self._exit_code = self._end_alone() if code is None else code
                self._channel.close()
            return self._exit_code

    def read(self, timeout: float | None = None) -> bytes | None:
        raise NotImplementedError

    def write(self, data: bytes) -> None:
        raise NotImplementedError

    def resize(self, cols: int, rows: int, width_px: int = 0, height_px: int = 0) -> None:
        raise NotImplementedError

    def foreground_job(self) -> str | None:
        raise NotImplementedError

    def background_job(self) -> str | None:
        raise NotImplementedError

    def folder(self) -> str | None:
        return processes.folder_of(self.pid)

    def _release(self) -> None:
        """Stop reading."""
        raise NotImplementedError

    def _end_alone(self) -> int:
        """End a session that the keeper no longer has, and return an exit code."""
        raise NotImplementedError

    def _note_read(self, length: int, offset: int) -> None:
        self._delivered += length
        if offset - self._last_due >= self._step:
            self._last_due = offset
            self.due.append((self._delivered, offset))

    def _tell(self, data: bytes = b"", /, **fields: object) -> bool:
        try:
            self._channel.send(data, **fields)
        except TimeoutError:  # part of a message has gone, so no more can follow
            self._channel.close()
        except OSError:
            pass
        else:
            return True
        return False
