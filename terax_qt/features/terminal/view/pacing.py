"""Decides when to draw: at once after a key, and seldom enough in a flood to leave it the CPU."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer

from terax_qt.vt.session import PtySession

FRAME_GAP = 1 / 120
FLOOD_BYTES_PER_SECOND = 1_000_000
# In a flood, rest this many times as long as the last frame took, within these bounds.
FLOOD_REST = 9
FLOOD_GAPS = 1 / 30, 1 / 5


class Pacer(QObject):
    """Schedules a terminal's frames."""

    def __init__(
        self, parent: QObject, session: PtySession, draw: Callable[[], float | None]
    ) -> None:
        """`draw` returns the time at which it must be called again, if there is one."""
        super().__init__(parent)
        self._session, self._draw = session, draw
        self._drawn_at = self._cost = 0.0
        self._bytes_drawn = 0
        self._expects_echo = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.draw_now)

    def expect_echo(self) -> None:
        self._expects_echo = True

    def request(self) -> None:
        waited = time.monotonic() - self._drawn_at
        received = self._session.bytes_read - self._bytes_drawn
        if received > FLOOD_BYTES_PER_SECOND * max(waited, FRAME_GAP):
            gap = min(max(self._cost * FLOOD_REST, FLOOD_GAPS[0]), FLOOD_GAPS[1])
        else:
            at_once = self._expects_echo or not self._bytes_drawn
            gap = 0 if at_once else max(FRAME_GAP, self._cost)
        if waited >= gap:
            self.draw_now()
        else:
            self._timer.start(math.ceil((gap - waited) * 1000))

    def draw_now(self) -> None:
        self._timer.stop()
        self._bytes_drawn, started = self._session.bytes_read, time.thread_time()
        held_until = self._draw()
        self._cost, self._drawn_at = time.thread_time() - started, time.monotonic()
        self._expects_echo = False
        if held_until is not None and held_until > self._drawn_at:
            self._timer.start(math.ceil((held_until - self._drawn_at) * 1000) + 1)
