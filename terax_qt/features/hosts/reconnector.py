"""Joins a remote host's link to the window, and disconnects once nothing uses the host."""

from functools import partial

from PySide6.QtCore import Qt, QTimer

from terax_qt.features.hosts.login import ask_in_window
from terax_qt.hosts.base import Host
from terax_qt.hosts.remote.host import RemoteHost
from terax_qt.ui.workbench import Workbench

# A host is let go when two looks in a row, this far apart, find it unused.
LOOK_MS = 30_000


class Reconnector:
    """Reconnects a host whose link has dropped. Made on any thread; the link keeps it alive."""

    def __init__(self, workbench: Workbench, host: Host) -> None:
        assert isinstance(host, RemoteHost)
        self._workbench, self._host = workbench, host
        self._timer: QTimer | None = None
        self._was_unused = False
        host.link.ask = partial(ask_in_window, workbench, host)
        host.link.on_change = partial(workbench.tasks.post, self._changed, workbench)
        host.link.on_change()  # the command line may have connected already

    def _changed(self) -> None:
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
