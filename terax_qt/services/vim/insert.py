"""Insert and replace mode.

The editor may do the typing itself, with its completions and input methods. So what `.` repeats
is taken from the edits round the cursor, not from the keys.
"""

import re
from typing import NamedTuple

from terax_qt.services.vim import keys, text
from terax_qt.services.vim.buffer import Edit, Pos, end_of
from terax_qt.services.vim.put import register_value
from terax_qt.services.vim.registers import Register
from terax_qt.services.vim.state import InsertRequest, State, repeated
from terax_qt.services.vim.walker import Walker

OWN_KEYS = ("<C-w>", "<C-u>", "<C-t>", "<C-d>", "<C-r>", "<C-h>")
_LAST_WORD = re.compile(r"(?:\w+|[^\w\s]+)?\s*$")


class Typed(NamedTuple):
    """Characters erased on each side of the cursor, and the text left on each side."""

    erased_before: int = 0
    erased_after: int = 0
    before: str = ""
    after: str = ""


class Insertion:
    """One stay in insert or replace mode, recorded so that it can be repeated."""

    def __init__(self, state: State, request: InsertRequest) -> None:
        self.request = request
        self.wants_register = False
        self._state = state
        self._start = self._end = state.cursor
        self._erased_before = self._erased_after = 0
        self._overwritten: list[str] = []
        self._bare_indent = request.auto_indented

    def holds(self, pos: Pos) -> bool:
        return self._start <= pos <= self._end

    def follow(self, edit: Edit) -> None:
        start = edit.start
        old_end, new_end = end_of(start, edit.removed), end_of(start, edit.added)
        self._bare_indent = self._bare_indent and not edit.added.strip()
        if "\n" in edit.added:
            self._bare_indent = not edit.added.rpartition("\n")[2].strip()
        if start > self._end:
            return
        if old_end < self._start:
            self._start = _carried(self._start, old_end, new_end)
        elif start < self._start:
            self._erased_before += _offset(start, edit.removed, self._start)
            self._start = start
        if old_end > self._end:
            self._erased_after += len(edit.removed) - _offset(start, edit.removed, self._end)
        self._end = _carried(max(self._end, old_end), old_end, new_end)

    def press(self, key: str) -> None:
        state = self._state
        line, (number, col) = state.line(), state.cursor
        if self.wants_register:
            self.wants_register = False
            self._write(register_value(state, key).text)
        elif key == "<C-r>":
            self.wants_register = True
        elif key in ("<C-t>", "<C-d>"):
            self._indent(1 if key == "<C-t>" else -1)
        elif key in (keys.BACKSPACE, "<C-h>") or (key in ("<C-w>", "<C-u>") and not col):
            self._backspace()
        elif key in ("<C-w>", "<C-u>"):
            indent = len(text.indent_of(line))
            word = _LAST_WORD.search(line, max(col - 1000, 0), col)
            to = word.start() if key == "<C-w>" and word else indent if indent < col else 0
            # It pauses once where the typing began.
            typed_from = self._start.col if self._start.line == number else 0
            self._erase(Pos(number, typed_from if to < typed_from < col else to), state.cursor)
        elif key == keys.DELETE:
            self._erase(state.cursor, self._walk(1))
        elif typed := keys.character(key):
            self.type(typed)

    def type(self, typed: str) -> None:
        state = self._state
        style = state.buffer.indentation()
        if typed == "\n":
            self._new_line()
            return
        if typed == "\t" and not style.tabs:
            typed = " " * (style.tab_width - state.cell(state.cursor) % style.tab_width)
        end = state.past(state.cursor) if self.request.overwrites else state.cursor
        self._overwritten += [state.read(state.cursor, end), *[""] * (len(typed) - 1)]
        self._write(typed, end)

    def replay(self, typed: Typed) -> None:
        state = self._state
        if self.request.overwrites:
            for character in typed.before:
                self.type(character)
            return
        self._erase(self._walk(-typed.erased_before), self._walk(typed.erased_after))
        first, *others = typed.before.split("\n")
        self._write(first)
        for line in others:
            self._new_line()
            self._write(line)
        state.insert(state.cursor, typed.after)

    def typed(self) -> Typed:
        state = self._state
        start, end = (state.clamp(pos, on_break=True) for pos in (self._start, self._end))
        cursor = max(start, min(state.cursor, end))
        # Each new line gets its indent afresh when this is replayed.
        indent = text.indent_of(state.line(start.line)[: start.col])
        indent = text.shifted(indent, 0, state.buffer.indentation())
        before = state.read(start, cursor).replace(f"\n{indent}", "\n")
        return Typed(self._erased_before, self._erased_after, before, state.read(cursor, end))

    def finish(self) -> Typed:
        """Does the count, and leaves the cursor just after the text."""
        state, request, typed = self._state, self.request, self.typed()
        before = typed.before
        state.cursor = state.clamp(state.cursor, on_break=True)
        state.shared.registers.contents["."] = Register(before + typed.after)
        repeated(before + "\n" * request.opens_lines, request.times)
        if request.times > 1 and typed == Typed(before=before) and "\n" not in before:
            self._repeat_plain(before, text.indent_of(state.line()))
        elif request.times > 1:
            for _ in range(request.times - 1):
                if request.opens_lines:
                    self._new_line()
                self.replay(typed)
        self._drop_bare_indent()
        if request.copy_to_block and before and "\n" not in before:
            request.copy_to_block(before * request.times)
        state.marks.places["^"] = state.cursor
        return typed

    def _repeat_plain(self, typed: str, indent: str) -> None:
        more = self.request.times - 1
        if self.request.opens_lines:
            self._drop_bare_indent()
            self._write(f"\n{indent * bool(typed)}{typed}" * more)
        else:
            line, (number, col) = self._state.line(), self._state.cursor
            end = text.after(line, col, len(typed) * more) if self.request.overwrites else col
            self._write(typed * more, Pos(number, end))

    def _new_line(self) -> None:
        state = self._state
        line, (number, col) = state.line(), state.cursor
        indent = text.shifted(text.indent_of(line[:col]), 0, state.buffer.indentation())
        blanks = len(text.indent_of(line[col:]))
        self._erase(state.cursor, Pos(number, col + blanks))
        self._erased_after -= min(blanks, self._erased_after)
        self._drop_bare_indent()
        self._write(f"\n{indent}")
        self._overwritten.clear()

    def _drop_bare_indent(self) -> None:
        state, number = self._state, self._state.cursor.line
        if self._bare_indent and not state.line().strip(text.BLANKS):
            self._erase(Pos(number, 0), state.line_end(number))

    def _indent(self, steps: int) -> None:
        state = self._state
        style, (number, col) = state.buffer.indentation(), state.cursor
        old = text.indent_of(state.line())
        cells = text.width(old, style.tab_width)
        level = cells // style.width + 1 if steps > 0 else max(cells - 1, 0) // style.width
        new = text.make_indent(level * style.width, style)
        state.buffer.replace(Pos(number, 0), Pos(number, len(old)), new)
        state.move(Pos(number, max(col + len(new) - len(old), 0)))

    def _backspace(self) -> None:
        state = self._state
        previous = self._walk(-1)
        if not self.request.overwrites:
            self._erase(previous, state.cursor)
            return
        if self._overwritten:
            state.buffer.replace(previous, state.cursor, self._overwritten.pop())
        state.move(previous)

    def _walk(self, steps: int) -> Pos:
        walker = Walker(self._state, self._state.cursor)
        all((walker.forward if steps > 0 else walker.back)() for _ in range(abs(steps)))
        return walker.pos

    def _erase(self, start: Pos, end: Pos) -> None:
        if start < end:
            self._state.buffer.replace(start, end, "")
            self._state.move(start)

    def _write(self, added: str, end: Pos | None = None) -> None:
        start = self._state.cursor
        if added:
            self._state.buffer.replace(start, end or start, added)
            self._state.move(end_of(start, added))


def _carried(pos: Pos, old_end: Pos, new_end: Pos) -> Pos:
    if pos.line == old_end.line:
        return Pos(new_end.line, new_end.col + pos.col - old_end.col)
    return Pos(pos.line + new_end.line - old_end.line, pos.col)


def _offset(start: Pos, piece: str, pos: Pos) -> int:
    """Where `pos` lies in `piece`, which begins at `start`."""
    if pos.line == start.line:
        return pos.col - start.col
    return sum(len(line) + 1 for line in piece.split("\n")[: pos.line - start.line]) + pos.col
