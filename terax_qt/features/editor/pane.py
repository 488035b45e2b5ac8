"""An editor in a tab: a view of a buffer, with the bars and helpers around it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.core.schema import completion as completion_settings
from terax_qt.core.schema import editor as editor_settings
from terax_qt.features.editor import file_commands
from terax_qt.features.editor.breadcrumbs import Breadcrumbs, symbol_reader
from terax_qt.features.editor.buffers import Buffers
from terax_qt.features.editor.notice import Notice, failure_page
from terax_qt.features.editor.open_file import FilePane
from terax_qt.features.editor.typing_aid import TypingAid
from terax_qt.hosts.base import Host
from terax_qt.ui import dialogs, menus
from terax_qt.ui.code.view import CodeView, Sci
from terax_qt.ui.file_icons import file_icon
from terax_qt.ui.pane import State, Unfinished
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import column
from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from terax_qt.features.editor.card import Card
    from terax_qt.features.editor.comparison import Comparison
    from terax_qt.features.editor.completer import Completer
    from terax_qt.features.editor.find_bar import FindBar
    from terax_qt.features.editor.ghost import Ghost
    from terax_qt.features.editor.vim.mode import VimMode
    from terax_qt.services.search.symbols import Symbol

MAX_ZOOM_STEPS = 40
_MENU = (
    *("lsp.definition", "lsp.references", "lsp.rename", "lsp.code_action", ""),
    *("editor.cut", "editor.copy", "editor.paste", ""),
    *("editor.toggle_comment", "editor.format", "chat.attach_selection"),
)


class EditorPane(FilePane):
    """The tab that edits a text file."""

    status_changed = Signal()

    def __init__(self, buffers: Buffers, host: Host, state: State) -> None:
        super().__init__(host)
        self.buffers: Buffers = buffers
        self.workbench: Workbench = buffers.workbench
        self.file = buffers.acquire(host, state)
        self.buffer = self.file.buffer
        self.statuses: dict[str, str] = {}
        self._state = dict(state)  # where to be once the text is there
        self.vim: VimMode | None = None
        self._leaving = False
        self._failure: Exception | None = None
        self.view = CodeView(self.workbench, self.buffer.document, self)
        self.typing_aid: TypingAid = TypingAid(self.buffer, self.view)
        self.notice = Notice(self.file, self.toggle_comparison)
        self._pages = QStackedLayout()
        self.breadcrumbs = Breadcrumbs(self.file, self.view)
        self._column = column(self.breadcrumbs, self.notice)
        self._column.addLayout(self._pages, 1)
        self.setLayout(self._column)
        self._pages.addWidget(self.view)  # A stack with no parent would show it as a window.
        self.setFocusProxy(self.view)
        self._configure()
        self.buffer.changed.connect(self._refresh)
        self.workbench.settings_changed.connect(self._apply_settings)
        self.buffer.loaded.connect(self._on_loaded)
        if self.buffer.ready:
            self._on_loaded()
        self._refresh()

    def title(self) -> str:
        return self.buffer.title

    def icon(self) -> str:
        return file_icon(self.title(), self.workbench.themes.current)[0]

    def icon_colour(self) -> str | None:
        return file_icon(self.title(), self.workbench.themes.current)[1]

    def badge(self) -> Tone | None:
        return "error" if self.buffer.save_error else "warning" if self.buffer.conflict else None

    def path(self) -> str | None:
        return self.buffer.path

    def real_path(self) -> str | None:
        return self.buffer.real_path

    def modified(self) -> bool:
        return self.buffer.modified

    def text(self, everything: bool = False) -> str:
        failure = self.buffer.failure
        return describe(failure) if failure else self.view.document.text()

    def selected_text(self) -> str:
        return self.view.selected_text()

    def diagnostics(self) -> list[tuple[int, str]]:
        return self.file.servers.problems() if self.file.servers else []

    def symbol_reader(self) -> Callable[[Cancel], list[Symbol]]:
        return symbol_reader(self.file)

    def go_to(self, line: int, column: int) -> None:
        if self.buffer.ready:
            self.view.go_to(line - 1, column - 1)
        else:
            self._state |= {"line": line, "column": column, "top": None}

    def split(self) -> EditorPane:
        return EditorPane(self.buffers, self.host, self.save_state())

    def save_state(self) -> State:
        buffer = self.buffer
        if buffer.ready:
            line, column = self.view.caret()
            top = self.view.docLineFromVisible(self.view.firstVisibleLine())
            self._state |= {"line": line + 1, "column": column + 1, "top": top}
        place = {key: self._state.get(key) for key in ("line", "column", "top", "wrap")}
        return {"path" if buffer.path else "untitled": buffer.name, **place}

    def save(self, then: Callable[[], object] | None = None) -> None:
        file_commands.save(self.file, self, then)

    def revert(self) -> None:
        self.file.follower.revert()

    def set_mode_text(self, text: str) -> None:
        self.set_status("mode", text)

    def set_status(self, name: str, text: str) -> None:
        self.statuses[name] = text
        self.status_changed.emit()

    def add_bar(self, bar: QWidget) -> None:
        self._column.addWidget(bar)

    def zoom(self, steps: int) -> None:
        """Change the text size by `step`. 0 goes back to the size in the settings."""
        least = 6 - self.workbench.settings[editor_settings.FONT_SIZE]
        wanted = self.view.zoom_steps + steps if steps else 0
        self.view.zoom_steps = max(least, min(wanted, MAX_ZOOM_STEPS))
        self.view.restyle()

    def toggle_wrap(self) -> None:
        self._state["wrap"] = not self.view.wrapMode()
        self._apply_settings()

    @property
    def comparing(self) -> bool:
        return "comparison" in vars(self) and self._pages.currentWidget() is self.comparison

    def toggle_comparison(self) -> None:
        if self.comparing:
            self._show_page(self.view)
        elif self.buffer.path:
            self._show_page(self.comparison)
            self.comparison.compare()
        self.notice.refresh()

    def unfinished(self) -> Unfinished | None:
        return Unfinished("file", self.path() or self.title()) if self.modified() else None

    def confirm_close(self, proceed: Callable[[], None]) -> None:
        # Panes that close together are asked in turn, and the last one of a buffer speaks for it.
        self._leaving = True
        same_file = cast("list[EditorPane]", self.file.panes())
        if not (self.modified() and all(pane._leaving for pane in same_file)):
            proceed()
            return

        def discard() -> None:
            self.file.give_up_changes()
            proceed()

        self.workbench.reveal(self)
        dialogs.ask(
            self,
            f"Save {self.title()}?",
            "It has unsaved changes.",
            dialogs.Choice("Don't save", discard, "danger"),
            dialogs.Choice("Save", partial(self.save, proceed)),
        )

    def dispose(self) -> None:
        self._use_vim(False)
        self.buffer.changed.disconnect(self._refresh)
        self.buffer.loaded.disconnect(self._on_loaded)
        self.view.focusChanged.disconnect(self._on_focus)
        self.view.hide()
        self.buffers.release(self.file)

    def showEvent(self, event: QShowEvent) -> None:
        self.file.follower.check()

    @cached_property
    def find_bar(self) -> FindBar:
        from terax_qt.features.editor.find_bar import FindBar

        self.add_bar(bar := FindBar(self.view, self.workbench.tasks))
        return bar

    @cached_property
    def card(self) -> Card:
        from terax_qt.features.editor.card import Card

        return Card(self.view)

    @cached_property
    def completer(self) -> Completer:
        from terax_qt.features.editor.completer import Completer

        return Completer(self.file, self.view)

    @cached_property
    def ghost(self) -> Ghost:
        from terax_qt.features.editor.ghost import Ghost

        ghost = Ghost(self.file, self.view, self.card, self.completer.list)
        ghost.waiting_changed.connect(lambda on: self.set_status("ghost", "Completing…" * on))
        return ghost

    @cached_property
    def comparison(self) -> Comparison:
        from terax_qt.features.editor.comparison import Comparison

        return Comparison(self.buffer, self.workbench)

    def _show_page(self, page: QWidget) -> None:
        had_keyboard = self.isAncestorOf(self.window().focusWidget() or self.window())
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page)
        self.notice.comparing = self.comparing
        self.setFocusProxy(page)
        if had_keyboard:
            self.setFocus()

    def _configure(self) -> None:
        view = self.view
        view.setMultipleSelection(True)
        view.setAdditionalSelectionTyping(True)
        view.setMultiPaste(Sci.MultiPaste.Each)
        view.setMouseSelectionRectangularSwitch(True)
        view.setPasteConvertEndings(True)
        view.setEndAtLastLine(False)
        view.setIndentationGuides(Sci.IndentView.LookBoth)
        view.document.setTabIndents(True)
        view.document.setBackSpaceUnIndents(True)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._show_menu)
        view.caret_moved.connect(self.status_changed)
        view.zoom_requested.connect(self.zoom)
        view.focusChanged.connect(self._on_focus)
        self._apply_settings()

    def _apply_settings(self, _keys: object = None) -> None:
        settings, wrap = self.workbench.settings, self._state.get("wrap")
        self.view.setWrapMode(int(settings[editor_settings.WRAP] if wrap is None else wrap))
        self.breadcrumbs.setVisible(settings[editor_settings.BREADCRUMBS])
        self.view.setViewWS(int(settings[editor_settings.SHOW_WHITESPACE]))
        if settings[completion_settings.MODE] != "off" or "ghost" in vars(self):
            self.ghost.dismiss()
        self._use_vim(settings[editor_settings.VIM] and self.buffer.ready)

    def _use_vim(self, wanted: bool) -> None:
        if self.vim and not wanted:
            self.vim.remove()
            self.vim = None
        elif wanted and not self.vim:
            from terax_qt.features.editor.vim.mode import VimMode

            self.vim = VimMode(self, self.buffers.vim_memory)

    def _on_loaded(self) -> None:
        view, state = self.view, self._state
        view.fit_numbers()
        view.set_ruler(self.buffer.conventions.ruler)
        view.document.edited.connect(self._on_edit)
        # A view that has no size yet cannot tell which lines are in sight.
        self.workbench.tasks.post(partial(self._place_view, view.document.revision), self)
        line, column = (state.get("line") or 1) - 1, (state.get("column") or 1) - 1
        view.setEmptySelection(view.document.stored_position(line, column))
        self._placed_at = view.currentPos()
        self._top = state.get("top")
        self._use_vim(self.workbench.settings[editor_settings.VIM])
        self.workbench.editors.add(self)

    def _place_view(self, revision: int) -> None:
        view = self.view
        if (view.currentPos(), view.document.revision) == (self._placed_at, revision):
            if self._top is None:
                view.reveal(self._placed_at, self._placed_at)
            else:
                view.setFirstVisibleLine(view.visibleFromDocLine(self._top))

    def _on_edit(self) -> None:
        if self.buffer.path and self.file.panes()[:1] == [self]:
            self.workbench.editors.changed.emit(self.buffer.path)

    def _on_focus(self, focused: bool) -> None:
        if focused:
            self._leaving = False
            self.file.follower.check()
        else:
            self.file.saver.autosave("focus")

    def _refresh(self) -> None:
        buffer = self.buffer
        self.transient = self.transient and not buffer.modified
        self.view.setAccessibleName(f"Editor for {buffer.title}")
        if buffer.failure is not self._failure:
            self._failure, old = buffer.failure, self._pages.currentWidget()
            self._show_page(
                failure_page(buffer.failure, buffer.load) if buffer.failure else self.view
            )
            if old and old is not self.view:
                old.deleteLater()
        elif self.comparing and not (buffer.modified or buffer.conflict):
            self._show_page(self.view)
        self.notice.refresh()
        self.breadcrumbs.refresh()
        self.view.set_line_numbers(not buffer.document.broken)
        self.changed.emit()
        self.status_changed.emit()

    def _show_menu(self, point: QPoint) -> None:
        window = self.workbench.window_of(self)
        known = [each for each in _MENU if not each or each in self.workbench.actions]
        menus.action_menu(window, known).popup(self.view.viewport().mapToGlobal(point))
