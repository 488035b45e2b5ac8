"""pyte's `Screen` for the cursor, margins and tab stops, over rows that can be reflowed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyte
from pyte import modes
from pyte.screens import Margins

from terax_qt.vt.grid import Point, Style
from terax_qt.vt.kept.buffer import ScreenBuffer
from terax_qt.vt.kept.line import NO_PEN, Pen
from terax_qt.vt.kept.reflow import refit
from terax_qt.vt.portable import clusters
from terax_qt.vt.portable.draft import LiveRow

CLUSTERING = 2027 << 5  # pyte shifts a private mode's number


class Saved(NamedTuple):
    """The state that DECSC saves."""

    x: int = 0
    y: int = 0
    pen: Pen = NO_PEN
    charsets: tuple[str, str] = ("", "")
    charset: int = 0
    origin: bool = False


class Screen(pyte.Screen):
    """The portable engine's screen.

    As in pyte, a cursor one past the last column waits there to wrap.
    """

    def __init__(self, columns: int, lines: int) -> None:
        self.primary, self.other = ScreenBuffer[LiveRow](), ScreenBuffer[LiveRow]()
        super().__init__(columns, lines)

    def reset(self) -> None:
        super().reset()
        for page in (self.primary, self.other):
            page.forget()
            page.screen = [LiveRow() for _ in range(self.lines)]
        self.page = self.primary
        self.pen = NO_PEN
        self.charsets = ["", ""]
        self.last_char = ""
        self._saved = {self.primary: Saved(), self.other: Saved()}

    @property
    def _line(self) -> LiveRow:
        return self.page.screen[self.cursor.y]

    @property
    def _region(self) -> Margins:
        return self.margins or Margins(0, self.lines - 1)

    @property
    def _eraser(self) -> Pen:
        return Style(bg=self.pen[0].bg), None

    def draw(self, data: str) -> None:
        if table := self.charsets[self.charset]:
            data = data.translate(table)
        self.last_char = data[-1]
        if data.isascii():
            self._place(data)
            return
        cells: list[str] = []
        for char in data:
            columns = clusters.columns(char)
            if not columns or CLUSTERING in self.mode:
                self._place(cells)
                cells = []
                if self._join(char, columns):
                    continue
            cells += (char, "")[:columns]
        self._place(cells)

    def _join(self, char: str, columns: int) -> bool:
        line, x = self._line, self.cursor.x - 1
        if not 0 <= x < len(line.cells):
            return False
        is_narrow = bool(line.cells[x])
        x -= not is_narrow
        cluster = line.cells[x]
        if columns and not clusters.is_one_cluster(cluster + char):
            return False
        if CLUSTERING in self.mode and is_narrow and clusters.widens(cluster, char):
            line.erase(x, x + 1, NO_PEN)
            self.cursor.x = x
            self._place((cluster + char, ""))
        elif len(cluster) < clusters.MAX_CLUSTER_CHARS:
            line.join(x, char)
        return True

    def _place(self, cells: Sequence[str]) -> None:
        cursor, at = self.cursor, 0
        while at < len(cells):
            needed = 2 if at + 1 < len(cells) and not cells[at + 1] else 1
            if cursor.x + needed > self.columns and modes.DECAWM in self.mode:
                self._line.truncate(cursor.x)
                self._line.wrapped, cursor.x = True, 0
                self.index()
            cursor.x = min(cursor.x, self.columns - needed)
            stop = at + self.columns - cursor.x
            part = cells[at : stop - (stop < len(cells) and not cells[stop])]
            if modes.IRM in self.mode:
                self.insert_characters(len(part))
            self._line.write(cursor.x, part, self.pen)
            cursor.x += len(part)
            at += len(part)
        if modes.DECAWM not in self.mode:
            cursor.x = min(cursor.x, self.columns - 1)

    def repeat(self, count: int = 0) -> None:
        if self.last_char:
            self.draw(self.last_char * min(count or 1, self.columns * self.lines))

    def index(self) -> None:
        if self.cursor.y == self._region.bottom:
            self.scroll_up()
        else:
            self.cursor_down()

    def reverse_index(self) -> None:
        if self.cursor.y == self._region.top:
            self.scroll_down()
        else:
            self.cursor_up()

    def cursor_up(self, count: int | None = None) -> None:
        y, top = self.cursor.y, self._region.top
        self.cursor.y = max(y - (count or 1), top if y >= top else 0)

    def cursor_down(self, count: int | None = None) -> None:
        y, bottom = self.cursor.y, self._region.bottom
        self.cursor.y = min(y + (count or 1), bottom if y <= bottom else self.lines - 1)

    def next_line(self) -> None:
        self.index()
        self.carriage_return()

    def move_to(self, row: int = 0, column: int = 0) -> None:
        self.move_to_row(row)
        self.cursor_to_column(column)

    def move_to_row(self, row: int = 0) -> None:
        top = self._region.top if modes.DECOM in self.mode else 0
        self.cursor.y = top + (row or 1) - 1
        self.ensure_vbounds()

    def tab_forward(self, count: int = 0) -> None:
        for _ in range(min(count or 1, self.columns - 1 - self.cursor.x)):
            self.tab()

    def tab_back(self, count: int = 0) -> None:
        stops = sorted(stop for stop in self.tabstops if stop < self.cursor.x)
        self.cursor.x = stops[-(count or 1)] if (count or 1) <= len(stops) else 0

    def set_region(self, top: int = 0, bottom: int = 0) -> None:
        self.set_margins(top or 1, bottom or self.lines)

    def scroll_up(self, count: int = 0) -> None:
        gone = self._remove_rows(self._region.top, count)
        if self._region.top == 0:
            self.page.history += [line.packed() for line in gone]
            self.page.trim()

    def scroll_down(self, count: int = 0) -> None:
        self._insert_rows(self._region.top, count)

    def insert_lines(self, count: int | None = None) -> None:
        if self._region.top <= self.cursor.y <= self._region.bottom:
            self._insert_rows(self.cursor.y, count)
            self.cursor.x = 0

    def delete_lines(self, count: int | None = None) -> None:
        if self._region.top <= self.cursor.y <= self._region.bottom:
            self._remove_rows(self.cursor.y, count)
            self.cursor.x = 0

    def _insert_rows(self, y: int, count: int | None) -> None:
        screen, stop = self.page.screen, self._region.bottom + 1
        count = min(count or 1, stop - y)
        screen[y:stop] = self._blank_rows(count) + screen[y : stop - count]

    def _remove_rows(self, y: int, count: int | None) -> list[LiveRow]:
        screen, stop = self.page.screen, self._region.bottom + 1
        gone = screen[y : min(y + (count or 1), stop)]
        screen[y:stop] = screen[y + len(gone) : stop] + self._blank_rows(len(gone))
        return gone

    def _blank_rows(self, count: int) -> list[LiveRow]:
        rows = [LiveRow() for _ in range(count)]
        if self.pen[0].bg >= 0:
            for row in rows:
                row.erase(0, self.columns, self._eraser)
        return rows

    def insert_characters(self, count: int | None = None) -> None:
        x = self.cursor.x
        self._line.replace(x, x, " " * min(count or 1, self.columns - x), self._eraser)
        self._line.truncate(self.columns)

    def delete_characters(self, count: int | None = None) -> None:
        x = self.cursor.x
        count = min(count or 1, self.columns - x)
        self._line.replace(x, x + count, "", NO_PEN)
        self._line.erase(self.columns - count, self.columns, self._eraser)
        self._line.wrapped = False

    def erase_characters(self, count: int | None = None) -> None:
        x = self.cursor.x
        self._line.erase(x, min(x + (count or 1), self.columns), self._eraser)
        self._line.wrapped = False

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        if how <= 2:
            start = 0 if how else self.cursor.x
            self._line.erase(start, self.cursor.x + 1 if how == 1 else self.columns, self._eraser)
            self._line.wrapped &= how == 1

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        if how == 3:
            self.page.drop(len(self.page.history))
        elif how <= 2:
            self.erase_in_line(how)
            start = 0 if how else self.cursor.y + 1
            stop = self.cursor.y if how == 1 else self.lines
            self.page.screen[start:stop] = self._blank_rows(stop - start)

    def alignment_display(self) -> None:
        self.margins = None
        self.cursor_position()
        for line in self.page.screen:
            line.write(0, "E" * self.columns, NO_PEN)

    def save_cursor(self) -> None:
        x, y, (g0, g1) = self.cursor.x, self.cursor.y, self.charsets
        origin = modes.DECOM in self.mode
        self._saved[self.page] = Saved(x, y, self.pen, (g0, g1), self.charset, origin)

    def restore_cursor(self) -> None:
        x, y, self.pen, charsets, self.charset, origin = self._saved[self.page]
        self.cursor.x, self.cursor.y = min(x, self.columns), min(y, self.lines - 1)
        self.charsets = list(charsets)
        (self.mode.add if origin else self.mode.discard)(modes.DECOM)

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        lines, columns = lines or self.lines, columns or self.columns
        if (lines, columns) == (self.lines, self.columns):
            return
        cursor, saved = self.cursor, self._saved[self.primary]
        if self.page is self.primary:
            cursor.y, cursor.x = self._refit(lines, columns, cursor.x, cursor.y)
        else:
            y, x = self._refit(lines, columns, saved.x, saved.y)
            self._saved[self.primary] = saved._replace(x=x, y=y)
            cursor.x, cursor.y = min(cursor.x, columns - 1), min(cursor.y, lines - 1)
        self.other.screen = [*self.other.screen, *(LiveRow() for _ in range(lines))][:lines]
        for line in self.other.screen:
            line.truncate(columns)
        if columns != self.columns:
            self.tabstops = set(range(8, columns, 8))
        self.lines, self.columns, self.margins = lines, columns, None

    def _refit(self, rows: int, columns: int, x: int, y: int) -> Point:
        """Reflow the primary screen around a cursor, and return where on it that goes."""
        page, y = self.primary, min(y, self.lines - 1)
        lines, top, cursor = refit(page, Point(y, x), columns)
        last_fit = max(len(lines) - rows, 0)
        first = min(last_fit if y == self.lines - 1 else max(top, last_fit), cursor.row)
        page.history = lines[:first]
        page.screen = [LiveRow(line) for line in lines[first : first + rows]]
        page.screen += [LiveRow() for _ in range(rows - len(page.screen))]
        page.trim()
        return Point(cursor.row - first, cursor.col)
