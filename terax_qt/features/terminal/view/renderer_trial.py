"""How `auto` chooses a renderer: by timing real frames, up to when the window has shown them.

Every terminal starts on raster, so no prompt waits for OpenGL. The GPU gets a trial only when
raster proves slow, and stays only if it proves faster.
"""

import contextlib
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from terax_qt.core import paths
from terax_qt.features.terminal.view import renderers

FRAMES = 30
# Raster is slow when most frames take more than this share of the display's frame time.
SLOW = 1 / 3


class RendererTrial(QObject):
    """Times one terminal's frames, and calls `switch` when `wants_gpu` has changed."""

    def __init__(self, parent: QObject, switch: Callable[[], None]) -> None:
        super().__init__(parent)
        self.wants_gpu = False
        self._switch = switch
        self._size, self._decided = 0, False
        self._costs: list[float] = []
        self._started = self._frame_time = self._raster_cost = 0.0
        self._shown = QTimer(self, singleShot=True)  # it fires after the window's repaint
        self._shown.timeout.connect(lambda: self.note(time.perf_counter() - self._started))

    def begin_frame(self, pixels: int, frame_time: float) -> None:
        # Sizes within a factor of two share a verdict.
        if (size := pixels.bit_length()) != self._size:
            self._size, self._decided, self._costs = size, not renderers.has_gpu_device(), []
            self._choose(gpu=False)
        if not self._decided:
            self._started, self._frame_time = time.perf_counter(), frame_time
            self._shown.start()

    def note(self, seconds: float) -> None:
        """Record what a frame cost."""
        self._costs.append(seconds)
        if len(self._costs) < FRAMES:
            return
        cost, self._costs = sorted(self._costs)[FRAMES // 2], []
        if self.wants_gpu:
            self._decided = True
            if cost >= self._raster_cost:
                self._remember_loss()
                self._choose(gpu=False)
        elif cost > SLOW * self._frame_time:
            self._raster_cost = cost
            self._decided = not renderers.is_hardware(renderers.gl_renderer()) or self._has_lost()
            self._choose(gpu=not self._decided)

    def _choose(self, gpu: bool) -> None:
        if gpu != self.wants_gpu:
            self.wants_gpu = gpu
            QTimer.singleShot(0, self, self._switch)

    def _verdict(self) -> str:
        return f"Raster beats {renderers.gl_renderer()} below 2^{self._size} pixels\n"

    def _has_lost(self) -> bool:
        with contextlib.suppress(OSError):
            return self._verdict().encode() in (paths.cache_dir() / "renderer.txt").read_bytes()
        return False

    def _remember_loss(self) -> None:
        with contextlib.suppress(OSError):
            paths.cache_dir().mkdir(parents=True, exist_ok=True)
            with (paths.cache_dir() / "renderer.txt").open("ab") as file:
                file.write(self._verdict().encode())
