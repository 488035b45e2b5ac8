"""What programs expect of xterm and the engines lack, in terms that every engine knows."""

import re
from collections.abc import Callable

from terax_qt.vt.emulator import Emulator
from terax_qt.vt.router import Router

_JOIN_CLUSTERS = 2027
_FLAG_LETTERS = re.compile(rb"((?:\xf0\x9f\x87[\xa6-\xbf])+)")
# Modes, margins, attributes, character sets and the status line, and then the saved cursor at home.
_SOFT_RESET = (
    b'\x1b[?1;6;45;66;69;1045l\x1b[?7;25h\x1b[2;4l\x1b[r\x1b[m\x1b[0"q'
    b"\x1b(B\x1b)B\x1b*B\x1b+B\x0f\x1b[0$}\x1b[H\x1b7"
)


def feed(emulator: Emulator, data: bytes) -> None:
    """Give output to the engine, with each flag as one wide character.

    Shells count a column for each of its two letters, and the engines two unless they join them.
    """
    if b"\x87" not in data or b"\x9f\x87" not in data or emulator.mode(_JOIN_CLUSTERS):
        emulator.feed(data)
        return
    for index, part in enumerate(_FLAG_LETTERS.split(data)):
        emulator.set_mode(_JOIN_CLUSTERS, index % 2 == 1)
        emulator.feed(part)


class Compatibility:
    """Handles a few control sequences in place of the engine."""

    def __init__(self, router: Router, emulator: Emulator, reply: Callable[[bytes], None]) -> None:
        self._router, self._emulator, self._reply = router, emulator, reply
        self._stop_checksums: Callable[[], None] | None = None
        router.hook_pattern(rb"\[g", lambda _: emulator.feed(b"\x1b[0g"))
        router.hook_pattern(rb"\[\?6n", self._report_position)
        router.hook_pattern(rb"\[!p", self._soft_reset)
        router.hook_pattern(rb"\[\?(?:\d{0,5};){0,6}40(?:;\d{0,5}){0,6}h", self._keep_width)

    def answer_checksums(self, on: bool) -> None:
        """Switch DECRQCRA on or off. Through it, a program can read the screen."""
        if self._stop_checksums:
            self._stop_checksums()
        pattern = rb"\[[0-9;]{0,36}\*y"
        self._stop_checksums = self._router.hook_pattern(pattern, self._checksum) if on else None

    def _soft_reset(self, _: bytes) -> None:
        self._emulator.feed(_SOFT_RESET + b"\x1b[%bH" % self._position())

    def _report_position(self, _: bytes) -> None:
        self._reply(b"\x1b[?%bR" % self._position())

    def _position(self) -> bytes:
        emulator = self._emulator
        row, col = emulator.cursor()
        return b"%d;%d" % (row - emulator.total_rows + emulator.rows + 1, col + 1)

    def _keep_width(self, sequence: bytes) -> None:
        """Leave out mode 40, with which a program could make the grid wider than the PTY."""
        if others := [mode for mode in sequence[2:-1].split(b";") if mode != b"40"]:
            self._emulator.feed(b"\x1b[?%bh" % b";".join(others))

    def _checksum(self, sequence: bytes) -> None:
        numbers = [int(part or 0) for part in sequence[1:-2].split(b";")] + [0] * 5
        request, _page, top, left, bottom, right = numbers[:6]
        emulator, total = self._emulator, 0
        above = emulator.total_rows - emulator.rows
        for row in range(max(top - 1, 0), min(bottom or emulator.rows, emulator.rows)):
            cells = emulator.cells(above + row)[max(left - 1, 0) : right or None]
            total += sum(map(ord, "".join(cells)))
        self._reply(b"\x1bP%d!~%04X\x1b\\" % (request, -total & 0xFFFF))
