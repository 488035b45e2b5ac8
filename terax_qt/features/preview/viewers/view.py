"""What a `media` tab needs of the view in it."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

ZOOM_STEP, MIN_ZOOM, MAX_ZOOM = 1.25, 0.02, 64.0


class View(QWidget):
    """The base of the views in a `media` tab."""

    described = Signal(str)
    failed = Signal(str)

    def prepare(self, data: bytes) -> Callable[[], object]:
        """Load the content on a worker, and return the function that shows it."""
        raise NotImplementedError

    def stream(self, path: str) -> None:
        raise NotImplementedError

    def zoom(self, steps: int) -> None:
        """Zoom by `step`. 0 fits the content to the pane."""

    def stop(self) -> None:
        pass


def stepped(zoom: float, steps: float) -> float:
    return min(max(zoom * float(ZOOM_STEP**steps), MIN_ZOOM), MAX_ZOOM)
