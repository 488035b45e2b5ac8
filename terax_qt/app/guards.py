"""Keeps the process, and so the shells, alive and tidy."""

import gc
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from types import TracebackType

from PySide6.QtCore import QObject, QSocketNotifier, Qt, QTimer

from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts.heap import release_free_memory
from terax_qt.ui.workbench import Workbench

COLLECT_MS = 2_000
log = logging.getLogger(__name__)


def report_exceptions(workbench: Workbench) -> None:
    def show(error: BaseException) -> None:
        if isinstance(error, TeraxError | OSError):
            workbench.report(error)
        elif workbench.windows:
            text = f"Something went wrong, but your shells are still running. {describe(error)}"
            workbench.toast(
                text, "error", ("Show log", partial(workbench.window.run, "app.show_log"))
            )

    def caught(_: object, error: BaseException | None, __: TracebackType | None) -> None:
        if error:
            level = logging.WARNING if isinstance(error, TeraxError) else logging.ERROR
            log.log(level, "Unexpected exception", exc_info=error)
            workbench.tasks.post(partial(show, error))

    sys.excepthook = caught
    threading.excepthook = lambda info: caught(None, info.exc_value, None)


def collect_on_this_thread(owner: QObject) -> None:
    """Run the garbage collector on the GUI thread only.

    Left to itself, the collector may destroy a Qt object on a worker thread, and crash.
    """

    def collect() -> None:
        due = [
            count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)
        ]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)
        if due[0] and due[1]:
            threading.Thread(target=release_free_memory, name="heap", daemon=True).start()

    gc.disable()
    gc.freeze()
    timer = QTimer(owner, interval=COLLECT_MS)
    timer.setTimerType(Qt.TimerType.VeryCoarseTimer)
    timer.timeout.connect(collect)
    timer.start()


def on_termination(owner: QObject, then: Callable[[], object]) -> None:
    """Call back when the process is told to end.

    Python runs signal handlers only between bytecodes, so a socket wakes Qt's loop for them.
    """
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_, kept=writer: None)

    def woken() -> None:
        reader.recv(64)
        then()

    QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, owner).activated.connect(woken)
