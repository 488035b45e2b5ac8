"""The quiet line at the bottom: the folder, then whatever the features add."""

from functools import partial

from PySide6.QtWidgets import QWidget

from terax_qt.hosts.base import shorten
from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.widgets import STRETCH, Button, Surface, row


class StatusBar(Surface):
    """A window's status bar."""

    def __init__(self, window: BaseWindow) -> None:
        super().__init__("panel", line="top")
        self.setObjectName("status")
        self._window = window
        self._folder = Button(
            "",
            partial(window.run, "space.open_folder"),
            icon="folder",
            look="flat",
            tip="Open folder",
        )
        self._left, self._right = row(self._folder), row()
        self.setLayout(row(self._left, STRETCH, self._right, margins=(6, 2, 6, 2)))
        window.refreshed.connect(self.refresh)

    def add(self, widget: QWidget, side: str) -> None:
        (self._left if side == "left" else self._right).addWidget(widget)

    def refresh(self) -> None:
        # Fixed, because an item that comes or goes would otherwise resize every terminal.
        self.setFixedHeight(self._window.services.themes.px(22) + 5)
        pane = self._window.pane
        host = pane.host if pane else self._window.host
        self._folder.set_label(shorten(host, (pane and pane.folder()) or self._window.root))
