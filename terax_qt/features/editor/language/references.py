"""The side panel that keeps the last list of references."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from terax_qt.core.wording import count
from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.search.query import Hit, make_hit
from terax_qt.ui.lists.hits import HitList
from terax_qt.ui.widgets import Label, column
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.services.lsp.queries import SourceLocation


def listed_name(host: Host, root: str, path: str) -> str:
    name = host.paths.relpath(path, root) if is_inside(host.paths, path, root) else path
    return name.replace(host.paths.sep, "/")


def open_hit(window: Window, host: Host, root: str, hit: Hit, preview: bool) -> None:
    path = host.paths.normpath(host.paths.join(root, hit.path))
    window.workbench.open_path(
        path, hit.line, hit.column, host=host, kind="editor", transient=preview, focus=not preview
    )


class ReferencesPanel(QWidget):
    """Lists places under their files, until the next search."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._place = window.host, window.root
        hint = window.workbench.actions.hint("lsp.references") or "Find the references"
        self.status = Label(f"{hint} on a name lists its uses here.", "muted", "small", wrap=True)
        self.results = HitList(window.workbench.themes, "References")
        self.results.chosen.connect(lambda *chosen: open_hit(window, *self._place, *chosen))
        self.setLayout(column(column(self.status, margins=8), self.results))
        self.setFocusProxy(self.results)

    def show_places(
        self, host: Host, root: str, title: str, word: str, places: list[SourceLocation]
    ) -> None:
        self._place = host, root
        self.results.clear()
        self.results.add(
            [
                make_hit(listed_name(host, root, path), line + 1, text, [(at, at + len(word))])
                for path, line, at, text in places
            ]
        )
        self.results.select(1)
        files = count(len(self.results.files), "file")
        self.status.setText(f"{title} of {word}: {len(places):,} in {files}")
