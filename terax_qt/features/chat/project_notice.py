"""The line in the chat's header that names its project, when that is not the window's."""

from PySide6.QtWidgets import QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.features.chat.session import ChatController
from terax_qt.hosts.base import shorten
from terax_qt.ui.space import Space
from terax_qt.ui.widgets import ElidedLabel, Glyph, row, tooltip
from terax_qt.ui.workbench import Window


class ProjectNotice(QWidget):
    """Says which project a chat belongs to."""

    def __init__(self, window: Window, space: Space, session: ChatController) -> None:
        super().__init__()
        self._window, self._space, self._session = window, space, session
        self._compared: tuple[str, str] | None = None  # the chat's root and the window's
        self._lookup = Cancel()
        self.label = ElidedLabel("", "warning", "small")
        line = row(Glyph("folder", "warning", 1.1), margins=(14, 0, 12, 6), spacing=6)
        line.addWidget(self.label, 1)
        self.setLayout(line)
        self.hide()
        for signal in (session.changed, session.replaced, window.root_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        chat = self._session.chat
        roots = (chat.workspace.root, self._window.root) if chat else None
        if roots == self._compared or self._window.space is not self._space:
            return
        self._compared = roots
        self._lookup.cancel()
        if not roots or roots[0] == roots[1]:
            self.hide()
            return
        host, root, find = self._space.host, roots[0], self._session.project_finder()

        def show(other: str) -> None:
            from terax_qt.shell.safety import visible

            self.label.setText(visible(f"Another project: {other}") if other else "")
            self.setToolTip(tooltip(f"This chat reads and changes files in {root}"))
            self.setVisible(bool(other))

        self._lookup = self._window.workbench.tasks.run(
            lambda _: "" if find()[1] == root else shorten(host, root), show, owner=self
        )
