"""The `Emulator` on pyte. It shows no images."""

import time
from collections.abc import Callable

from pyte import modes

from terax_qt.vt.cells import RowPacker
from terax_qt.vt.emulator import HOLD_SECONDS, Modes, read_modes
from terax_qt.vt.grid import Cursor, CursorShape, Frame, Palette, Point, cursor_style
from terax_qt.vt.kept.buffer import ScreenBuffer
from terax_qt.vt.kept.reader import BufferReader
from terax_qt.vt.portable.commands import Commands
from terax_qt.vt.portable.draft import LiveRow
from terax_qt.vt.portable.parser import Parser
from terax_qt.vt.portable.screen import Screen


class PyteEmulator(BufferReader[LiveRow]):
    """A terminal emulator in pure Python."""

    name = "pyte"
    behind = False

    def __init__(
        self, cols: int, rows: int, reply: Callable[[bytes], None], bell: Callable[[], None]
    ) -> None:
        self.cols, self.rows = cols, rows
        self.held_until: float | None = None
        self._screen = Screen(cols, rows)
        self._parser = Parser()
        self._packer = RowPacker()
        self._commands = Commands(self._screen, reply, bell)
        self._commands.holding.connect(self._hold)
        self._default_cursor: tuple[CursorShape, bool] = "block", False
        self._frame = self._capture()

    @property
    def buffer(self) -> ScreenBuffer[LiveRow]:
        return self._screen.page

    @property
    def primary(self) -> ScreenBuffer[LiveRow]:
        return self._screen.primary

    def feed(self, data: bytes) -> None:
        self._parser.feed(data, self._commands)

    def settle(self) -> None:
        pass

    def resize(self, cols: int, rows: int, cell_width: int, cell_height: int) -> None:
        self.cols, self.rows, self._commands.cell_size = cols, rows, (cell_width, cell_height)
        self._screen.resize(rows, cols)
        self._commands.set_mode(2026, False)

    def set_palette(self, palette: Palette) -> None:
        old = self._commands.colors.theme
        self._commands.colors.set_theme(palette)
        if old != palette and self._commands.is_set(2031):
            self._commands.report_scheme()

    def set_default_cursor(self, shape: CursorShape, blinking: bool) -> None:
        self._default_cursor = shape, blinking

    def frame(self) -> Frame:
        if self.held_until is not None and time.monotonic() >= self.held_until:
            self._commands.set_mode(2026, False)
        return self._capture() if self.held_until is None else self._frame

    def mode(self, number: int) -> bool:
        return self._commands.is_set(number)

    def set_mode(self, number: int, on: bool) -> None:
        self._commands.set_mode(number, on)

    def modes(self) -> Modes:
        commands = self._commands
        return read_modes(
            commands.is_set,
            alternate=self.alternate,
            newline=modes.LNM in self._screen.mode,
            kitty_flags=commands.kitty_flags,
            modify_other_keys=commands.modify_other_keys and not commands.kitty_flags,
        )

    def cursor(self) -> Point:
        cursor = self._screen.cursor
        return Point(len(self.buffer.history) + cursor.y, min(cursor.x, self.cols - 1))

    def _capture(self) -> Frame:
        top, (row, x) = self.top, self.cursor()
        rows = [line.row for line in self.buffer.lines(top, top + self.rows)]
        cells = self._packer.pack(rows, self.cols)
        x -= self.buffer.screen[self._screen.cursor.y].cells[x : x + 1] == [""]
        style = cursor_style(self._commands.cursor_style, self._default_cursor)
        cursor = Cursor(x, row - top, self._commands.is_set(25), *style)
        shown = cursor if cursor.y < self.rows else None
        palette = self._commands.colors.palette
        return Frame(cells, shown, top, self.total_rows, self.alternate, palette)

    def _hold(self, held: bool) -> None:
        if held:
            self._frame = self._capture()
        self.held_until = time.monotonic() + HOLD_SECONDS if held else None
