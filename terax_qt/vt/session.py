"""A program, its PTY and its emulator. A widget only shows a session; it never owns the shell.

Each session has a reader thread, which parses every byte and emits the events, and a writer
thread. Any thread may call the methods.
"""

import atexit
import logging
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import groupby, islice

from terax_qt import __version__
from terax_qt.core.errors import describe
from terax_qt.hosts.base import Detachable, Pixels, Pty
from terax_qt.vt import compatibility, lines
from terax_qt.vt.emulator import MAX_COLS, MAX_ROWS, Anchor, Emulator, Modes
from terax_qt.vt.engines import create_emulator
from terax_qt.vt.event import Event
from terax_qt.vt.grid import CursorShape, Frame, Palette, Point, Span
from terax_qt.vt.inline_images import InlineImages
from terax_qt.vt.notices import Notices
from terax_qt.vt.paste import PASTE_END, PASTE_START, paste_body
from terax_qt.vt.read_ahead import chunks
from terax_qt.vt.router import Router
from terax_qt.vt.writer import Writer
from terax_qt.vt.yielding_lock import YieldingLock

TERMINAL_ENV = {
    "TERM": "xterm-256color",
    "COLORTERM": "truecolor",
    "TERM_PROGRAM": "terax-qt",
    "TERM_PROGRAM_VERSION": __version__,
}
# How much one hold of the lock may parse: a few milliseconds' worth on each engine.
SLICE_BYTES = {"ghostty": 1 << 16, "evp": 1 << 16, "pyte": 1 << 11}
# What has been fetched is still shown after Ctrl+C, so a slow engine fetches little.
CHUNKS_AHEAD = {"ghostty": 16, "evp": 4, "pyte": 1}
# This long without output, a flood is over.
PAUSE_SECONDS = 0.05
EXIT_WAIT_SECONDS = 3.0

log = logging.getLogger(__name__)
_running: set["PtySession"] = set()


