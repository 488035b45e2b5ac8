"""A notification from the desktop, for when no window of the app is in front."""

import html
import logging
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.run import run
from terax_qt.ui.workbench import Workbench

_APPLESCRIPT = "on run a\ndisplay notification (item 2 of a) with title (item 1 of a)\nend run"
_TRAY_MS = 10_000
_CLICK_SECONDS = 600
log = logging.getLogger(__name__)


def notify(workbench: Workbench, title: str, body: str, on_click: Callable[[], object]) -> None:
    host = workbench.local
    if host.system == "windows":
        _through_tray(title, body, on_click)
        return
    if host.system == "darwin":
        argv = ["osascript", "-e", _APPLESCRIPT, "--", title, body]
    else:
        # The body is markup, and notify-send also reads backslash escapes in it.
        literal = html.escape(body, quote=False).replace("\\", "\\\\")
        argv = ["notify-send", "--app-name=Terax Qt", "--", title, literal]

    def show(cancel: Cancel) -> bool:
        """Return whether it was clicked. Before libnotify 0.7.10 there are no actions."""
        for action in (["--action=default=Show"], [])[host.system == "darwin" :]:
            words = [argv[0], *action, *argv[1:]]
            done = run(host, words, host.paths.sep, timeout=_CLICK_SECONDS, cancel=cancel)
            if not done.exit_code:
                return done.stdout.strip() == b"default"
        return False

    workbench.tasks.run(
        show,
        lambda clicked: clicked and on_click(),
        lambda error: log.info("No desktop notification: %s", error),
    )


def _through_tray(title: str, body: str, on_click: Callable[[], object]) -> None:
    tray = QSystemTrayIcon(QApplication.windowIcon(), QApplication.instance())
    tray.messageClicked.connect(on_click)
    tray.show()
    tray.showMessage(title, body)
    QTimer.singleShot(_TRAY_MS, tray, tray.deleteLater)
