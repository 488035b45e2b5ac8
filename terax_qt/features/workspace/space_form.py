"""The dialog for a space's name, host, root and colour."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from terax_qt.core.errors import TeraxError, describe
from terax_qt.hosts import link_of
from terax_qt.hosts.base import absolute, shorten
from terax_qt.hosts.remote.names import known_hosts, typed_name
from terax_qt.ui import icons
from terax_qt.ui.dialogs import Choice, Dialog
from terax_qt.ui.space import COLOURS, Space
from terax_qt.ui.widgets import restyle
from terax_qt.ui.workbench import Window


class SpaceForm(Dialog):
    """Creates or edits a space."""

    def __init__(
        self, window: Window, title: str, accept: str, space: Space, then: Callable[[Space], object]
    ) -> None:
        self._workbench, self._then = window.workbench, then
        self.name = QLineEdit(space.name, placeholderText="The folder's name")
        root = shorten(space.host, space.root) if space.root else ""
        self.root = QLineEdit(root, placeholderText="None: follow the terminal")
        self.host = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.host.addItems(list(dict.fromkeys([space.host.name, "local"])))
        self.colour = QComboBox()
        for name, index in COLOURS.items():
            swatch = icons.icon("circle-fill", self._workbench.themes.current.terminal.ansi[index])
            self.colour.addItem(swatch, name)
        self.colour.setCurrentText(space.colour)
        body = QWidget()
        form = QFormLayout(body)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Name", self.name)
        form.addRow("Host", self.host)
        form.addRow("Folder", self.root)
        form.addRow("Colour", self.colour)
        super().__init__(window, title, "", (Choice(accept, self._check, closes=False),), body)
        self.name.setFocus()
        local = self._workbench.local
        self._workbench.tasks.run(lambda _: known_hosts(local), self._offer, owner=self)

    def _offer(self, names: list[str]) -> None:
        self.host.addItems([name for name in names if self.host.findText(name) < 0])

    def _check(self) -> None:
        host_name, typed = self.host.currentText().strip() or "local", self.root.text().strip()
        name, colour = self.name.text().strip(), self.colour.currentText()

        def build(_: object) -> Space:
            host = self._workbench.host_named(typed_name(host_name))
            if link := link_of(host):
                link.connect()
            root = absolute(host, typed, host.home) if typed else None
            if root and not ((info := host.stat(root)) and info.kind == "folder"):
                raise TeraxError(f"There is no folder {root}")
            return Space(host, root, name, colour)

        self._workbench.tasks.run(build, self._finish, self._refuse, owner=self)

    def _finish(self, space: Space) -> None:
        self.accept()
        self._then(space)

    def _refuse(self, error: Exception) -> None:
        restyle(self.message, tone="error")
        self.message.setText(describe(error))
        self.message.show()
