"""The prompt that a shell is showing, and the line being typed at it. Needs the session's lock."""

from terax_qt.vt.emulator import Anchor, Emulator
from terax_qt.vt.grid import Point
from terax_qt.vt.session import PtySession


class Prompt:
    """Tracks where a prompt and its input are on the screen."""

    def __init__(self, session: PtySession) -> None:
        self._session = session
        self._anchors: dict[str, Anchor] = {}
        self._redraws = ""  # after a resize: "all" of the prompt, its last "line", or nothing
        self._continuation: str | None = None
        self._drawn = False
        self.takes_input = self.is_standard = False
        self._put("top", self._row_start())

    @property
    def top(self) -> Point | None:
        return self._point("top")

    def on_top(self, redraws: str) -> None:
        """Comes again with each redraw, which may be on another row, as after Ctrl+L."""
        if not self._drawn and self._emulator.cursor().col:
            self._emulator.feed(b"\r\n")  # output without a final newline keeps its row
        self._drawn, self._redraws = True, redraws
        self._put("top", self._row_start())
        self._put("redrawn", self._row_start() if redraws == "all" else None)

    def on_input(self) -> None:
        self.takes_input = True
        if self._continuation is None:
            self._put("input", self._emulator.cursor())
        if self._redraws == "line":
            self._put("redrawn", self._line_start())

    def on_more(self) -> None:
        """A continuation prompt, as inside an open quote."""
        self._continuation = self._emulator.text(
            self._row_start(), self._emulator.cursor()
        ).rstrip()
        self._put("redrawn", self._row_start() if self._redraws else None)

    def typed(self) -> str | None:
        """Read the typed line from the screen. None if the shell did not say where input starts."""
        start, cursor = self._point("input"), self._emulator.cursor()
        if not start or start > cursor:
            return None
        first, *rest = self._emulator.text(start, cursor).rstrip().split("\n")
        if self._continuation:
            rest = [line.removeprefix(self._continuation).removeprefix(" ") for line in rest]
        return "\n".join([first, *rest])

    def has_text(self) -> bool:
        start, cursor = self._point("input"), self._emulator.cursor()
        if start != cursor:
            return start is not None
        return bool(self._emulator.text(cursor, Point(cursor.row, cursor.col + 2)).strip())

    def close(self) -> None:
        for name in list(self._anchors):
            self._put(name, None)

    @property
    def _emulator(self) -> Emulator:
        return self._session.emulator

    def _row_start(self) -> Point:
        return Point(self._emulator.cursor().row, 0)

    def _line_start(self) -> Point:
        """Of the prompt's last line, which may have wrapped."""
        row, top = self._emulator.cursor().row, self.top
        while top and row > top.row and self._emulator.wrapped(row - 1):
            row -= 1
        return Point(row, 0)

    def _point(self, name: str) -> Point | None:
        return self._anchors[name].point if name in self._anchors else None

    def _put(self, name: str, point: Point | None) -> None:
        old = self._anchors.pop(name, None)
        if point and not self._emulator.alternate:
            self._anchors[name] = self._emulator.anchor(point)
        if name == "redrawn":
            self._session.set_redrawn_prompt(self._anchors.get(name))
        if old:
            old.release()
