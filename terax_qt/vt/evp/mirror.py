"""A copy of evp's screens and scrollback, since evp can neither address rows nor track them."""

from typing import Any

import evp

from terax_qt.vt.evp.rows import NativeLine, Pens, mark_wraps
from terax_qt.vt.grid import Point
from terax_qt.vt.kept.buffer import ScreenBuffer
from terax_qt.vt.kept.reflow import refit

# Reading a row out of evp costs 70 times as much as parsing it. Past this many unread rows the
# scrollback waits for `settle`, by when a flood has pushed most of them out unread.
MAX_UNREAD_ROWS = 500
# evp never forgets a style, so true-colour animations would fill the memory.
MAX_STYLES = 100_000


class Mirror:
    """Keeps evp's rows in buffers that can be read by number."""

    def __init__(self, terminal: Any) -> None:
        self._terminal = terminal
        self._state, self._pens = evp.RenderState(terminal), Pens()
        self.primary, self._other = (
            ScreenBuffer[NativeLine](self.buffer),
            ScreenBuffer[NativeLine](self.buffer),
        )
        self._buffer = self.primary
        self._is_stale = True
        self._unread_rows = self._stand_ins = 0
        self._cursor = Point(0, 0)
        self._was_resized = False

    @property
    def behind(self) -> bool:
        return self._unread_rows > MAX_UNREAD_ROWS

    def changed(self, new_rows: int = 0) -> None:
        self._is_stale = True
        self._unread_rows += new_rows

    def buffer(self) -> ScreenBuffer[NativeLine]:
        if self._is_stale:
            self._read(with_history=not self.behind)
        return self._buffer

    def settle(self) -> None:
        if self.behind:
            self._read(with_history=True)

    def prepare_to_leave(self) -> None:
        """Read the wraps before a resize or a change of screen, after which they are lost."""
        self._read(with_history=True)
        self._find_wraps()

    def reset(self) -> None:
        self.primary.forget()
        self._other.forget()
        self._stand_ins, self._was_resized = 0, False

    def resized(self) -> None:
        self._is_stale = self._was_resized = True
        self.buffer()

    def _read(self, with_history: bool) -> None:
        terminal, old_screen = self._terminal, self.primary.screen
        self._is_stale = False
        self.shows_cursor = terminal.mode(25)
        terminal.set_mode(25, True)  # or the frame would not say where it is
        self.frame = self._state.frame()
        terminal.set_mode(25, self.shows_cursor)
        screen = self._lines(self.frame)
        x, y, on_tail = self.frame.cursor
        self.cursor = Point(y, x - on_tail)
        if any(map(terminal.mode, (47, 1047, 1049))):
            self._buffer, self._unread_rows = self._other, 0
        else:
            self._buffer = self.primary
            if self._was_resized:
                self._was_resized, self._unread_rows = False, 0
                self._lines(self._state.scrolled_off())
                lines, _, cursor = refit(self.primary, self._cursor, self.frame.size[0])
                self.primary.history = lines[: max(cursor.row - y, 0)]
            elif with_history:
                self._read_history()
            elif not self._stand_ins:
                # So that anchors on the old screen move up and away in the meantime.
                self._stand_ins = len(old_screen)
                self.primary.history += old_screen
            self._cursor = self.cursor
        self._buffer.screen = screen

    def _read_history(self) -> None:
        buffer, scrolled = self.primary, self._state.scrolled_off()
        del buffer.history[max(len(buffer.history) - self._stand_ins, 0) :]
        if scrolled.has_gap:
            buffer.drop(len(buffer if self.behind else buffer.history))
        buffer.history += self._lines(scrolled)
        buffer.trim()
        self._unread_rows = self._stand_ins = 0
        if len(self._pens.delivered) > MAX_STYLES:
            self._state = None  # a terminal may have only one
            self._state, self._pens = evp.RenderState(self._terminal), Pens()

    def _lines(self, delivery: Any) -> list[NativeLine]:
        self._pens.delivered += delivery.new_styles
        return [NativeLine(row, self._pens, self._find_wraps) for row in delivery.rows]

    def _find_wraps(self) -> None:
        if self._is_stale or self._stand_ins:
            return
        buffer = self._buffer
        texts = (evp.Formatter(self._terminal, unwrap=on).format() for on in (False, True))
        for line in buffer.screen:
            line.wraps = None
        mark_wraps(buffer.lines(0, len(buffer)), *texts)
