"""The state machine: keys go in; edits, a cursor and a mode come out."""

import contextlib
import time
from dataclasses import dataclass, field

from terax_qt.services.vim import keys, text, visual
from terax_qt.services.vim.buffer import Edit, Pos, VimBuffer, VimError, VimWindow
from terax_qt.services.vim.command_line import CommandLine
from terax_qt.services.vim.dispatch import dispatch, is_change
from terax_qt.services.vim.ex import Ex
from terax_qt.services.vim.insert import OWN_KEYS, Insertion, Typed
from terax_qt.services.vim.parser import parse
from terax_qt.services.vim.put import register_value
from terax_qt.services.vim.registers import Register
from terax_qt.services.vim.search import Span
from terax_qt.services.vim.state import LINE_END, InsertRequest, Shared, State, VimCommand
from terax_qt.services.vim.substitute import Dialogue

MAX_MACRO_DEPTH = 100
# Nothing can interrupt a macro, so one that never fails is stopped after this long.
MACRO_SECONDS = 10.0
_ARROWS = {
    "<Left>": (0, -1),
    "<Right>": (0, 1),
    "<Up>": (-1, 0),
    "<Down>": (1, 0),
    "<Home>": (0, -LINE_END),
    "<End>": (0, LINE_END),
}
_VISUAL_MODES = {"char": "VISUAL", "line": "VISUAL LINE", "block": "VISUAL BLOCK"}


@dataclass
class _Change:
    command: VimCommand
    extent: visual.Extent | None = None
    typed: Typed = field(default_factory=Typed)