class PtySession(Notices):
    """Runs a program on a PTY, and feeds its output to an emulator."""

    def __init__(
        self, engine: str = "auto", scrollback: int = 10_000, cols: int = 80, rows: int = 24
    ) -> None:
        self._writer = Writer()
        self.emulator = create_emulator(
            engine, cols, rows, scrollback, self._writer.reply, self.ring
        )
        self._lock = YieldingLock()
        self._router = Router(partial(compatibility.feed, self.emulator))
        super().__init__(self._router)
        parts = self._router, self.emulator, self._writer.reply
        self._compatibility = compatibility.Compatibility(*parts)
        shows_images = self.emulator.shows_images
        self._images = InlineImages(*parts, self._lock.released) if shows_images else None
        self.pty: Pty | None = None
        self.exit_code: int | None = None
        self.bytes_read = 0
        self.lag = 0.0  # how many seconds ago the output now being parsed was written
        # Output is announced when it pauses, so that frames are whole, or else after this long.
        self.max_delay = 0.01
        # Each gives the sequences, with their times, that would bring its owner's state back.
        self.summarisers: list[Callable[[], list[tuple[float, bytes]]]] = []
        self.output = Event[[bytes]]()
        self.started = Event[[]]()
        self.failed = Event[[str]]()
        self.exited = Event[[int]]()
        self.cleared = Event[[]]()  # the primary screen, with the lock held
        self._router.hook_pattern(rb"\[2J|c", self._on_clear)
        self.damaged = Event[[]]()  # once, until the next `frame`
        self._is_damaged = False
        self._undrawn_since: float | None = None
        self._closed = self._leaves_running = False
        self._size, self._cell_size = (cols, rows, 0, 0), (8, 16)
        self._prompt: Anchor | None = None
        self._reader: threading.Thread | None = None

    @contextmanager
    def locked(self) -> Iterator[Emulator]:
        """Hold the emulator still. Only code in `vt` may: views take frames and send commands."""
        with self._lock:
            yield self.emulator

    def on_osc(self, number: int, hook: Callable[[bytes], object]) -> Callable[[], None]:
        """Register a hook for an OSC number.

        `hook` gets the payload in stream order, with the lock held. The engine never does.
        """

        def settled(payload: bytes) -> None:
            self.emulator.settle()
            hook(payload)

        return self._router.hook(number, settled)

    def start(self, open_pty: Callable[[int, int, Pixels], Pty]) -> None:
        """Start the program.

        `open_pty(cols, rows, pixels)` runs on the reader thread, so it may block.
        """
        if self._closed:
            return
        self._reader = threading.Thread(
            target=self._run, args=(open_pty,), name="terminal-reader", daemon=True
        )
        _running.add(self)
        self._reader.start()

    def close(self, wait: bool = False) -> None:
        """Hang up on the program, and end whatever stays behind in its session."""
        with self._lock:
            pty = None if self._closed or self.exit_code is not None else self.pty
            self._closed = True
        self._writer.stop()
        if pty:
            threading.Thread(target=pty.close, name="terminal-close", daemon=True).start()
        if wait and self._reader and self._reader is not threading.current_thread():
            self._reader.join(EXIT_WAIT_SECONDS)

    def detach(self) -> None:
        """Close, but leave the program running if it can outlive this process."""
        with self._lock:
            self._closed = self._leaves_running = True
            pty = self.pty
        self._writer.stop()
        if pty:
            self._let_go(pty)

    def write(self, data: bytes) -> None:
        if data == b"\x03":
            self._writer.drop_pastes()  # or Ctrl+C would wait behind a paste made by mistake
        self._writer.put(data)

    def reply(self, data: bytes) -> None:
        """Answer a program's query, unless it has left too many answers unread."""
        self._writer.reply(data)

    def paste(self, text: str) -> None:
        if body := paste_body(text):
            bracketed = self.modes().bracketed_paste
            self._writer.put(PASTE_START * bracketed)
            self._writer.put(body, droppable=True)
            self._writer.put(PASTE_END * bracketed)

    def feed(self, data: bytes) -> None:
        """Parse `data` as if the program had written it. Not from within `locked`."""
        self._parse(data)
        self._settle()
        self.damage()

    def preload(self, dump: bytes) -> None:
        """Show an earlier session's `dump`. Hooks see none of it."""
        with self._lock:
            self.emulator.feed(dump)
            self.emulator.settle()
        self.damage()

    def damage(self) -> None:
        """Ask for a new frame, after changing the emulator directly."""
        if not self._is_damaged:
            self._is_damaged = True
            self.damaged.emit()

    def capture(self) -> Callable[[], Frame]:
        with self._lock:
            self._is_damaged, self._undrawn_since = False, None
            return self.emulator.capture()

    def frame(self) -> Frame:
        return self.capture()()

    def modes(self) -> Modes:
        with self._lock:
            return self.emulator.modes()

    def cursor(self) -> Point:
        with self._lock:
            return self.emulator.cursor()

    def set_palette(self, palette: Palette) -> None:
        with self._lock:
            self.emulator.set_palette(palette)

    def configure(
        self, scrollback: int, cursor: CursorShape, blinking: bool, checksums: bool = False
    ) -> None:
        with self._lock:
            self._compatibility.answer_checksums(checksums)
            self.emulator.set_scrollback(scrollback)
            self.emulator.set_default_cursor(cursor, blinking)

    def resize(self, cols: int, rows: int, cell_width: int = 8, cell_height: int = 16) -> None:
        cols, rows = min(max(cols, 2), MAX_COLS), min(max(rows, 1), MAX_ROWS)
        size = cols, rows, min(cols * cell_width, 0xFFFF), min(rows * cell_height, 0xFFFF)
        with self._lock:
            if size == self._size:
                return
            self._size, self._cell_size = size, (cell_width, cell_height)
            if not self.replaying:
                self._resize_grid(cols, rows)
            if self.pty:
                self.pty.resize(*size)
        self.damage()

    def set_redrawn_prompt(self, start: Anchor | None) -> None:
        """Name the row from which the shell draws its prompt again after a resize."""
        self._prompt = start

    def clear_above(self, row: int | None) -> None:
        """Erase the scrollback and the screen above `row`, which is the cursor's by default."""
        with self.locked() as emulator:
            if emulator.alternate:
                return
            cursor, screen_top = emulator.cursor(), emulator.total_rows - emulator.rows
            above = max((cursor.row if row is None else row) - screen_top, 0)
            # Line feeds at the bottom move rows into the scrollback with their anchors.
            scroll = f"\x1b[{emulator.rows}H" + "\n" * above
            back = f"\x1b[{cursor.row - screen_top - above + 1};{cursor.col + 1}H"
            self.preload((scroll + back).encode())
            self.clear_scrollback()

    def clear_scrollback(self) -> None:
        self.preload(b"\x18\x1b[3J")

    def reset(self) -> None:
        self.preload(b"\x18\x1bc")

    def screen_text(self) -> str:
        with self.locked() as emulator:
            end = emulator.total_rows
            return emulator.text(Point(end - emulator.rows, 0), Point(end, 0), join=False)

    def reading(self) -> tuple[str, int]:
        """The rows in sight as a screen reader gets them, and the cursor's place in that text."""
        with self.locked() as emulator:
            cursor, top = self.cursor(), emulator.top
            rows = emulator.text(Point(top, 0), Point(top + emulator.rows, 0), join=False).split(
                "\n"
            )
            before = emulator.text(Point(cursor.row, 0), cursor, join=False) if cursor.col else ""
            if (row := cursor.row - top) >= emulator.rows:  # scrolled out of sight
                return "\n".join(rows), 0
        column = max(len(before), cursor.col) if before.isascii() else len(before)
        rows += [""] * (row + 1 - len(rows))
        rows[row] = rows[row].ljust(column)
        return "\n".join(rows), sum(len(each) + 1 for each in rows[:row]) + column

    def all_text(self, max_rows: int = 1 << 31) -> str:
        with self.locked() as emulator:
            emulator.settle()
            end = emulator.total_rows
            return emulator.text(Point(max(end - max_rows, 0), 0), Point(end, 0))

    def dump(self, max_rows: int = 2000) -> bytes:
        with self._lock:
            self.emulator.settle()
            return self.emulator.dump(max_rows)

    def logical_line(self, row: int) -> lines.LogicalLine:
        with self._lock:
            return lines.line_at(self.emulator, row)

    def hyperlinks(self, row: int) -> list[tuple[Span, str]]:
        """The links on a row that the program marked with OSC 8, with their addresses."""
        with self.locked() as emulator:
            urls = [emulator.hyperlink(Point(row, col)) for col in range(emulator.cols)]
        runs = [(url, list(cols)) for url, cols in groupby(range(len(urls)), urls.__getitem__)]
        return [((Point(row, at[0]), Point(row, at[-1] + 1)), url) for url, at in runs if url]

    def search(self, pattern: re.Pattern[str], limit: int = 10_000) -> list[Span]:
        """The newest `limit` matches, oldest first. Matching runs without the lock."""

        def cells_of(row: int) -> list[str]:
            with self._lock:
                return self.emulator.cells(row)

        with self._lock:
            self.emulator.settle()
            snapshot = lines.all_lines(self.emulator)
        return list(islice(lines.find(snapshot, pattern, cells_of), limit))[::-1]

    def _resize_grid(self, cols: int, rows: int) -> None:
        if cols != self.emulator.cols:
            self._blank_prompt(cols)
        self.emulator.resize(cols, rows, *self._cell_size)
        if self._images:
            self._images.cell_size = self._cell_size

    def _on_clear(self, sequence: bytes) -> None:
        self.emulator.feed(b"\x1b" + sequence)
        if not self.emulator.alternate:
            self.cleared.emit()

    def _parse(self, data: bytes) -> None:
        step = SLICE_BYTES[self.emulator.name]
        for start in range(0, len(data), step):
            self._lock.give_way()
            with self._lock:
                since = self._undrawn_since = self._undrawn_since or time.monotonic()
                self._router.feed(data[start : start + step])
            if time.monotonic() - since >= self.max_delay:
                self.damage()

    def _settle(self) -> None:
        if self.emulator.behind:
            with self._lock:
                self.emulator.settle()
            self.damage()

    def _read(self, pty: Pty) -> bytes | None:
        if self.emulator.behind and (data := pty.read(PAUSE_SECONDS)):
            return data
        self._settle()
        return pty.read()

    def _blank_prompt(self, new_cols: int) -> None:
        """Erase the prompt before a resize.

        A shell moves up by the rows its prompt had; reflowing them would leave a stale copy.
        """
        emulator = self.emulator
        start = self._prompt.point if self._prompt and not emulator.alternate else None
        cursor, first = emulator.cursor(), emulator.total_rows - emulator.rows
        if start and first <= start.row <= cursor.row:
            erase = b"".join(
                b"\x1b[%dH\x1b[2K" % (row - first + 1)
                for row in range(start.row, emulator.total_rows)
            )
            back = b"\x1b[%d;%dH" % (cursor.row - first + 1, min(cursor.col + 1, new_cols))
            emulator.feed(erase + back)

    def _run(self, open_pty: Callable[[int, int, Pixels], Pty]) -> None:
        try:
            pty = open_pty(*self._size[:2], self._size[2:])
        except Exception as error:
            log.info("A terminal did not start", exc_info=True)
            _running.discard(self)
            self.failed.emit(describe(error))
            return
        self._take_over(pty)
        writer = threading.Thread(
            target=self._writer.run, args=(pty,), name="terminal-writer", daemon=True
        )
        writer.start()
        self.started.emit()
        try:
            ahead = CHUNKS_AHEAD[self.emulator.name]
            for data in () if self._closed else chunks(pty, self._read, ahead):
                if self._closed:
                    break
                if data:
                    self._consume(data)
                elif self._undrawn_since:
                    self.damage()
        except Exception:
            log.exception("A terminal stopped reading")
        self._writer.stop()
        self.exit_code = self._let_go(pty)
        writer.join()
        _running.discard(self)
        self.exited.emit(self.exit_code)

    def _take_over(self, pty: Pty) -> None:
        with self._lock:
            self.pty = pty
            pty.resize(*self._size)

    def _consume(self, data: bytes) -> None:
        self.bytes_read += len(data)
        self._parse(data)
        self.output.emit(data)

    def _let_go(self, pty: Pty) -> int:
        if self._leaves_running and isinstance(pty, Detachable):
            pty.detach()
        return pty.close()


@atexit.register
def _close_all() -> None:
    """Close every session at exit. The threads are daemons, so nothing else waits for them."""
    for session in list(_running):
        session._closed = True
        if session.pty:
            session._let_go(session.pty)
