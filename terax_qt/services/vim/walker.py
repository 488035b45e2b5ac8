"""Stepping through the text by character and by word."""

from terax_qt.services.vim import text
from terax_qt.services.vim.buffer import Pos
from terax_qt.services.vim.state import State


class Walker:
    """Steps through the text by character. It rests on each line break, which counts as blank.

    Every move answers whether it could be made; a failed one stays as far as it came.
    """

    def __init__(self, state: State, pos: Pos, big: bool = False) -> None:
        self._state = state
        self._big = big
        self._last_line = state.last_line
        self.number, self.col = pos
        self.line = state.line(self.number)

    @property
    def pos(self) -> Pos:
        return Pos(self.number, self.col)

    @property
    def character(self) -> str:
        return self.line[self.col : self.col + 1]

    @property
    def kind(self) -> int:
        return text.kind_of(self.character, self._big)

    @property
    def on_break(self) -> bool:
        return self.col >= len(self.line)

    def forward(self) -> bool:
        if not self.on_break:
            self.col = text.after(self.line, self.col)
        elif self.number < self._last_line:
            self.number, self.col = self.number + 1, 0
            self.line = self._state.line(self.number)
        else:
            return False
        return True

    def back(self) -> bool:
        if self.col:
            self.col = text.before(self.line, self.col)
        elif self.number:
            self.number -= 1
            self.line = self._state.line(self.number)
            self.col = len(self.line)
        else:
            return False
        return True

    def forward_over_break(self) -> bool:
        return self.forward() and (not (self.on_break and self.col) or self.forward())

    def back_over_break(self) -> bool:
        return self.back() and (not (self.on_break and self.col) or self.back())

    def left(self) -> bool:
        return bool(self.col) and self.back()

    def to_run_start(self) -> None:
        kind = self.kind
        while self.left():
            if self.kind != kind:
                self.forward()
                return

    def next_word(self, within_line: bool = False) -> bool:
        kind, number = self.kind, self.number
        if not self.forward() or (self.on_break and number == self._last_line):
            return False
        while not (within_line and (self.on_break or self.number != number)):
            if self.kind == text.BLANK:
                kind = text.BLANK
            if self.kind != kind or not self.line or not self.forward():
                break
        return True

    def word_end(self, may_stay: bool = False, stop_at_empty: bool = False) -> bool:
        kind = self.kind
        if not self.forward():
            return False
        if kind == text.BLANK or not (may_stay and self.kind != kind):
            while self.kind == text.BLANK:
                if stop_at_empty and not self.line:
                    return True
                if not self.forward():
                    return False
            kind = self.kind
            while self.kind == kind:
                self.forward()
        return self.back()

    def previous_word(self, may_stay: bool = False) -> bool:
        kind = self.kind
        if not self.back():
            return False
        if may_stay and kind not in (text.BLANK, self.kind):
            return self.forward()
        while self.kind == text.BLANK:
            if not self.line or not self.back():
                return True
        self.to_run_start()
        return True

    def previous_word_end(self, within_line: bool = False) -> bool:
        kind, number = self.kind, self.number
        if not self.back():
            return False
        while not (within_line and self.number != number):
            if self.kind == text.BLANK:
                kind = text.BLANK
            if self.kind != kind or not self.line or not self.back():
                break
        return True
