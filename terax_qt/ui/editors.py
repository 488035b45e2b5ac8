"""How other features reach the files that are open in editors, without importing the editor."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import Host
from terax_qt.ui.pane import Pane
from terax_qt.ui.tasks import Tasks

if TYPE_CHECKING:
    from terax_qt.services.search.symbol_index import Definition
    from terax_qt.services.search.symbols import Symbol
    from terax_qt.ui.code.view import CodeView

GUI_TIMEOUT_SECONDS = 30


class TextPane(Pane):
    """An editor. Panes that show one file share `view.document`."""

    kind = "editor"
    view: CodeView

    def real_path(self) -> str | None:
        """Return `path` with its links followed."""
        raise NotImplementedError

    def diagnostics(self) -> list[tuple[int, str]]:
        """The errors and warnings that it shows now, each with its line, from 0."""
        return []

    def symbol_reader(self) -> Callable[[Cancel], list[Symbol]]:
        """Return a function for a worker, which lists the definitions in the text as it is now."""
        raise NotImplementedError

    def save(self, then: Callable[[], object] | None = None) -> None:
        """Save the file, and call `then` once it is on disk."""
        raise NotImplementedError

    def revert(self) -> None:
        """Take the text on disk, as a step that can be undone."""
        raise NotImplementedError

    def set_mode_text(self, text: str) -> None:
        """Set the text that the status bar shows while this pane is in front."""
        raise NotImplementedError

    def add_bar(self, bar: QWidget) -> None:
        """Add a bar below the text."""
        raise NotImplementedError


class Editors(QObject):
    """The registry of open editors."""

    opened = Signal(object)  # a TextPane, once its text has loaded
    changed = Signal(str)  # a path whose text was edited or reloaded

    def __init__(self, tasks: Tasks, front_host: Callable[[], Host]) -> None:
        super().__init__(tasks)
        self._tasks, self._front_host = tasks, front_host
        self._panes: list[TextPane] = []
        self.diagnose: Callable[[Host, str, float], list[str]] = lambda *_: []
        # Asks the servers that run under a root for the definitions that match a query. It blocks.
        self.find_symbols: Callable[[Host, str, str, Cancel], list[Definition]] = lambda *_: []

    def add(self, pane: TextPane) -> None:
        self._panes.append(pane)
        pane.closed.connect(lambda: self._panes.remove(pane))
        self.opened.emit(pane)

    def panes(self) -> list[TextPane]:
        return list(self._panes)

    def find(self, path: str, host: Host | None = None) -> TextPane | None:
        for pane in self._panes:
            if path in (pane.path(), pane.real_path()) and host in (None, pane.host):
                return pane
        return None

    def text(self, path: str, host: Host | None = None) -> str | None:
        """Return an open file's text, saved or not, or None if it is not open."""
        pane = self.find(path, host)
        return pane.view.document.text() if pane else None

    def unsaved_text(self, path: str, host: Host | None = None) -> str | None:
        """Return a file's text if it is open with unsaved changes, else None. From any thread."""

        def look() -> str | None:
            pane = self.find(path, host)
            return pane.view.document.text() if pane and pane.modified() else None

        return self._tasks.call(look, timeout=GUI_TIMEOUT_SECONDS)

    def diagnostics(self, path: str, timeout: float = 8, host: Host | None = None) -> list[str]:
        """From a worker. What language servers say of the file as it is now, open or not."""
        return self.diagnose(host or self._front_host(), path, timeout)
