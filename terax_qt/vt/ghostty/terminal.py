"""One native terminal: its options, and reading its cells and text."""

import re
from collections import deque
from ctypes import (
    CDLL,
    byref,
    c_bool,
    c_int,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    pointer,
)
from typing import Any

from terax_qt.vt.ghostty import abi
from terax_qt.vt.ghostty.abi import lib
from terax_qt.vt.grid import Point

# A cell is 64 bits: 2 for the kind of content, 24 of content, 16 of style id, 2 of width.
_CONTENT_SHIFT, _WIDTH_SHIFT, _GRAPHEME, _WIDE_TAIL = 2, 42, 1, 2
_BRIEF_ROWS = 500  # longer work lets other threads run, or a hidden pane stalls the window
# The library starts a dump by setting every colour, which would then outlast a change of theme.
_PALETTE = re.compile(rb"\A(?:\x1b\]4;[^\x1b]*\x1b\\)+")


class Terminal:
    """Wraps one of libghostty's terminals."""

    def __init__(self, cols: int, rows: int) -> None:
        self.cols, self.rows = cols, rows
        self._handle = abi.new_handle(self, "terminal", cols, rows)
        # The collector can drop an anchor on any thread, where the terminal is not locked.
        self._dropped_anchors: deque[c_void_p] = deque()

    @property
    def total_rows(self) -> int:
        return self._get(abi.TERMINAL_DATA_TOTAL_ROWS, c_size_t)

    @property
    def top(self) -> int:
        bar = abi.TerminalScrollbar()
        lib.ghostty_terminal_get(self._handle, abi.TERMINAL_DATA_SCROLLBAR, byref(bar))
        return int(bar.offset)

    @property
    def alternate(self) -> bool:
        return bool(self._get(abi.TERMINAL_DATA_ACTIVE_SCREEN, c_int))

    def feed(self, data: bytes) -> None:
        abi.vt_write(self._handle, data, len(data))

    def cursor(self) -> Point:
        y = self._get(abi.TERMINAL_DATA_CURSOR_Y, c_uint16)
        x = self._get(abi.TERMINAL_DATA_CURSOR_X, c_uint16)
        return Point(self.total_rows - self.rows + y, x)

    def scroll_to(self, row: int) -> None:
        at_bottom = row >= self.total_rows - self.rows
        tag = abi.SCROLL_VIEWPORT_BOTTOM if at_bottom else abi.SCROLL_VIEWPORT_ROW
        target = abi.TerminalScrollViewport(tag, max(row, 0))
        lib.ghostty_terminal_scroll_viewport(self._handle, target)

    def anchor(self, point: Point) -> "TrackedPoint":
        while self._dropped_anchors:
            lib.ghostty_tracked_grid_ref_free(self._dropped_anchors.pop())
        # A reflow loses what is tracked in the blanks after a row's text, so follow its last cell.
        col = min(point.col, self.cols)
        point = Point(point.row, max(min(col, self._text_end(point.row) - 1), 0))
        # Erasing the scrollback moves what was tracked there to the top left corner. A second
        # cell, beside an anchor in the first column, tells that apart from being there rightly.
        points = [point] if point.col > 0 else [point, Point(point.row, 1)]
        handles = [c_void_p() for _ in points]
        for at, handle in zip(points, handles, strict=True):
            abi.check(
                lib.ghostty_terminal_grid_ref_track(self._handle, self._clamp(at), byref(handle))
            )
        return TrackedPoint(self, handles, max(col - point.col, 0))

    def text(self, start: Point, end: Point, rectangle: bool = False, join: bool = True) -> str:
        if end.row >= self.total_rows:
            end = Point(self.total_rows - 1, end.col if rectangle else self.cols)
        if start.col >= self.cols and not rectangle:
            start = Point(start.row + 1, 0)
        if end <= start or (rectangle and end.col <= start.col):
            return ""
        last = Point(end.row, end.col - 1) if end.col else Point(end.row - 1, self.cols)
        data = self._format(start, last, unwrap=join and not rectangle, rectangle=rectangle)
        return data.decode(errors="replace").rstrip("\n")

    def row_texts(self, first: int, stop: int) -> list[str]:
        data = self._format(Point(first, 0), Point(stop - 1, self.cols), trim=False)
        texts = data.decode(errors="replace").split("\n")[: stop - first]
        return texts + [""] * (stop - first - len(texts))

    def cells(self, row: int) -> list[str]:
        ref, cell = self._ref(Point(row, 0)), c_uint64()
        cells = []
        for x in range(self.cols):
            ref.x = x
            lib.ghostty_grid_ref_cell(byref(ref), byref(cell))
            kind = cell.value & 3
            if cell.value >> _WIDTH_SHIFT & 3 == _WIDE_TAIL:
                cells.append("")
            elif kind == _GRAPHEME:
                points = _filled(lib.ghostty_grid_ref_graphemes, ref, c_uint32)
                cells.append(points.decode("utf-32-le", "replace"))
            else:
                code = 0 if kind else cell.value >> _CONTENT_SHIFT & 0x1FFFFF
                cells.append(chr(code or 32))
        return cells

    def wrapped(self, row: int) -> bool:
        flags, wraps = c_uint64(), c_bool()
        lib.ghostty_grid_ref_row(byref(self._ref(Point(row, 0))), byref(flags))
        lib.ghostty_row_get(flags, abi.ROW_DATA_WRAP, byref(wraps))
        return wraps.value

    def hyperlink(self, point: Point) -> str | None:
        address = _filled(lib.ghostty_grid_ref_hyperlink_uri, self._ref(point), c_uint8)
        return address.decode(errors="replace") or None

    def dump(self, max_rows: int) -> bytes:
        try:
            source = self._copy_of_primary() if self.alternate else self
        except RuntimeError:
            return b""  # in the middle of a sequence too long to copy, such as an image
        first = max(source.cursor().row + 1 - max_rows, 0)
        last = Point(source.total_rows, source.cols)
        data = source._format(Point(first, 0), last, unwrap=True, emit=abi.FORMATTER_FORMAT_VT)
        data = _PALETTE.sub(b"", data)
        return data + b"\x1b[0m\r\n" if data else b""

    def _text_end(self, row: int) -> int:
        ref, cell = self._ref(Point(row, 0)), c_uint64()
        for ref.x in reversed(range(self.cols)):
            lib.ghostty_grid_ref_cell(byref(ref), byref(cell))
            if cell.value:
                return int(ref.x) + 1
        return 0

    def _copy_of_primary(self) -> "Terminal":
        """The library reads only the screen in use, so leave the other one in a copy."""
        snapshot = abi.allocated(
            lambda *out: lib.ghostty_snapshot_encode_alloc(self._handle, None, *out)
        )
        copy, decoder = Terminal(self.cols, self.rows), c_void_p()
        size = c_size_t(len(snapshot))
        abi.check(lib.ghostty_snapshot_decoder_new_buf(None, byref(decoder), snapshot, size))
        lib.ghostty_terminal_free(copy._handle)
        copy._handle.value = None
        result = lib.ghostty_snapshot_decoder_decode(decoder, byref(copy._handle))
        lib.ghostty_snapshot_decoder_free(decoder)
        abi.check(result)
        copy.feed(b"\x18\x1b[?1049l")
        return copy

    def _get(self, key: int, ctype: Any) -> int:
        return abi.get(lib.ghostty_terminal_get, self._handle, key, ctype)

    def mode(self, number: int) -> bool:
        mode = abi.TerminalModeConfig(number)
        lib.ghostty_terminal_get(self._handle, abi.TERMINAL_DATA_MODE, byref(mode))
        return bool(mode.value)

    def set_mode(self, number: int, on: bool) -> None:
        self._set(abi.TERMINAL_OPT_MODE, byref(abi.TerminalModeConfig(number, on)))

    def _set(self, option: int, value: Any) -> None:
        abi.check(lib.ghostty_terminal_set(self._handle, option, value))

    def _clamp(self, point: Point) -> abi.Point:
        x = min(max(point.col, 0), self.cols - 1)
        return abi.Point(abi.POINT_TAG_SCREEN, 0, x, min(max(point.row, 0), self.total_rows - 1))

    def _ref(self, point: Point) -> abi.GridRef:
        ref = abi.GridRef()
        abi.check(lib.ghostty_terminal_grid_ref(self._handle, self._clamp(point), byref(ref)))
        return ref

    @staticmethod
    def _library_for(rows: int) -> CDLL:
        """Other threads run during work on many rows."""
        return abi.lib_without_gil if rows > _BRIEF_ROWS else lib

    def _format(
        self,
        first: Point,
        last: Point,
        *,
        unwrap: bool = False,
        trim: bool = True,
        rectangle: bool = False,
        emit: int = abi.FORMATTER_FORMAT_PLAIN,
    ) -> bytes:
        selection = abi.Selection(self._ref(first), self._ref(last), rectangle)
        options = abi.TerminalSelectionFormatOptions(emit, unwrap, trim, pointer(selection))
        library = self._library_for(last.row - first.row)
        format_alloc = library.ghostty_terminal_selection_format_alloc
        return abi.allocated(lambda *out: format_alloc(self._handle, None, options, *out))


class TrackedPoint:
    """An anchor that the library moves with its text."""

    def __init__(self, terminal: Terminal, handles: list[c_void_p], offset: int) -> None:
        self._terminal = terminal
        self._handles = handles
        self._offset = offset

    @property
    def point(self) -> Point | None:
        points = []
        for handle in self._handles:
            at = abi.PointCoordinate()
            if lib.ghostty_tracked_grid_ref_point(handle, abi.POINT_TAG_SCREEN, byref(at)):
                return None
            points.append(Point(at.y, at.x))
        if not points or points[-1] == (0, 0):
            return None
        return Point(points[0].row, min(points[0].col + self._offset, self._terminal.cols))

    def release(self) -> None:
        self._terminal._dropped_anchors += self._handles
        self._handles = []

    __del__ = release


def _filled(function: Any, ref: abi.GridRef, item: Any) -> bytes:
    """The result of a function that first tells how many items its buffer must hold."""
    count = c_size_t()
    function(byref(ref), None, c_size_t(0), byref(count))
    buffer = (item * count.value)()
    function(byref(ref), buffer, count, byref(count))
    return bytes(buffer)
