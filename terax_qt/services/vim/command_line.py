"""The line on which `:`, `/` and `?` are typed."""

import re

from terax_qt.services.vim import keys
from terax_qt.services.vim.put import register_value
from terax_qt.services.vim.state import State, VimCommand

MAX_HISTORY = 200


class CommandLine:
    """Edits a vim command or search, with its history."""

    def __init__(self, state: State, command: VimCommand, typed: str = "") -> None:
        self.command = command
        self.before, self.after = typed, ""
        self._state = state
        self._history = state.shared.history[command.name.replace("?", "/")]
        self._recalled = len(self._history)
        self._prefix = typed
        self._wants_register = False

    @property
    def text(self) -> str:
        return self.before + self.after

    def remember(self) -> None:
        if self.text:
            kept = [entry for entry in self._history[-MAX_HISTORY:] if entry != self.text]
            self._history[:] = [*kept, self.text]

    def press(self, key: str) -> None:
        before, after = self.before, self.after
        if key in ("<Up>", "<Down>", "<C-p>", "<C-n>"):
            self._recall(-1 if key in ("<Up>", "<C-p>") else 1)
            return
        if self._wants_register or key == "<C-v>":
            self._wants_register = False
            before += self._register("+" if key == "<C-v>" else key)
        elif key == "<C-r>":
            self._wants_register = True
        elif key in (keys.BACKSPACE, "<C-h>"):
            before = before[:-1]
        elif key == keys.DELETE:
            after = after[1:]
        elif key == "<C-u>":
            before = ""
        elif key == "<C-w>":
            before = re.sub(r"(?:\w+|[^\w\s]+)?\s*$", "", before, count=1)
        elif key in ("<Left>", "<Right>", "<Home>", "<End>"):
            places = {"<Left>": max(len(before) - 1, 0), "<Right>": len(before) + 1, "<Home>": 0}
            at = places.get(key, len(self.text))
            before, after = self.text[:at], self.text[at:]
        else:
            before += keys.character(key) or ""
        self.before, self.after = before, after
        self._prefix, self._recalled = before, len(self._history)

    def _register(self, name: str) -> str:
        if name != "<C-w>":
            return register_value(self._state, name).text.partition("\n")[0]
        words = re.finditer(r"\w+", self._state.line())
        return next((word[0] for word in words if word.end() > self._state.cursor.col), "")

    def _recall(self, step: int) -> None:
        entries = [*self._history, self._prefix]
        index = self._recalled + step
        while 0 <= index < len(entries):
            if entries[index].startswith(self._prefix):
                self._recalled, self.before, self.after = index, entries[index], ""
                return
            index += step
