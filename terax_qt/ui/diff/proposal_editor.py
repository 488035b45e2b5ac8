"""An editor for the text that the agent proposes, before it is accepted. It touches no file."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.services.files.conventions import Indent, detect_indent
from terax_qt.services.files.languages import language_for
from terax_qt.services.files.lines import line_ending
from terax_qt.ui.code.view import CodeView, Sci
from terax_qt.ui.workbench import Workbench

_ENDINGS = {"\n": Sci.EndOfLine.Lf, "\r\n": Sci.EndOfLine.CrLf, "\r": Sci.EndOfLine.Cr}
_MODIFIER = Qt.KeyboardModifier
# With Ctrl these decide a change in the review, and here they edit.
_EDITING_KEYS = (Qt.Key.Key_Z, Qt.Key.Key_Y, Qt.Key.Key_N, Qt.Key.Key_Backspace)


class ProposalEditor(CodeView):
    """Edits a proposed file."""

    finished = Signal()

    allows_ligatures = False

    def __init__(self, workbench: Workbench, parent: QWidget) -> None:
        super().__init__(workbench, parent=parent)
        self.setAccessibleName("Proposed text")
        self.setPasteConvertEndings(True)
        self.claims_key = self._edits
        self.key_filter = self._on_key
        self.typed.connect(self._keep_indentation)

    def load(self, text: str, name: str, line: int) -> None:
        document = self.document
        document.set_text(text)
        if document.text() != text:
            raise TeraxError("This text has bytes that an edit by hand would lose.")
        language = language_for(name, text[:200].partition("\n")[0])
        document.set_language(language)
        indent = detect_indent(text, Indent(language.needs_tabs, 4, 4))
        document.setUseTabs(indent.tabs)
        document.setTabWidth(indent.tab_width)
        document.setIndent(indent.tab_width if indent.tabs else indent.size)
        document.setBackSpaceUnIndents(True)
        document.setEOLMode(_ENDINGS[line_ending(text)])
        self.go_to(line)
        self.vCHome()

    def _edits(self, event: QKeyEvent) -> bool:
        held = event.modifiers() & ~_MODIFIER.KeypadModifier
        if held == _MODIFIER.ControlModifier:
            return event.key() in _EDITING_KEYS
        deletes = event.key() == Qt.Key.Key_Backspace
        return deletes or (bool(event.text()) and not held & ~_MODIFIER.ShiftModifier)

    def _on_key(self, event: QKeyEvent) -> bool:
        saves = event.key() == Qt.Key.Key_S and event.modifiers() == _MODIFIER.ControlModifier
        if done := saves or event.key() == Qt.Key.Key_Escape:
            self.finished.emit()
        return done

    def _keep_indentation(self, typed: str) -> None:
        if typed == "\n":
            above = self.document.line_text(self.caret()[0] - 1)
            at = self.currentPos()
            indentation = above[: len(above) - len(above.lstrip(" \t"))]
            self.setEmptySelection(self.document.replace(at, at, indentation))
