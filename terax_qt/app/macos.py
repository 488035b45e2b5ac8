"""What a Mac app is expected to do: a menu bar, and opening what Finder hands over."""

import sys
from typing import Literal

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMenuBar

from terax_qt.app.launch import open_targets
from terax_qt.core.target import Target
from terax_qt.hosts import login_shell
from terax_qt.hosts.base import FileInfo
from terax_qt.ui import menus
from terax_qt.ui.workbench import Window, Workbench

# Cocoa hands the words of the command line over as files at launch. They are open already.
LAUNCH_MS = 2000
_echoes: set[str] = set()


class MacApplication(QApplication):
    """Handles macOS's events for opening files.

    A subclass, because an event filter on the application would see every widget's events.
    """

    workbench: Workbench | None = None

    def serve(self, workbench: Workbench) -> None:
        self.workbench = workbench
        ignore_at_launch(sys.orig_argv[1:])
        workbench.window_opened.connect(add_menu_bar)
        if login_shell.started_without_a_shell():
            login_shell.adopt_path_in_background(workbench.local)

    def event(self, event: QEvent) -> bool:
        return bool(self.workbench and handle(self.workbench, event)) or super().event(event)


def ignore_at_launch(words: list[str]) -> None:
    _echoes.update(words)
    QTimer.singleShot(LAUNCH_MS, _echoes.clear)


def handle(workbench: Workbench, event: QEvent) -> bool:
    if isinstance(event, QFileOpenEvent):
        host, path = workbench.local, event.file()

        def show(info: FileInfo | None) -> None:
            kind: Literal["file", "folder"] = "folder" if info and info.kind == "folder" else "file"
            open_targets(workbench, host, [Target(kind, path)])

        if path and path not in _echoes:
            workbench.tasks.run(lambda _: host.stat(path), show)
        return True
    # Quit in the Dock or the app menu: ask once, and save every window, not only the last.
    if event.type() == QEvent.Type.Quit and workbench.windows:
        workbench.window.run("app.quit")
        return True
    return False


def add_menu_bar(window: Window) -> QMenuBar:
    bar = QMenuBar()
    if layout := window.layout():
        layout.setMenuBar(bar)
    menus.add_every_action(bar, window)
    return bar
