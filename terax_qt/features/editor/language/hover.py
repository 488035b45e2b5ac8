"""The mouse over served code: resting shows problems and types, Ctrl and a click the definition."""

from functools import partial

from lsprotocol.types import Position
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from terax_qt.core.cancel import Cancel
from terax_qt.features.editor.pane import EditorPane
from terax_qt.services.lsp import protocol, queries

DWELL_MS = 450
_CLICK = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier)


class Hover(QObject):
    """Shows a language server's information under the pointer."""

    def __init__(self, pane: EditorPane) -> None:
        super().__init__(pane)
        self._pane, self._view = pane, pane.view
        self._task = Cancel()
        pane.view.setMouseDwellTime(DWELL_MS)
        pane.view.dwellStart.connect(self._on_rest)
        pane.view.dwellEnd.connect(self._on_leave)
        pane.view.typed.connect(self._on_leave)
        pane.view.viewport().installEventFilter(self)

    def explain(self, position: int, otherwise: str = "") -> None:
        pane, link = self._pane, self._pane.file.servers
        if not (link and (file := link.current())):
            return
        line, column = self._view.document.utf16_place(position)
        near = (
            each
            for each in link.diagnostics
            if each.range.start.line <= line <= each.range.end.line
        )
        spans = ((each, link.span(each)) for each in near)
        problems = [
            protocol.describe(each) for each, (start, end) in spans if start <= position <= end
        ]

        def show(about: str) -> None:
            if text := "\n\n".join(filter(None, [*problems, about])) or otherwise:
                pane.card.show_text(position, text)

        if problems:
            show("")
        self._task.cancel()
        work = partial(queries.hover, file, Position(line, column))
        self._task = pane.workbench.tasks.run(work, show, lambda _: show(""), owner=self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.MouseButtonPress or not isinstance(event, QMouseEvent):
            return False
        link = self._pane.file.servers
        if (event.button(), event.modifiers()) != _CLICK or not (link and link.file):
            return False
        point = event.position().toPoint()
        self._view.setEmptySelection(self._view.positionFromPoint(point.x(), point.y()))
        self._pane.workbench.window_of(self._pane).run("lsp.definition")
        return True

    def _on_rest(self, x: int, y: int) -> None:
        position = self._view.charPositionFromPointClose(x, y)
        if position >= 0 and self._view.underMouse() and self._pane.completer.list.isHidden():
            self.explain(position)

    def _on_leave(self, *_: object) -> None:
        self._task.cancel()
        self._pane.card.hide()
