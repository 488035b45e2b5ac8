"""The chip that stands for the file in front, which goes with the next message."""

from PySide6.QtCore import Signal

from terax_qt.features.chat.chips import Chip, shortened
from terax_qt.features.chat.composer import editor_state
from terax_qt.ui.editors import TextPane
from terax_qt.ui.widgets import restyle, tooltip
from terax_qt.ui.workbench import Window


class EditorChip(Chip):
    """The chip that attaches the editor's state.

    It follows the pane in front. Once removed, it stays away until another file is in front.
    """

    removed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__("", self._remove, icon="code")
        self._window = window
        self._followed: TextPane | None = None
        self._removed_path: str | None = None
        self._suspended = False
        restyle(self, chip=True)
        window.pane_changed.connect(self.refresh)
        window.workbench.editors.opened.connect(self.refresh)  # its links are resolved by now
        window.workbench.pane_closing.connect(self._unfollow)

    def capture(self) -> editor_state.EditorState | None:
        pane, path = self._window.pane, self._path()
        return editor_state.capture(pane, path) if pane and path else None

    def suspend(self, suspended: bool) -> None:
        """Hide the chip while an earlier message, which has its own attachments, is edited."""
        self._suspended = suspended
        self.refresh()

    def refresh(self) -> None:
        pane = self._window.pane
        if pane and pane.path() not in (None, self._removed_path):
            self._removed_path = None
        path = self._path()
        editor = pane if path and isinstance(pane, TextPane) else None
        if editor is not self._followed:
            self._unfollow(self._followed)
            self._followed = editor
            if editor:
                editor.view.caret_moved.connect(self._show_place)
        self.setVisible(bool(path))
        self._show_place()

    def _path(self) -> str | None:
        path = editor_state.shareable_path(self._window.pane, self._window.host)
        return None if self._suspended or path == self._removed_path else path

    def _unfollow(self, pane: object) -> None:
        if self._followed and pane is self._followed:
            self._followed.view.caret_moved.disconnect(self._show_place)
            self._followed = None

    def _show_place(self) -> None:
        if not (path := self._path()):
            return
        label, what = shortened(self._window.host.paths.basename(path)), "The name of this file"
        if self._followed:
            first, last = editor_state.selected_lines(self._followed)
            label += f":{first}" if first == last else f":{first}–{last}"
            what = "The cursor, the selection, the lines nearby and the diagnostics"
        self.set_label(f"{label}  ×")
        self.setAccessibleName(f"Remove {label}")
        self.setToolTip(tooltip(f"{path}\n{what} will go with your message. Click to remove."))

    def _remove(self) -> None:
        self._removed_path = self._path()
        self.removed.emit()
        self.refresh()
