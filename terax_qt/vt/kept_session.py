"""A session whose program the keeper owns, so that a later window can take it over.

The keeper holds the newest output as it came, and a new window parses it again. For all before
that, this sends checkpoints: the text, the shell's marks and the modes, as escape sequences.
"""

import threading
import time
from collections.abc import Callable

from terax_qt.hosts.base import Pty
from terax_qt.hosts.keeper.kept_pty import KeptPty
from terax_qt.hosts.keeper.records import OMITTED, Record
from terax_qt.vt import summary
from terax_qt.vt.session import PtySession

# Copying the text takes milliseconds, so in a flood a checkpoint has an older copy, and says so.
TEXT_SECONDS = 2
MAX_TAIL_BYTES = 4096
REDRAW_SECONDS = 0.15
_SKIP_STRING = b"\x1b]7719;"  # nothing has this number


class KeptSession(PtySession):
    """`find_kept` gives the keeper's terminal once the PTY is open, or None if it has none."""

    def __init__(self, engine: str, scrollback: int, find_kept: Callable[[], KeptPty | None]):
        super().__init__(engine, scrollback)
        self._find_kept = find_kept
        self._kept: KeptPty | None = None
        self._preloaded: list[Record] = []
        self._text: list[Record] = []
        self._text_at, self._text_was_behind_alternate = time.monotonic(), False
        self._pending: tuple[int, list[Record], Record] | None = None
        self._started_at = time.time()

    def preload(self, dump: bytes) -> None:
        with self._lock:
            super().preload(dump)
            if not self.pty:
                self._preloaded.append(self._record(dump))
            elif self._kept and dump:
                self._kept.insert(dump)

    def _take_over(self, pty: Pty) -> None:
        self._kept = kept = self._find_kept()
        if kept and (kept.seen or kept.missed):
            self._replay(kept)
        elif kept and self._preloaded:
            self._text = self._preloaded
            kept.checkpoint(0, self._preloaded, self._record(b""))
        with self._lock:
            if not any(self._size[2:]) and self.replaying:  # no view has been laid out yet
                self._size = self.emulator.cols, self.emulator.rows, 0, 0
            elif self.replaying:
                self._resize_grid(*self._size[:2])
            self.replaying, self.lag, self._writer.answers = "", 0, True
            super()._take_over(pty)
            if kept and not kept.is_whole and self.emulator.alternate:
                self._ask_for_redraw(pty)
        self.damage()

    def _replay(self, kept: KeptPty) -> None:
        self._writer.answers = False  # an earlier window has answered, or the keeper
        for records in (kept.seen, kept.missed):
            self.replaying = "seen" if records is kept.seen else "missed"
            for moment, cols, rows, data in records:
                with self._lock:
                    self.lag = max(time.time() - moment, 0)
                    if (cols, rows) != (self.emulator.cols, self.emulator.rows):
                        self._resize_grid(cols, rows)
                self._parse(data)
                self.output.emit(data)
            records.clear()
        self._text_at = 0

    def _ask_for_redraw(self, pty: Pty) -> None:
        """A full-screen program draws everything again only when its size changes."""

        def restore() -> None:
            with self._lock:
                pty.resize(*self._size)

        cols, rows, *pixels = self._size
        pty.resize(cols, max(rows - 1, 1), *pixels)
        timer = threading.Timer(REDRAW_SECONDS, restore)
        timer.daemon = True
        timer.start()

    def _consume(self, data: bytes) -> None:
        kept = self._kept
        if not (kept and kept.due and self.bytes_read + len(data) >= kept.due[0][0]):
            super()._consume(data)
            return
        # At the start of a line or of a sequence, the state is easy to describe.
        start = max(len(data) - MAX_TAIL_BYTES, 0)
        cut = max(data.rfind(b"\x1b", start), data.rfind(b"\n", start) + 1)
        cut = cut if cut > 0 else len(data)
        super()._consume(data[:cut])
        with self._lock:
            tail = self._record(_SKIP_STRING * self._router.in_string + data[cut:], time.time())
            # One step late, so that a replay ends with plenty of output as it came.
            ready, self._pending = self._pending, (kept.due.popleft()[1], self._summary(), tail)
        super()._consume(data[cut:])
        if ready:
            kept.checkpoint(*ready)

    def _summary(self) -> list[Record]:
        emulator, gap = self.emulator, b""
        if time.monotonic() - self._text_at >= TEXT_SECONDS:
            emulator.settle()
            self._text = [self._record(summary.text(emulator))]
            self._text_at, self._text_was_behind_alternate = time.monotonic(), emulator.alternate
        elif not (emulator.alternate and self._text_was_behind_alternate):
            gap = OMITTED
        marks = [mark for describe in self.summarisers for mark in describe()]
        pieces = [(0.0, gap), *marks, (0.0, summary.modes(emulator, self.title))]
        return self._text + [self._record(data, moment) for moment, data in pieces if data]

    def _record(self, data: bytes, moment: float = 0) -> Record:
        return Record(moment or self._started_at, self.emulator.cols, self.emulator.rows, data)
