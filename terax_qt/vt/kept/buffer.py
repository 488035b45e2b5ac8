"""A screen with the rows above it, its viewport, and the anchors into it."""

import weakref
from collections.abc import Callable
from typing import Generic, TypeVar

from terax_qt.vt.grid import Point
from terax_qt.vt.kept.line import Line

ScreenLine = TypeVar("ScreenLine", bound=Line)


class ScreenBuffer(Generic[ScreenLine]):
    """Holds the rows of one screen and its scrollback."""

    def __init__(self, refresh: Callable[[], object] = lambda: None) -> None:
        """`refresh` brings it up to date, for an engine that does so only when asked."""
        self.refresh = refresh
        self.limit = 0
        self.screen: list[ScreenLine] = []
        self.history: list[Line] = []
        self.dropped = 0
        self.anchors: weakref.WeakSet[Mark] = weakref.WeakSet()
        self._viewport: Mark | None = None

    def __len__(self) -> int:
        return len(self.history) + len(self.screen)

    def line(self, row: int) -> Line:
        row = min(max(row, 0), len(self) - 1) - len(self.history)
        return self.history[row] if row < 0 else self.screen[row]

    def lines(self, first: int, stop: int) -> list[Line]:
        above = len(self.history)
        on_screen = self.screen[max(first - above, 0) : max(stop - above, 0)]
        return [*self.history[max(first, 0) : stop], *on_screen]

    @property
    def top(self) -> int:
        if self._viewport is None:
            return len(self.history)
        return min((self._viewport.point or Point(0, 0)).row, len(self.history))

    def scroll_to(self, row: int) -> None:
        self._viewport = Mark(self, Point(max(row, 0), 0)) if row < len(self.history) else None

    def trim(self) -> None:
        """Drop old rows in batches, since dropping a list's first row moves all the others."""
        if (excess := len(self.history) - self.limit) > self.limit // 16:
            self.drop(excess)

    def drop(self, count: int) -> None:
        self.dropped += count
        del self.history[:count]
        if not self.history:
            self._viewport = None

    def forget(self) -> None:
        """Empty the scrollback, and end every anchor."""
        self.drop(len(self))

    def marks(self) -> dict["Mark", Point]:
        return {mark: point for mark in list(self.anchors) if (point := mark.point)}


class Mark:
    """An `Anchor`. It counts rows from the first ever written, so scrolling costs it nothing."""

    def __init__(self, buffer: ScreenBuffer[ScreenLine], point: Point) -> None:
        self._buffer = buffer
        self.move(point)
        buffer.anchors.add(self)

    @property
    def point(self) -> Point | None:
        self._buffer.refresh()
        row = self._row - self._buffer.dropped
        return Point(row, self._col) if 0 <= row < len(self._buffer) else None

    def move(self, point: Point) -> None:
        self._row, self._col = point.row + self._buffer.dropped, point.col

    def release(self) -> None:
        self._row = -1
