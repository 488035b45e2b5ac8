"""The list that opens in the composer after `@`, `#` or a leading `/`."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget

from terax_qt.core.cancel import Cancel
from terax_qt.core.records import Attachment
from terax_qt.features.chat.composer import templates
from terax_qt.features.chat.composer.field import Field
from terax_qt.hosts.base import Host
from terax_qt.ui.picker import Item
from terax_qt.ui.picker_rows import ItemRows
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.services.search.fuzzy import FuzzyIndex

MAX_ROWS = 7
INDEX_SECONDS = 20


class Completion(NamedTuple):
    """One suggestion for the word being typed."""

    text: str  # what takes the place of the typed word
    attachment: Attachment | None = None


class Completions(QListWidget):
    """Suggests paths, snippets and commands in the composer."""

    attached = Signal(object)

    def __init__(self, window: Window, field: Field) -> None:
        super().__init__()
        self._window, self._field = window, field
        self.shown: list[Item] = []  # each with a `Completion` for its value
        self._word = self._shown_for = ""
        self._task = Cancel()
        self.more_commands: Callable[[], dict[str, str]] = dict
        self._index: tuple[tuple[str, str], float, FuzzyIndex] | None = None
        self.setAccessibleName("Completions")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setItemDelegate(ItemRows(self, lambda: self.shown))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._accept)
        field.cursorPositionChanged.connect(self._look_up)
        field.textChanged.connect(self._look_up)
        field.key_filter = self._handle
        self.hide()

    def _look_up(self) -> None:
        before = self._field.before_cursor()[-300:]
        at_start = self._field.textCursor().position() == len(before)
        found = re.search(r"(?<!\S)[@#]\S*$" + (r"|^/[\w:.-]*$" if at_start else ""), before)
        word = found[0] if found else ""
        if word == self._word:
            return
        self._word = word
        self._task.cancel()
        if not word:
            self._show([])
            return
        host, root = self._window.host, self._window.root
        self._task = self._window.workbench.tasks.run(
            lambda cancel: self._find(word, host, root, cancel), self._show, owner=self, lane=self
        )

    def _find(self, word: str, host: Host, root: str, cancel: Cancel) -> list[Item]:
        sign, query = word[0], word[1:].lower()
        if sign == "@":
            matches = self._files(host, root).search(word[1:], MAX_ROWS, cancel)
            return [_file_item(host, root, path) for path, _ in matches]
        if sign == "#":
            return [
                Item(
                    f"#{name}",
                    Completion("", Attachment("snippet", name, one.body)),
                    one.description,
                )
                for name, one in sorted(templates.load("snippets", host, root).items())
                if query in name and not one.problem
            ]
        own = templates.load("commands", host, root)
        commands = {name: one.description for name, one in own.items()} | templates.BUILT_IN
        commands = self.more_commands() | commands
        names = sorted((n for n in commands if query in n), key=lambda n: (n.find(query), n))
        return [Item(f"/{name}", Completion(f"/{name} "), commands[name]) for name in names]

    def _files(self, host: Host, root: str) -> FuzzyIndex:
        from terax_qt.services.search.files import list_files
        from terax_qt.services.search.fuzzy import FuzzyIndex

        key = host.name, root
        kept = self._index
        if not kept or kept[0] != key or time.monotonic() - kept[1] > INDEX_SECONDS:
            # Not cancelled by the next key, which would only have to list them again.
            index = FuzzyIndex()
            for batch in list_files(host, root):
                index.add(batch)
            kept = self._index = key, time.monotonic(), index
        return kept[2]

    def _show(self, completions: list[Item]) -> None:
        self.clear()
        self.shown, self._shown_for = completions, self._word
        self.addItems([completion.label for completion in completions])
        self.setCurrentRow(0)
        self.setFixedHeight(min(len(completions), MAX_ROWS) * max(self.sizeHintForRow(0), 0))
        self.setVisible(bool(completions))

    def _handle(self, key: int) -> bool:
        if not self.shown:
            return False
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if key == Qt.Key.Key_Down else -1
            self.setCurrentRow((self.currentRow() + step) % len(self.shown))
        elif key == Qt.Key.Key_Escape:
            self._show([])
        elif key == Qt.Key.Key_Tab:
            self._accept()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # A command typed in full is sent, as is a word that the list has not caught up with.
            whole = self.shown[self.currentRow()].value.text.strip() == self._word
            if whole or self._shown_for != self._word:
                return False
            self._accept()
        else:
            return False
        return True

    def _accept(self) -> None:
        chosen: Completion = self.shown[self.currentRow()].value
        self._field.replace_before_cursor(self._word, chosen.text)
        if chosen.attachment:
            self.attached.emit(chosen.attachment)


def _file_item(host: Host, root: str, path: str) -> Item:
    completion = Completion(f"{path} ", Attachment("file", host.paths.join(root, path)))
    return Item(host.paths.basename(path), completion, host.paths.dirname(path), icon="file")
