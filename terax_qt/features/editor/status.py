"""What the status bar says of the editor in front. Each part opens the list that changes it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from terax_qt.ui.widgets import Button, Label, restyle, row
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.editor.pane import EditorPane

_PARTS = {
    "servers": ("lsp.status", "Language servers and problems"),
    "position": ("editor.go_to_line", "Go to line"),
    "indent": ("editor.indentation", "Change the indentation"),
    "encoding": ("editor.encoding", "Change the encoding"),
    "ending": ("editor.line_ending", "Change the line ending"),
    "language": ("editor.language", "Change the language"),
}


class EditorStatus(QWidget):
    """Shows the caret's place and the file's language, indentation and encoding."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._pane: EditorPane | None = None
        self.mode = Label("", "accent")
        self.parts: dict[str, Button] = {}
        self._row = row(self.mode, spacing=0)
        self.setLayout(self._row)
        self.hide()
        window.pane_changed.connect(self._follow)
        window.workbench.tasks.post(self._follow, self)

    def _follow(self) -> None:
        front = self._window.pane
        pane = cast("EditorPane", front) if front and front.kind == "editor" else None
        if pane is not self._pane:
            if self._pane:
                self._pane.status_changed.disconnect(self._refresh)
            if pane:
                pane.status_changed.connect(self._refresh)
            self._pane = pane
            self._refresh()

    def _refresh(self) -> None:
        pane = self._pane
        self.setVisible(bool(pane and pane.buffer.ready))
        if not (pane and pane.buffer.ready):
            return
        self.mode.setText("".join(f"{text}  " for text in pane.statuses.values() if text))
        texts = _texts(pane)
        for name, (action, tip) in _PARTS.items():
            if name not in self.parts:
                self.parts[name] = Button(
                    "", partial(self._window.run, action), look="flat", tip=tip
                )
                self._row.addWidget(self.parts[name])
            text, tone = texts.get(name, ("", ""))
            self.parts[name].set_label(text)
            self.parts[name].setVisible(bool(text))
            restyle(self.parts[name], tone=tone)


def _texts(pane: EditorPane) -> dict[str, tuple[str, str]]:
    """Each part's text and tone."""
    from terax_qt.features.editor.choices import ENDING_NAMES

    buffer, view = pane.buffer, pane.view
    line, column = view.caret()
    cursors, ending = view.selections(), ENDING_NAMES[buffer.ending]
    return {
        "servers": pane.file.servers.summary() if pane.file.servers else ("", ""),
        "position": (
            f"{cursors} cursors" if cursors > 1 else f"Ln {line + 1}, Col {column + 1}",
            "",
        ),
        "indent": (buffer.conventions.indent.label, ""),
        "encoding": (buffer.encoding.label, ""),
        "ending": (f"{ending}, mixed" if buffer.mixed_endings else ending, ""),
        "language": (view.document.language.name, ""),
    }
