"""Opens what a transcript points to: web pages, files at a line, and diffs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl

from terax_qt.core.lazy import lazy_modules
from terax_qt.features.chat.session import ChatController
from terax_qt.hosts.base import shorten
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.agent.checkpoints import FileChange
    from terax_qt.features.chat.transcript import file_links
else:
    [file_links] = lazy_modules(__package__, "transcript.file_links")


class Opener(QObject):
    """Opens a transcript's links in the right kind of tab."""

    def __init__(self, window: Window, space: Space, session: ChatController) -> None:
        super().__init__(session)
        self._window, self._space, self._session = window, space, session
        self._workbench = window.workbench

    def open_link(self, url: QUrl) -> None:
        if url.scheme() in ("http", "https"):
            self._workbench.requests.open_url.emit(url.toString())
        elif url.isRelative() and url.path() and not url.host():
            self._open_file(file_links.from_address(url.path(), url.fragment()))
        else:
            self._workbench.toast(f"Only web links and files are opened: {url.toString()[:200]}")

    def open_changes(self, checkpoints: list[str], first: str) -> None:
        self._open_diffs(checkpoints, "", first)

    def open_edit(self, call_id: str) -> None:
        self._open_diffs([], call_id, "")

    def _open_diffs(self, checkpoints: list[str], call_id: str, first: str) -> None:
        from terax_qt.ui.diff.changes import ChangesPane

        def show(changes: list[FileChange]) -> None:
            if changes:
                self._window.add_pane(
                    ChangesPane(self._workbench, self._space.host, changes, first)
                )
            elif first:  # changes are kept for a month, and files for longer
                self._open_file(file_links.FileLink(first))
            else:
                self._workbench.toast("There is no record of these changes to show.")

        if chat := self._session.chat:
            self._workbench.tasks.run(
                lambda _: chat.changes(checkpoints, call_id), show, owner=self
            )

    def _open_file(self, link: file_links.FileLink) -> None:
        """Models often write only the end of a path. If several files end so, the user picks."""
        chat, host = self._session.chat, self._space.host
        folders = [*([chat.workspace.root] if chat else []), self._window.root]

        def show(path: str) -> None:
            kind = "editor" if link.line else ""  # not a Markdown file's preview
            self._workbench.open_path(path, link.line, link.column, host=host, kind=kind)

        def found(paths: list[str]) -> None:
            if len(paths) == 1:
                show(paths[0])
            else:
                items = [Item(shorten(host, path), path, icon="file") for path in paths]
                Picker(self._window, f"Which {link.path}?", show, items)

        self._workbench.tasks.run(
            lambda _: file_links.find_files(host, folders, link.path), found, owner=self
        )
