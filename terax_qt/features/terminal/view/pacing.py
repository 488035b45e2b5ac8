"""Decides when to draw: at once after a key, and otherwise as often as the display refreshes."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from terax_qt.vt.session import PtySession

# In frame times. A frame may come this early after a late one, so that the jitter of a program
# that draws at the display's rate loses none.
_EARLY = 0.5
# Output that does not pause is announced this early, so that it is on time for the next frame.
_MAX_DELAY = 0.8


class Pacer(QObject):
    """Schedules a terminal's frames."""

    def __init__(
        self, view: QWidget, session: PtySession, draw: Callable[[], float | None]
    ) -> None:
        """`draw` returns the time at which it must be called again, if there is one."""
        super().__init__(view)
        self.frame_time = 1 / 60
        self._view, self._session, self._draw = view, session, draw
        self._due = 0.0
        self._expects_echo = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.draw_now)

    def expect_echo(self) -> None:
        self._expects_echo = True

    def request(self) -> None:
        wait = self._due - time.monotonic()
        if self._expects_echo or wait <= 0:
            self.draw_now()
        else:
            self._timer.start(math.ceil(wait * 1000))

    def draw_now(self) -> None:
        self._timer.stop()
        # Some virtual screens report no rate.
        self.frame_time = gap = 1 / max(self._view.screen().refreshRate(), 24)
        self._session.max_delay, self._expects_echo = _MAX_DELAY * gap, False
        now = time.monotonic()
        self._due = min(max(self._due, now - _EARLY * gap), now) + gap
        if (again := self._draw()) is not None and again > now:
            self._timer.start(math.ceil((again - now) * 1000) + 1)
