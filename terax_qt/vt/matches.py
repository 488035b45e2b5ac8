"""The results of a search, which stay on their text while the scrollback is trimmed."""

from bisect import bisect_left

from terax_qt.vt.emulator import Anchor
from terax_qt.vt.grid import Point, Span
from terax_qt.vt.session import PtySession


class Matches:
    """A search's matches, oldest first, of which one is the current one."""

    def __init__(self, session: PtySession) -> None:
        self.index = -1
        self._session = session
        self._found: list[Span] = []
        self._cols = 0
        self._current: Anchor | None = None

    def __len__(self) -> int:
        return len(self._found)

    def replace(self, found: list[Span], cols: int) -> None:
        """Take new results. The current match stays, else it is the last one above the bottom."""
        with self._session.locked() as emulator:
            near = (self._current and self._current.point) or Point(emulator.top + emulator.rows, 0)
            self._found, self._cols = found, cols
            after = bisect_left(found, Point(near.row, near.col + 1), key=lambda span: span[0])
            self._go_to(max(after - 1, 0) if found else -1)

    def step(self, by: int) -> None:
        with self._session.locked():
            self._found = self.spans()
            self._go_to((self.index + by) % len(self) if self._found else -1)

    def current(self) -> Span | None:
        return self.spans(self.index, self.index + 1)[0] if self._found else None

    def spans(self, first: int = 0, stop: int | None = None) -> list[Span]:
        """Where the matches with those indexes are now."""
        rows = self._trimmed()
        return [
            (Point(start.row - rows, start.col), Point(end.row - rows, end.col))
            for start, end in self._found[first:stop]
        ]

    def in_viewport(self) -> tuple[Span, ...]:
        """The matches to paint: none after a change of width, until the search has run again."""
        with self._session.locked() as emulator:
            if not self._found or emulator.cols != self._cols:
                return ()
            top = emulator.top + self._trimmed()
            first = bisect_left(self._found, top, key=lambda span: span[1].row)
            stop = bisect_left(self._found, top + emulator.rows, key=lambda span: span[0].row)
            return tuple(self.spans(first, stop))

    def _go_to(self, index: int) -> None:
        self.index = index
        self._current = self._session.emulator.anchor(self._found[index][0]) if index >= 0 else None

    def _trimmed(self) -> int:
        """How many rows have left the scrollback since the matches were found."""
        with self._session.locked():
            now = self._current and self._current.point
        return self._found[self.index][0].row - now.row if now else 0
