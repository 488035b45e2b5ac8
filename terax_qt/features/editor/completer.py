"""Completion of the word at the caret: by the language server, else from the file's own words."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeyEvent

from terax_qt.core.cancel import Cancel
from terax_qt.core.lazy import lazy_modules
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.features.editor.suggestion_list import VISIBLE_ROWS, Row, SuggestionList
from terax_qt.services.files.edits import Edit
from terax_qt.services.files.lines import ENDING
from terax_qt.services.lsp.completions import Completion, Completions
from terax_qt.ui.code.view import CodeView

if TYPE_CHECKING:
    from lsprotocol import types

    from terax_qt.services.lsp import queries
else:
    [types] = lazy_modules("lsprotocol", "types")
    [queries] = lazy_modules("terax_qt.services.lsp", "queries")

MAX_ROWS = 200
WORDS_WITHIN_BYTES = 200_000
_STEPS: dict[int, int] = {
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_PageDown: VISIBLE_ROWS,
    Qt.Key.Key_PageUp: -VISIBLE_ROWS,
}
# By the protocol's kinds, from 1.
_ICONS = (
    *("key", "method", "method", "method", "field", "variable", "class", "interface", "namespace"),
    *("property", "ruler", "enum", "enum", "keyword", "snippet", "color", "file", "key", "file"),
    *("enum-member", "constant", "structure", "event", "operator", "parameter"),
)


class Completer(QObject):
    """Gathers completions, shows them and inserts the chosen one."""

    def __init__(self, file: OpenFile, view: CodeView) -> None:
        super().__init__(view)
        self._file, self._view, self._document = file, view, view.document
        self._tasks = file.workbench.tasks
        self.list = SuggestionList(view, file.workbench.themes)
        self._start = -1  # of the word that is being completed
        self._asked_at = 0, 0
        self._offered = Completions([], False)
        self._shown: list[Completion] = []
        self._typed: str | None = None
        self._task = Cancel()
        self.list.clicked.connect(self._accept)
        self.list.dismissed.connect(self._end)
        view.caret_moved.connect(self._filter)
        view.assistants.insert(0, self._on_key)

    def begin(self, trigger: str = "") -> None:
        view, link = self._view, self._file.servers
        self._task.cancel()
        caret = view.currentPos()
        if (start := view.wordStartPosition(caret, True)) != self._start:
            self._end()
        self._start, self._asked_at = start, self._document.utf16_place(caret)
        if file := link and link.current():
            work = partial(queries.complete, file, types.Position(*self._asked_at), trigger)
        else:
            near = (max(0, start - WORDS_WITHIN_BYTES), caret + WORDS_WITHIN_BYTES)
            before, after = (
                self._document.slice(near[0], start),
                self._document.slice(caret, near[1]),
            )
            work = partial(_words, before, after)
        self._task = self._tasks.run(work, self._offer, lambda _: self._end(), owner=self)

    def _offer(self, offered: Completions) -> None:
        self._offered, self._typed = offered, None
        self._filter()

    def _end(self) -> None:
        self._task.cancel()
        self._start, self._offered, self._typed = -1, Completions([], False), None
        self.list.hide()

    def _filter(self) -> None:
        view = self._view
        if self._start < 0:
            return
        caret = view.currentPos()
        if view.wordStartPosition(caret, True) != self._start or not view.selectionEmpty():
            self._end()
        elif (typed := self._document.slice(self._start, caret)) != self._typed:
            self._typed = typed
            self._shown = _ranked(self._offered.items, typed)
            if self._shown:
                self.list.show_rows(self._start, [_row(each) for each in self._shown])
            else:
                self.list.hide()

    def _on_key(self, event: QKeyEvent) -> bool:
        key, plain = event.key(), not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if key == Qt.Key.Key_Escape:
            was_shown = self.list.isVisible()
            self._end()
            return was_shown and not self._view.key_filter  # vim wants it as well
        if self.list.isVisible() and plain:
            self._filter()
        if self.list.isVisible() and plain:
            if key in _STEPS:
                self.list.step(_STEPS[key])
                return True
            if key in (Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Enter):
                # After a word that is typed in full, Enter is meant as a new line.
                return self._accept() or key == Qt.Key.Key_Tab
        return False

    def typed(self, text: str) -> None:
        link = self._file.servers
        if not (link and link.file and self._view.selections() == 1):
            return
        caret = self._view.currentPos()
        if text.strip() and text in queries.trigger_characters(link.file):
            self.begin(text)
        elif text.isidentifier():
            fresh = self._view.wordStartPosition(caret, True) != self._start
            in_prose = fresh and self._document.role_at(caret - 1) in ("comment", "string")
            if (fresh or self._offered.incomplete) and not in_prose:
                self.begin()

    def _accept(self) -> bool:
        """Whether the text changed."""
        chosen, document = self._shown[self.list.current], self._document
        item, start, caret = chosen.item, self._start, self._view.currentPos()
        text, end = (item and item.insert_text) or chosen.label, caret
        if item and (edit := cast("types.TextEdit | None", item.text_edit)):  # all that we offer
            start, _, text = self._edit(edit)
            beyond = edit.range.end.character - self._asked_at[1]
            line, column = document.utf16_place(caret)
            end = document.position_of(line, column + max(0, beyond), utf16=True)
        self._end()
        others = list(map(self._edit, (item and item.additional_text_edits) or ()))
        if start > caret or (document.slice(start, end) == text and not others):
            return False
        with document.undo_group():
            self._view.setEmptySelection(document.replace(start, end, text))
            document.replace_all(edit for edit in others if edit[1] <= start)
        self._view.chooseCaretX()
        self._view.scrollCaret()
        link = self._file.servers
        if link and link.file and chosen.as_sent and not others:
            add = partial(self._add_imports, document.revision, start)
            work = partial(queries.further_edits, link.file, chosen)
            self._tasks.run(work, add, lambda _: None, owner=self)
        return True

    def _add_imports(self, revision: int, start: int, edits: list[types.TextEdit]) -> None:
        # They are placed above the word, so typing on after it has not moved them.
        if self._document.untouched_since(revision, start):
            self._document.replace_all(edit for edit in map(self._edit, edits) if edit[1] <= start)

    def _edit(self, edit: types.TextEdit) -> Edit:
        start, end = (
            self._document.position_of(place.line, place.character, utf16=True)
            for place in (edit.range.start, edit.range.end)
        )
        return start, end, ENDING.sub(self._document.ending(), edit.new_text)


def _words(before: str, after: str, _: Cancel) -> Completions:
    nearest_first = [*reversed(re.findall(r"\w{3,80}", before)), *re.findall(r"\w{3,80}", after)]
    items = [Completion(word) for word in dict.fromkeys(nearest_first)]
    return Completions(items, False)


def _ranked(items: list[Completion], typed: str) -> list[Completion]:
    """The word itself, those that start with it, then those that hold its letters in order."""
    folded = typed.casefold()
    loose = re.compile(
        r"[_.]*+"
        + "".join(
            (f"[^{re.escape(letter)}]*+" if index else "") + re.escape(letter)
            for index, letter in enumerate(folded)
        )
    )
    ranks: list[list[Completion]] = [[], [], [], []]
    for each in items:
        name = (each.item and each.item.filter_text) or each.label
        if name.startswith(typed):
            ranks[name != typed].append(each)
        elif name.casefold().startswith(folded):
            ranks[2].append(each)
        elif loose.match(name.casefold()):
            ranks[3].append(each)
    return [each for rank in ranks for each in rank][:MAX_ROWS]


def _row(completion: Completion) -> Row:
    if not (item := completion.item):
        return Row(completion.label, "", "codicon:symbol-key")
    detail = (item.label_details and item.label_details.description) or item.detail or ""
    icon = _ICONS[item.kind - 1] if item.kind and 0 < item.kind <= len(_ICONS) else "key"
    return Row(item.label, detail, f"codicon:symbol-{icon}")
