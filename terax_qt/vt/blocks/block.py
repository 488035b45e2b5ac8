"""One command, and where it is on the screen. Its methods need the session's lock."""

import itertools
import time

from terax_qt.core import wording
from terax_qt.vt.emulator import Anchor, Emulator
from terax_qt.vt.grid import Point

MAX_OUTPUT_ROWS = 20_000
MAX_OUTPUT_CHARS = 1_000_000
OMITTED = "[… output omitted …]"
_HEADING_CHARS = 16
# 128 + SIGINT, SIGPIPE, and the stop signals of macOS and Linux: the user's doing, not a failure.
_INTERRUPTED = (130, 141, 146, 148)
_numbers = itertools.count()


class Block:
    """One command with its output and exit code."""

    def __init__(self, typed: str, cwd: str, machine: str, lag: float = 0) -> None:
        self.number = next(_numbers)
        self.command = typed.strip()
        self.off_record = typed.startswith(" ")
        self.cwd = cwd
        self.machine = machine  # of a shell inside ssh; empty on the pane's own host
        self.started_at = time.time() - lag
        self.duration: float | None = None
        self.exit_code: int | None = None  # stays None if its shell vanished
        # Its output once it has ended. In a string, one emoji makes every character four bytes.
        self.kept = b""
        self._clock = time.monotonic() - lag
        self._heading: str | None = ""  # None once the screen has been cleared
        self._top: Anchor | None = None
        self._output_start: Anchor | None = None
        self._end: Anchor | None = None

    @property
    def output(self) -> str:
        return self.kept.decode()

    @output.setter
    def output(self, text: str) -> None:
        self.kept = text.encode(errors="replace")

    @property
    def running(self) -> bool:
        return self.duration is None

    @property
    def interrupted(self) -> bool:
        return self.exit_code in _INTERRUPTED

    @property
    def failed(self) -> bool:
        return bool(self.exit_code) and not self.interrupted

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._clock if self.duration is None else self.duration

    @property
    def status(self) -> str:
        """Its outcome and duration in words, such as `exit 2 · 1.4 s`."""
        if self.running:
            return "running"
        outcome = "stopped" if self.interrupted else f"exit {self.exit_code}"
        return f"{outcome} · " * bool(self.exit_code) + wording.duration(self.elapsed)

    def place(self, emulator: Emulator, top: Point) -> None:
        """Anchor the block: its prompt starts at `top`, and its output at the cursor."""
        cursor = emulator.cursor()
        self._top, self._output_start = emulator.anchor(top), emulator.anchor(cursor)
        self._heading = _heading(emulator, top, min(cursor.row, top.row + 2))

    def top_row(self) -> int:
        """The block's first row, or -1 once its prompt has left the scrollback."""
        point = self._top and self._top.point
        return point.row if point else -1

    def end_row(self, emulator: Emulator) -> int:
        """The first row after it."""
        if self.running and not self._end:
            return emulator.cursor().row + 1
        point = self._end and self._end.point
        return point.row + (point.col > 0) if point else -1

    def overwritten(self, emulator: Emulator) -> bool:
        """Whether something, usually `clear`, has replaced its prompt."""
        if self._heading is None:
            return True
        if not (top := self._top and self._top.point):
            return False
        now = _heading(emulator, top, top.row + 3)
        if not now:
            return bool(self._heading)
        return not (now.startswith(self._heading) or self._heading.startswith(now))

    def restart_output(self, emulator: Emulator) -> None:
        """The screen was cleared, so the output starts again at its top."""
        if self._output_start:
            self._output_start.release()
            self._output_start = emulator.anchor(Point(emulator.total_rows - emulator.rows, 0))
            self._heading = None

    def end_output(self, emulator: Emulator) -> None:
        """End the output at the cursor. What follows belongs to the next prompt."""
        if not self._end and not emulator.alternate:
            self.output = self.read_output(emulator)
            self._end = emulator.anchor(emulator.cursor())

    def finish(self, emulator: Emulator, exit_code: int | None, lag: float = 0) -> None:
        if self._top:
            self.end_output(emulator)
        if not self._end:
            self.output = self.read_output(emulator)
        self.duration, self.exit_code = max(self.elapsed - lag, 0), exit_code
        if self._output_start:
            self._output_start.release()
            self._output_start = None

    def read_output(self, emulator: Emulator) -> str:
        """Read the output, or the part so far if the command still runs."""
        if self._end or not self.running:
            return self.output
        screen_top = Point(emulator.total_rows - emulator.rows, 0)
        if emulator.alternate or not self._output_start:
            return self._read_screen(emulator, screen_top)
        start, end = self._output_start.point, emulator.cursor()
        if not start:
            return f"{OMITTED}\n" * (screen_top.row > 0) + _read(emulator, Point(0, 0), end)
        if start > end or (self._heading is not None and self.overwritten(emulator)):
            start = min(start, screen_top)
        return _read(emulator, start, end)

    def release(self) -> None:
        for anchor in (self._top, self._output_start, self._end):
            if anchor:
                anchor.release()
        self._top = self._output_start = self._end = None

    def _read_screen(self, emulator: Emulator, top: Point) -> str:
        """A full-screen program's picture; inside tmux, what follows the command on it."""
        screen = emulator.text(top, Point(emulator.total_rows - 1, emulator.cols))
        if not self._output_start:
            screen = emulator.text(top, emulator.cursor()).rpartition(f"{self.command}\n")[2]
        return screen.rstrip()


def _heading(emulator: Emulator, top: Point, end_row: int) -> str:
    last = min(end_row, emulator.total_rows) - 1
    text = emulator.text(top, Point(last, emulator.cols)) if last >= top.row else ""
    return "".join(text.split())[:_HEADING_CHARS]


def _read(emulator: Emulator, start: Point, end: Point) -> str:
    if end.row - start.row > MAX_OUTPUT_ROWS:
        half = MAX_OUTPUT_ROWS // 2
        head = emulator.text(start, Point(start.row + half, emulator.cols))
        text = f"{head}\n{OMITTED}\n{emulator.text(Point(end.row - half, 0), end)}"
    else:
        text = emulator.text(start, end) if start < end else ""
    if len(text) > MAX_OUTPUT_CHARS:
        half = MAX_OUTPUT_CHARS // 2
        text = f"{text[:half]}\n{OMITTED}\n{text[-half:]}"
    return text.rstrip()
