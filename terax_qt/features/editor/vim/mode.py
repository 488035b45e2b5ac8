"""Vim keys for one pane. In insert mode the editor still does the typing, with all its aids."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QInputMethodEvent, QKeyEvent

from terax_qt.core.errors import TeraxError
from terax_qt.features.editor.open_file import FilePane
from terax_qt.features.editor.vim.keys import name_of
from terax_qt.features.editor.vim.surroundings import Surroundings
from terax_qt.features.editor.vim.text import VimText
from terax_qt.services.vim import search, text, visual
from terax_qt.services.vim.buffer import Pos, VimError
from terax_qt.services.vim.machine import Vim
from terax_qt.services.vim.state import Search, Shared
from terax_qt.ui.code import look
from terax_qt.ui.code.view import Sci
from terax_qt.ui.widgets import ElidedLabel, Label, Surface, row

HIGHLIGHT_SECONDS = 0.02


class VimMode(QObject):
    """Feeds a pane's keys to the vim state machine."""

    def __init__(self, pane: FilePane, shared: Shared) -> None:
        super().__init__(pane)
        self._pane, self._view = pane, pane.view
        self._text = VimText(pane.file.buffer, self)
        self._surroundings = Surroundings(pane)
        self.vim = Vim(self._text, self._surroundings, shared, editor_types=True)
        self._shown = (-1, -1)  # the anchor and caret that the state machine knows of
        self._highlighted: object = None
        self.line, self._pending = ElidedLabel(mono=True), Label(tone="muted", mono=True)
        layout = row(self._pending, margins=(10, 2, 10, 2))
        layout.insertWidget(0, self.line, 1)
        self._bar = Surface("background", layout, "top")
        pane.add_bar(self._bar)
        view = self._view
        view.key_filter, view.claims_key = self._handle, self._claims
        view.installEventFilter(self)
        view.updateUi.connect(self._follow_view)
        view.focusChanged.connect(self._end_step)
        self._follow_view()

    def remove(self) -> None:
        view = self._view
        view.key_filter = view.claims_key = None
        view.removeEventFilter(self)
        view.updateUi.disconnect(self._follow_view)
        view.setCaretStyle(Sci.CaretStyle.Line)
        view.document.indicate(look.VIM_MATCH, ())
        self._end_step()
        self._pane.set_mode_text("")
        self._bar.deleteLater()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Pass keys and committed text to vim.

        Dead keys and input methods commit text without a key event.
        """
        if not isinstance(event, QInputMethodEvent) or self.vim.mode == "INSERT":
            return False
        for character in event.commitString():
            self._press(character)
        return True

    def _claims(self, event: QKeyEvent) -> bool:
        key = name_of(event)
        if key is None or key.startswith("<C-"):
            self._end_step()  # a shortcut may save or undo
        return bool(key and self.vim.takes(key))

    def _handle(self, event: QKeyEvent) -> bool:
        if key := name_of(event):
            return self._press(key)
        return self.vim.mode != "INSERT" and bool(event.text())

    def _press(self, key: str) -> bool:
        self._adopt_selection()
        if self.vim.insertion:
            self._text.open_undo_step()
        if not self.vim.press(key):
            return False
        self._show_selection()
        self._describe()
        waiting, self._surroundings.afterwards = self._surroundings.afterwards, []
        try:
            for work in waiting:
                work()
        except TeraxError as error:
            self.line.setText(str(error))
        return True

    def _end_step(self, *_: object) -> None:
        self._text.close_undo_step()

    def _follow_view(self, *_: object) -> None:
        if self._adopt_selection():
            self._describe()
        self._highlight()

    def _adopt_selection(self) -> bool:
        """Whether the mouse, typing or another command had moved it."""
        view, state = self._view, self.vim.state
        anchor, caret = now = view.anchor(), view.currentPos()
        if now == self._shown:
            # Another pane of the same file may have shortened it.
            state.cursor = state.clamp(state.cursor, on_break=True)
            state.anchor = state.clamp(state.anchor, on_break=True)
            return False
        self._shown, place = now, self._text.place
        if anchor == caret or self.vim.insertion:
            self.vim.place_cursor(place(caret))
        elif anchor < caret:
            self.vim.place_cursor(place(view.positionBefore(caret)), place(anchor))
        else:
            self.vim.place_cursor(place(caret), place(view.positionBefore(anchor)))
        return True

    def _show_selection(self) -> None:
        view, (main, *others) = self._view, self._spans()
        view.ensureVisible(main[1].line)
        view.setSel(*map(self._text.position, main))
        for anchor, caret in others:
            view.addSelection(self._text.position(caret), self._text.position(anchor))
        view.setMainSelection(0)
        view.chooseCaretX()
        self._shown = view.anchor(), view.currentPos()

    def _spans(self) -> list[search.Span]:
        """Anchor and caret of each selection, the one with the cursor first."""
        state = self.vim.state
        if self.vim.question:
            return [self.vim.question[1]]
        if not state.visual:
            return [(state.cursor, state.cursor)]
        region, step = visual.selection(state), 1 if state.anchor <= state.cursor else -1
        ends = [region.start, region.end]
        if region.shape == "line":
            ends = [Pos(region.start.line, 0), state.line_end(region.end.line)]
        if region.shape != "block":
            return [(ends[0], ends[1]) if step > 0 else (ends[1], ends[0])]
        here, near = state.cursor.line, len(self._surroundings.visible_lines())
        rows = range(max(region.start.line, here - near), min(region.end.line, here + near) + 1)

        def at(number: int, cell: int) -> Pos:
            return Pos(number, text.col_at(state.line(number), cell, state.tab_width))

        rows_from_cursor = sorted(rows, key=lambda number: number != here)
        return [(at(n, region.cells.start), at(n, region.cells.stop)) for n in rows_from_cursor]

    def _describe(self) -> None:
        vim = self.vim
        typed = vim.command_line
        prompt = f"{typed.command.name}{typed.before}▏{typed.after}" if typed else ""
        self.line.setText(prompt or (vim.question[0] if vim.question else vim.state.message))
        recording = f"recording @{vim.recording}  " if vim.recording else ""
        self._pending.setText(recording + "".join(vim.pending))
        self._pane.set_mode_text(vim.mode)
        self._view.setCaretStyle(Sci.CaretStyle.Line if vim.insertion else Sci.CaretStyle.Block)
        self._highlight()

    def _highlight(self) -> None:
        """The matches in sight: of the search being typed, or else of the last one."""
        state, typed = self.vim.state, self.vim.command_line
        lit = state.shared.highlighting and state.shared.options["hlsearch"]
        wanted = state.shared.search if lit else None
        if typed and typed.command.name != ":":
            wanted = Search(typed.text) if typed.text else None
        seen = self._surroundings.visible_lines()
        rows = range(min(seen.start, state.last_line), min(seen.stop, state.last_line + 1))
        document = self._view.document
        if (subject := wanted and (wanted, rows, document.revision)) == self._highlighted:
            return
        self._highlighted = subject
        try:
            found = [*search.matches(state, wanted, rows, "", HIGHLIGHT_SECONDS)] if wanted else []
        except VimError:
            found = []
        position = self._text.position
        document.indicate(look.VIM_MATCH, [(position(a), position(b)) for (a, b), _ in found])
