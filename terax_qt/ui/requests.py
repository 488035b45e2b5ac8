"""How one feature reaches another without importing it."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from terax_qt.hosts.base import Host
from terax_qt.ui.theme import Tone


class Requests(QObject):
    """The signals that features send each other."""

    attach = Signal(object)  # an Attachment, for the composer
    ask_agent = Signal(str, list)  # a prompt to send now, and its Attachments
    open_url = Signal(str)  # a link that was clicked: the preview if local, else the browser
    preview_url = Signal(str)  # always the preview
    reveal = Signal(str)  # a path, to be shown in the explorer
    jumping = Signal(object)  # a window that is about to show another file or place
    # A host, each file's old and new text by path, and the news for when they are accepted.
    edit_files = Signal(object, object, str)
    files_edited = Signal()  # such an edit has been written, or undone
    review_task = Signal(object, str)  # a host, and a folder in a task's worktree
    file_history = Signal(str)  # a path
    file_saved = Signal(object, str)  # host and path
    path_moved = Signal(object, str, str)  # host, old path and new path, of a file or folder


class Decoration(NamedTuple):
    """The letter and colour that mark a file in the explorer."""

    letter: str
    tone: Tone


class FileDecorations(QObject):
    """Marks beside file names: git sets them and the explorer shows them."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._by_root: dict[tuple[str, str], Mapping[str, Decoration]] = {}

    def replace(self, host: Host, root: str, by_path: Mapping[str, Decoration]) -> None:
        """Paths are absolute. Include the folders that should be marked."""
        if by_path == self._by_root.get((host.name, root), {}):
            return
        self._by_root[host.name, root] = by_path
        if not by_path:
            del self._by_root[host.name, root]
        self.changed.emit()

    def get(self, host: Host, path: str) -> Decoration | None:
        for (host_name, _), by_path in self._by_root.items():
            if host_name == host.name and path in by_path:
                return by_path[path]
        return None