class Vim:
    """The vim state machine.

    With `editor_types`, `press` leaves ordinary typing in insert mode to its caller.
    """

    def __init__(
        self, buffer: VimBuffer, window: VimWindow, shared: Shared, editor_types: bool = False
    ) -> None:
        self.state = State(buffer, window, shared)
        self.pending: list[str] = []
        self.recording = ""
        self.command_line: CommandLine | None = None
        self.question: tuple[str, Span] | None = None
        self.insertion: Insertion | None = None
        self._editor_types = editor_types
        self._ex = Ex(self.state, self._run_normal)
        self._dialogue: Dialogue | None = None
        self._recorded: list[str] = []
        self._last_change: _Change | None = None
        self._inserting_for: _Change | None = None
        self._returns_to_insert = False
        self._topmost_edit: Pos | None = None
        self._depth = 0
        self._deadline = 0.0
        buffer.on_edit = self._follow

    @property
    def mode(self) -> str:
        if self.insertion:
            return "REPLACE" if self.insertion.request.overwrites else "INSERT"
        if self.command_line or self.question:
            return "COMMAND"
        return _VISUAL_MODES[self.state.visual] if self.state.visual else "NORMAL"

    def takes(self, key: str) -> bool:
        if not (self.insertion and self._editor_types):
            return True
        if self.insertion.wants_register or key in (*keys.CANCEL_KEYS, *OWN_KEYS, "<C-o>"):
            return True
        return self.mode == "REPLACE" and bool(keys.character(key) or key == keys.BACKSPACE)

    def press(self, key: str) -> bool:
        """Handle a key. Return False when it is the editor's to handle."""
        if self.recording:
            self._recorded.append(key)
        if not self.takes(key):
            return False
        self.state.message = ""
        self._deadline = time.monotonic() + MACRO_SECONDS
        try:
            self._handle(key)
        except VimError as refusal:
            self.state.message = str(refusal)
        if not (self.insertion or self.question):
            self.state.buffer.close_undo_step()
        return True

    def place_cursor(self, cursor: Pos, anchor: Pos | None = None) -> None:
        """Follow a cursor that the editor moved: by typing, the mouse, or a command of its own."""
        state = self.state
        if self.insertion:
            self._move_while_inserting(cursor)
            return
        self._dialogue = self.question = None
        if anchor is None:
            visual.leave(state)
        else:
            state.visual, state.anchor = "char", anchor
        state.move(cursor)
        self._settle()

    def _follow(self, edit: Edit) -> None:
        self._topmost_edit = min(self._topmost_edit or edit.start, edit.start)
        self.state.marks.follow(edit)
        self._ex.follow(edit)
        if self.insertion:
            self.insertion.follow(edit)

    def _handle(self, key: str) -> None:
        try:
            if self.insertion:
                self._insert_key(self.insertion, key)
            elif self._dialogue:
                self._converse(self._dialogue, key)
            elif self.command_line:
                self._command_line_key(self.command_line, key)
            elif key in keys.CANCEL_KEYS:
                if not self.pending and self.state.visual:
                    visual.leave(self.state)
                    self.state.goal = None
                self.pending = []
            else:
                typed, self.pending = [*self.pending, key], []
                if command := parse(typed, bool(self.state.visual), bool(self.recording)):
                    self._begin(command)
                else:
                    self.pending = typed
        finally:
            if key != "<C-o>" or not self._returns_to_insert:
                self._settle()

    def _settle(self) -> None:
        state = self.state
        if self._returns_to_insert and not self.pending and self.mode in ("NORMAL", "INSERT"):
            self._returns_to_insert = False
            if not self.insertion:
                at_end = state.goal is not None and state.goal >= state.cell(
                    state.past(state.cursor)
                )
                cursor = state.line_end(state.cursor.line) if at_end else state.cursor
                state.move(state.clamp(cursor, on_break=True))
                self._start_insertion(InsertRequest())
        if not self.insertion:
            state.cursor = state.clamp(state.cursor, on_break=bool(state.visual))
            state.anchor = state.clamp(state.anchor, on_break=True)

    def _begin(self, command: VimCommand) -> None:
        state, name = self.state, command.name
        if name in ("/", "?"):
            self.command_line = CommandLine(state, command)
        elif command.operator:
            self._execute(command)
        elif name == ":":
            lines = f".,.+{command.count - 1}" if command.count > 1 else "." * command.count
            self.command_line = CommandLine(state, command, "'<,'>" if state.visual else lines)
            if state.visual:
                start = visual.selection(state).start
                visual.leave(state)
                state.move(start)
        elif name == "q":
            self._record(command.argument)
        elif name == "@":
            self._play(command)
        elif state.visual:
            self._execute(command)
        elif name == ".":
            self._repeat(command)
        elif name in ("u", "<C-r>"):
            self._undo(command)
        elif name in ("&", "g&"):
            self._converse(self._ex.run("s" if name == "&" else "%s//~/&"))
        else:
            self._execute(command)

    def _execute(self, command: VimCommand) -> None:
        state = self.state
        change = None
        if is_change(state, command):
            change = _Change(command, visual.extent(state) if state.visual else None)
        dispatch(state, command)
        self._last_change = change or self._last_change
        if request := state.insert_request:
            state.insert_request, self.insertion = None, Insertion(state, request)
            self._inserting_for = change

    def _repeat(self, dot: VimCommand) -> None:
        if not (change := self._last_change):
            raise VimError
        command = change.command._replace(register=dot.register or change.command.register)
        if command.register in tuple("12345678") and not dot.register:
            command = command._replace(register=str(int(command.register) + 1))
        if change.extent:
            visual.select_extent(self.state, change.extent)
        elif dot.count:
            command = command._replace(count=dot.count)
        selected = (
            self.state.last_visual,
            {n: p for n, p in self.state.marks.places.items() if n in "<>"},
        )
        self._execute(command)
        if self.insertion:
            self.insertion.replay(change.typed)
            self._leave_insertion(self.insertion)
        if change.extent:
            self.state.last_visual = selected[0]
            self.state.marks.places |= selected[1]
        self._last_change = _Change(command, change.extent, change.typed)

    def _undo(self, command: VimCommand) -> None:
        state = self.state
        state.buffer.close_undo_step()
        for _ in range(command.times):
            self._topmost_edit = None
            if not (state.buffer.undo() if command.name == "u" else state.buffer.redo()):
                raise VimError(
                    f"Already at the {'oldest' if command.name == 'u' else 'newest'} change"
                )
            state.move(self._topmost_edit or state.cursor)

    def _start_insertion(self, request: InsertRequest) -> None:
        self.insertion = Insertion(self.state, request)

    def _insert_key(self, insertion: Insertion, key: str) -> None:
        state = self.state
        if key in keys.CANCEL_KEYS:
            self._leave_insertion(insertion)
        elif key == "<C-o>":
            self._finish_insertion(insertion)
            state.goal = state.cell(state.cursor)
            state.cursor, self._returns_to_insert = state.clamp(state.cursor), True
        elif (step := _ARROWS.get(key)) is not None:
            moved = Pos(state.cursor.line + step[0], max(state.cursor.col + step[1], 0))
            self._move_while_inserting(state.clamp(moved, on_break=True))
        else:
            insertion.press(key)

    def _move_while_inserting(self, cursor: Pos) -> None:
        """Start a new insertion, with its own undo step, when the cursor leaves what was typed."""
        insertion, state = self.insertion, self.state
        assert insertion
        if not insertion.holds(cursor):
            self._keep_typed(insertion.typed())
            state.buffer.close_undo_step()
            state.move(cursor)
            self._start_insertion(InsertRequest(overwrites=insertion.request.overwrites))
        state.move(cursor)

    def _keep_typed(self, typed: Typed) -> None:
        if self._inserting_for:
            self._inserting_for.typed = typed
        elif typed != Typed():
            self._last_change = _Change(VimCommand("i"), typed=typed)
        self._inserting_for = None

    def _finish_insertion(self, insertion: Insertion) -> None:
        try:
            self._keep_typed(insertion.finish())
        finally:
            self.insertion = None

    def _leave_insertion(self, insertion: Insertion) -> None:
        state = self.state
        self._finish_insertion(insertion)
        state.cursor = state.clamp(state.cursor, on_break=True)
        state.move(Pos(state.cursor.line, text.before(state.line(), state.cursor.col)))
        state.cursor = insertion.request.ends_at or state.cursor

    def _command_line_key(self, line: CommandLine, key: str) -> None:
        if key in keys.CANCEL_KEYS or (key == keys.BACKSPACE and not line.text):
            self.command_line = None
        elif key != keys.ENTER:
            line.press(key)
        else:
            self.command_line = None
            line.remember()
            if line.command.name == ":":
                self.state.shared.registers.contents[":"] = Register(line.text)
                self._converse(self._ex.run(line.text))
            else:
                self._execute(line.command._replace(argument=line.text))

    def _converse(self, dialogue: Dialogue, answer: str | None = None) -> None:
        self._dialogue = self.question = None
        with contextlib.suppress(StopIteration):
            self.question = next(dialogue) if answer is None else dialogue.send(answer)
            self._dialogue = dialogue

    def _record(self, register: str) -> None:
        if self.recording:
            self.state.shared.registers.record(self.recording, "".join(self._recorded[:-1]))
        elif not (register.isascii() and register.isalnum()):
            raise VimError
        self.recording, self._recorded = register, []

    def _play(self, command: VimCommand) -> None:
        shared = self.state.shared
        name = shared.macro if command.argument == "@" else command.argument
        if not name:
            raise VimError("No previously used register")
        macro, shared.macro = register_value(self.state, name).text, name
        for _ in range(command.times if macro else 0):
            self._run_keys(f":{macro}\n" if name == ":" else macro)

    def _run_keys(self, typed: str) -> None:
        if self._depth >= MAX_MACRO_DEPTH:
            raise VimError(f"Macros are nested more than {MAX_MACRO_DEPTH} deep")
        self._depth += 1
        try:
            for key in keys.split_keys(typed):
                if time.monotonic() > self._deadline:
                    raise VimError(f"Stopped after {MACRO_SECONDS:g} s")
                self._handle(key)
        finally:
            self._depth -= 1

    def _run_normal(self, typed: str) -> None:
        """For `:normal`: a failure ends only these keys, and what they leave open is closed."""
        with contextlib.suppress(VimError):
            self._run_keys(typed)
        while self.pending or self.mode != "NORMAL":
            self._handle(keys.ESC)
        if time.monotonic() > self._deadline:
            raise VimError(f"Stopped after {MACRO_SECONDS:g} s")
