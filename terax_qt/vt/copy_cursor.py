"""The cursor of copy mode, which moves through the scrollback and drags the selection along."""

from terax_qt.vt.emulator import Anchor
from terax_qt.vt.grid import Point, Span
from terax_qt.vt.motions import MOTIONS, after, clamp
from terax_qt.vt.selection import Selection
from terax_qt.vt.session import PtySession


class CopyCursor:
    """A cursor apart from the program's. The viewport follows it."""

    def __init__(self, session: PtySession, selection: Selection) -> None:
        self.selecting = ""  # or "characters", "lines" or "rectangle"
        self._session, self._selection = session, selection
        self._cursor: Anchor | None = None
        self._origin: Anchor | None = None

    @property
    def active(self) -> bool:
        return self._cursor is not None

    @property
    def point(self) -> Point:
        with self._session.locked():
            return (self._cursor and self._cursor.point) or Point(0, 0)

    def start(self) -> None:
        """Appear on the program's cursor, or on the last row in view if that is higher."""
        with self._session.locked() as emulator:
            last = Point(emulator.top + emulator.rows - 1, emulator.cols)
            self._selection.clear()
            self.move_to(min(emulator.cursor(), last))

    def stop(self) -> None:
        self._cursor, self._origin, self.selecting = None, None, ""
        self._selection.clear()

    def move(self, motion: str, count: int) -> None:
        """Apply one of vi's `MOTIONS` `count` times."""
        with self._session.locked() as emulator:
            point = self.point
            for _ in range(count):
                before, point = point, clamp(emulator, MOTIONS[motion](emulator, point))
                if point == before:
                    break
            self.move_to(point)

    def jump(self, points: list[Point], backwards: bool) -> None:
        """Move to the nearest of the sorted `points` in that direction."""
        here = self.point
        if beyond := [point for point in points if (point < here if backwards else point > here)]:
            self.move_to(beyond[-1 if backwards else 0])

    def move_to(self, point: Point) -> None:
        with self._session.locked() as emulator:
            point = clamp(emulator, point)
            self._cursor = emulator.anchor(point)
            emulator.scroll_to(min(max(emulator.top, point.row - emulator.rows + 1), point.row))
            if self.selecting:
                self._selection.set(*self._span(), rectangle=self.selecting == "rectangle")

    def select(self, kind: str) -> None:
        """Start a selection here, change its kind, or end it with an empty `kind`."""
        with self._session.locked() as emulator:
            if not self.selecting:
                self._origin = emulator.anchor(self.point)
            self.selecting = kind
            self._selection.clear()
            self.move_to(self.point)

    def _span(self) -> Span:
        emulator, line_at = self._session.emulator, self._session.logical_line
        first, last = sorted(((self._origin and self._origin.point) or Point(0, 0), self.point))
        if self.selecting == "rectangle":
            right = max(after(emulator, first).col, after(emulator, last).col)
            return Point(first.row, min(first.col, last.col)), Point(last.row, right)
        if self.selecting == "lines":
            end = Point(line_at(last.row).last_row, emulator.cols)
            return Point(line_at(first.row).first_row, 0), end
        return first, after(emulator, last)
