"""Joins a remote host's link to the window, and disconnects once nothing uses the host.

A worker may be the first to import this, so it imports Qt only on the GUI thread.
"""

import contextlib
from functools import partial
from typing import TYPE_CHECKING

from terax_qt.core.errors import Cancelled
from terax_qt.core.lazy import lazy_modules
from terax_qt.hosts.base import Host
from terax_qt.hosts.remote.host import RemoteHost
from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from PySide6.QtCore import QTimer

    from terax_qt.features.hosts import login
else:
    [login] = lazy_modules(__package__, "login")

# A host is let go when two looks in a row, this far apart, find it unused.
LOOK_MS = 30_000


class Reconnector:
    """Reconnects a host whose link has dropped. Made on any thread; the link keeps it alive."""

    def __init__(self, workbench: Workbench, host: Host) -> None:
        assert isinstance(host, RemoteHost)
        self._workbench, self._host = workbench, host
        self._timer: QTimer | None = None
        self._was_unused = False
        host.link.ask = self._ask
        host.link.on_change = partial(workbench.tasks.post, self._changed, workbench)
        host.link.on_change()  # the command line may have connected already

    def _ask(self, question: str) -> str | None:
        """Wait, on ssh's thread, for the user's answer."""
        show = partial(login.show, self._workbench, self._host, question)
        answer: str | None = None
        with contextlib.suppress(Cancelled):
            answer = self._workbench.tasks.wait_for_answer(show)
        return answer

    def _changed(self) -> None:
        from PySide6.QtCore import Qt, QTimer

        workbench, state = self._workbench, self._host.link.state
        if not self._timer:
            self._timer = QTimer(workbench, timerType=Qt.TimerType.CoarseTimer)
            self._timer.timeout.connect(self._look)
        if state == "idle":
            self._timer.stop()
        else:
            self._timer.start(LOOK_MS)
        workbench.link_changed.emit(self._host)
        if state == "up":
            for window in workbench.windows:
                window.refresh()  # its home is known now
            workbench.host_connected.emit(self._host)

    def _look(self) -> None:
        host, workbench = self._host, self._workbench
        shown = [space.host for window in workbench.windows for space in window.spaces]
        shown += [pane.host for pane in workbench.panes()]
        unused = not (host in shown or host.runs_programs or host.link.state == "connecting")
        if unused and self._was_unused:
            workbench.tasks.run(lambda _: host.close())
        self._was_unused = unused
