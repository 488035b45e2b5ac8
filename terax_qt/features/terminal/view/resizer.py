"""Resizes a session. A long scrollback reflows on a thread, so that the window does not pause."""

import threading

from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.vt.session import PtySession

LONG_ROWS = 20_000  # about 40 ms of reflow
_POLL_MS = 8


class Resizer(QObject):
    """While it is `busy`, asking the session for a frame would wait."""

    finished = Signal()  # the wanted size may have changed again meanwhile

    def __init__(self, parent: QObject, session: PtySession) -> None:
        super().__init__(parent)
        self._session = session
        self._thread: threading.Thread | None = None
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._check)

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def resize(self, cols: int, rows: int, cell: tuple[int, int], rows_to_reflow: int) -> None:
        if self.busy:
            return
        if rows_to_reflow <= LONG_ROWS:
            self._session.resize(cols, rows, *cell)
            return
        size = cols, rows, *cell
        self._thread = threading.Thread(target=self._session.resize, args=size, name="reflow")
        self._thread.start()
        self._poll.start()

    def _check(self) -> None:
        if self._thread and not self._thread.is_alive():
            self._thread = None
            self._poll.stop()
            self.finished.emit()
