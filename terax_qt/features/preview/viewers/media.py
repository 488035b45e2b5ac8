"""The `media` tab: reads the file, and hands it to the view for its kind."""

import errno
import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale

from terax_qt.core.errors import TeraxError
from terax_qt.features.preview import opening, suffixes
from terax_qt.features.preview.viewers.file_pane import FilePane
from terax_qt.features.preview.viewers.view import View
from terax_qt.hosts.base import Host
from terax_qt.ui.pane import State
from terax_qt.ui.widgets import Button, ElidedLabel, IconButton, Surface, column, row
from terax_qt.ui.workbench import Workbench

MAX_BYTES = 512 << 20  # a local sound or video is streamed, and has no limit


class MediaPane(FilePane):
    """The tab that shows a picture, PDF, sound or video."""

    kind = "media"

    def __init__(self, workbench: Workbench, host: Host, state: State) -> None:
        super().__init__(workbench, host, state)
        self._suffix, self._size = host.paths.splitext(self.file)[1].lower(), ""
        self._plays = self._suffix in suffixes.SOUNDS + suffixes.VIDEOS
        self.view = self._make_view()
        self.view.described.connect(self._describe)
        self.view.failed.connect(lambda cause: self.complain(f"{self.title()}: {cause}"))
        self._facts = ElidedLabel(tone="muted", size="small")
        self._facts.setMinimumHeight(workbench.themes.px(26))  # as tall as a button
        bar = row(margins=(12, 4, 4, 4))
        bar.addWidget(self._facts, 1)
        if self._suffix == ".svg":
            edit = partial(opening.show_source, workbench, self)
            bar.addWidget(Button("Edit the source", edit, look="flat"))
        if not self._plays:
            bar.addWidget(IconButton("minus", "Zoom out", partial(self.zoom, -1)))
            bar.addWidget(IconButton("corners-out", "Zoom to fit", partial(self.zoom, 0)))
            bar.addWidget(IconButton("plus", "Zoom in", partial(self.zoom, 1)))
        layout = column(Surface("panel", bar, "bottom"), self.problem)
        layout.addWidget(self.view, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.view)

    def icon(self) -> str:
        return "play-circle" if self._plays else "file-pdf" if self._suffix == ".pdf" else "image"

    def text(self, everything: bool = False) -> str:
        return self.problem.text() or self._facts.text()

    def zoom(self, steps: int) -> None:
        self.view.zoom(steps)

    def dispose(self) -> None:
        super().dispose()
        self.view.stop()

    def prepare(self, edited: str | None) -> Callable[[], object]:
        info = self.host.stat(self.file)
        if info is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), self.file)
        self._size = QLocale.c().formattedDataSize(info.size, 1)
        if self._plays and (local := self.host.local_path(self.file)):
            return partial(self.view.stream, local)
        if info.size > MAX_BYTES:
            raise TeraxError(f"{self.title()} is {self._size}; the limit is {MAX_BYTES >> 20} MB")
        data = self.host.read_bytes(self.file) if edited is None else edited.encode()
        return self.view.prepare(data)

    def _make_view(self) -> View:
        if self._plays:
            from terax_qt.features.preview.viewers.player import Player

            return Player()
        if self._suffix == ".pdf":
            from terax_qt.features.preview.viewers.pdf import Pdf

            return Pdf(self.workbench.themes)
        from terax_qt.features.preview.viewers.picture import Picture

        return Picture(self._suffix)

    def _describe(self, facts: str) -> None:
        self._facts.setText(f"{facts} · {self._size}")
