"""Shows a function's parameters above the caret while its call is being typed."""

from functools import partial
from html import escape

from lsprotocol.types import Position
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent

from terax_qt.core.cancel import Cancel
from terax_qt.features.editor.card import Popup
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.services.lsp import symbols
from terax_qt.ui.code.view import CodeView
from terax_qt.ui.widgets import Label, column

PAUSE_MS = 80
_MAX_SIDE = 300  # characters, before and after the parameter


class SignatureHelp(Popup):
    """Opens at a bracket or a comma, and follows the caret until it leaves the call."""

    def __init__(self, file: OpenFile, view: CodeView) -> None:
        self._task = Cancel()
        super().__init__(view)
        self._file = file
        self.shown: symbols.Signature | None = None
        self._label = Label(wrap=True, mono=True)
        self._label.setTextFormat(Qt.TextFormat.RichText)
        self.setLayout(column(self._label, margins=6))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._due = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._due.timeout.connect(self.ask)
        view.typed.connect(self._on_typed)
        view.caret_moved.connect(self._on_caret)
        view.assistants.append(self._on_key)

    def ask(self) -> None:
        self._task.cancel()
        if (link := self._file.servers) and (served := link.current()):
            at = Position(*self.view.document.utf16_place(self.view.currentPos()))
            work = partial(symbols.signature, served, at)
            self._task = self._file.workbench.tasks.run(work, self._show, self.dismiss, owner=self)

    def dismiss(self, _cause: object = None) -> None:
        self._task.cancel()
        self.hide()

    def _show(self, signature: symbols.Signature | None) -> None:
        self.shown = signature
        if not (signature and self.view.hasFocus()):
            self.hide()
            return
        before, parameter, after = signature
        parts = before[-_MAX_SIDE:], parameter[:_MAX_SIDE], after[:_MAX_SIDE]
        style = f"color:{self.view.theme.accent}"
        self._label.setText(
            '{}<b style="{style}">{}</b>{}'.format(*map(escape, parts), style=style)
        )
        self._label.ensurePolished()
        width = self._label.fontMetrics().horizontalAdvance("".join(parts)) + 32
        width = min(width, self.view.width())
        self.show_at(self.view.currentPos(), QSize(width, self.heightForWidth(width)), above=True)

    def _on_typed(self, character: str) -> None:
        if character in "(,":
            self._due.start()

    def _on_caret(self) -> None:
        if self.isVisible():
            self._due.start()

    def _on_key(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape:
            self._due.stop()
            self.dismiss()
        return False
