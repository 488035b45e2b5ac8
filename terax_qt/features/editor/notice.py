"""The strip above the text that says what is wrong with the file, and offers the ways out."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from terax_qt.core.errors import describe
from terax_qt.features.editor import file_commands
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.services.files import UTF_8, BinaryFile, TooLarge, Unencodable
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, EmptyState, Glyph, Label, Surface, column, row

_FAILURES: dict[type, str] = {BinaryFile: "Not a text file", TooLarge: "Too large to edit"}


class _Message(NamedTuple):
    text: str
    tone: Tone
    ways: dict[str, Callable[[], object]]


def failure_page(error: Exception, retry: Callable[[], object]) -> Surface:
    """Build the page that stands in for a file that could not be opened."""
    title = _FAILURES.get(type(error), "It could not be opened")
    again = Button("Try again", retry)
    state = EmptyState("file-x", title, describe(error), again)
    page = Surface("background", column(state))
    page.setFocusProxy(again)
    return page


class Notice(Surface):
    """Shows a file's conflict, recovery or read error, with buttons."""

    def __init__(self, file: OpenFile, compare: Callable[[], object]) -> None:
        self._glyph, self.label = Glyph("warning"), Label(wrap=True, selectable=True)
        self._row = row(self._glyph, margins=(12, 6, 8, 6), spacing=8)
        self._row.addWidget(self.label, 1)
        super().__init__("panel", self._row, "bottom")
        self._file, self._compare = file, compare
        self.comparing = False
        self.buttons: dict[str, Button] = {}
        self._dismissed: set[str] = set()
        self._shown: tuple[str, ...] = ()
        self.hide()

    def refresh(self) -> None:
        message = self._message()
        shown = (message.text, *message.ways) if message else ()
        if shown == self._shown:
            return
        self._shown = shown
        for button in self.buttons.values():
            button.hide()
            button.deleteLater()
        self.buttons = {}
        self.label.setText(message.text if message else "")
        if message:
            self._glyph.set_icon("info" if message.tone == "accent" else "warning", message.tone)
            for label, then in message.ways.items():
                self.buttons[label] = Button(label, then)
                self._row.addWidget(self.buttons[label])
        self.setVisible(bool(message))

    def _message(self) -> _Message | None:
        file, buffer = self._file, self._file.buffer
        save = partial(file_commands.save, file, self)
        save_as = {"Save as…": partial(file_commands.save_as, file, self)}
        reopen = {"Reopen as…": partial(file_commands.reopen_in, file, self)}
        compare = "Back to the file" if self.comparing else "Compare"
        if buffer.conflict == "changed":
            ways: dict[str, Callable[[], object]] = {
                compare: self._compare,
                "Use the disk's": file.follower.revert,
                "Overwrite": partial(file.saver.save, overwrite=True),
            }
            return _Message(
                "The file has changed on disk, and differs from the text here.", "warning", ways
            )
        if problem := buffer.save_error:
            ways = {"Try again": save}
            if isinstance(problem, Unencodable):
                ways = {"Save as UTF-8": partial(file_commands.save_in, file, self, UTF_8)}
            return _Message(f"Not saved. {describe(problem)}", "error", ways | save_as)
        if buffer.conflict == "deleted":
            ways = {"Save it again": save}
            return _Message("The file was deleted on disk.", "warning", ways | save_as)
        if buffer.version.lossy:
            text = f"Read-only: some bytes are not valid {buffer.version.encoding.label}."
            return _Message(text, "warning", {**reopen})
        if buffer.document.broken:
            text = "Read-only: very long lines are shown in rows, without colours. Editing is slow."
            return _Message(text, "accent", {"Edit anyway": buffer.join_long_lines})
        if buffer.recovered:
            ways = {"Save": save}
            if buffer.version.digest:
                ways |= {compare: self._compare, "Discard": file.follower.revert}
            return _Message("These unsaved changes were recovered.", "accent", ways)
        if (text := buffer.version.note) and text not in self._dismissed:
            return _Message(text, "accent", {**reopen, "Dismiss": partial(self._dismiss, text)})
        if (text := buffer.conventions.problem) and text not in self._dismissed:
            return _Message(text, "warning", {"Dismiss": partial(self._dismiss, text)})
        return None

    def _dismiss(self, text: str) -> None:
        self._dismissed.add(text)
        self.refresh()
