"""A tab with the diffs of several files, which are listed beside the one that is shown."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QSplitter, QWidget

from terax_qt.hosts.base import Host, is_inside, shorten
from terax_qt.shell.safety import visible
from terax_qt.ui.diff.bars import Bar
from terax_qt.ui.diff.pane import DiffPane
from terax_qt.ui.widgets import Surface, column
from terax_qt.ui.workbench import Workbench


class FilesDiffPane(DiffPane):
    """The base of the tabs that show several files' diffs."""

    def __init__(
        self, workbench: Workbench, host: Host, paths: Sequence[str], bar: Callable[[int], Bar]
    ) -> None:
        super().__init__(workbench, host, bar)
        self.file = 0
        self._paths = paths
        self._root = workbench.window.root
        self.files = QListWidget()
        self.files.setAccessibleName("Files")
        self.files.setUniformItemSizes(True)
        self.files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.files.addItems([self.name_of(path) for path in paths])
        self.files.currentRowChanged.connect(self.show_file)

    def show_file(self, file: int) -> None:
        raise NotImplementedError

    def folder(self) -> str | None:
        return self._root

    def lay_out(self, *buttons: QWidget) -> None:
        side = Surface("background", column(self.files, margins=4))
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(side)
        splitter.addWidget(self.framed_view(*buttons))
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([self.workbench.themes.px(180), self.workbench.themes.px(700)])
        side.setVisible(len(self._paths) > 1)
        self.setLayout(column(splitter))

    def subject(self) -> str:
        """Name the one file, or count several, for the title."""
        if len(self._paths) == 1:
            return _one_line(self.host.paths.basename(self._paths[0]))
        return f"{len(self._paths):,} files"

    def name_of(self, path: str) -> str:
        paths = self.host.paths
        inside = is_inside(paths, path, self._root)
        return _one_line(paths.relpath(path, self._root) if inside else shorten(self.host, path))


def _one_line(name: str) -> str:
    return visible(name).replace("\n", "⟨U+000A⟩")
