"""The pane and its window as the state machine's `Window`."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication

from terax_qt.core.errors import TeraxError
from terax_qt.features.editor import file_commands, lines
from terax_qt.features.editor.open_file import FilePane
from terax_qt.features.editor.typing_aid import BRACKETS
from terax_qt.hosts.base import absolute
from terax_qt.services.vim.buffer import VimError

_ACTIONS = {
    "definition": "lsp.definition",
    "references": "lsp.references",
    "hover": "lsp.hover",
    "next-tab": "tab.next",
    "previous-tab": "tab.previous",
    "fold": "editor.fold",
    "unfold": "editor.unfold",
    "fold-all": "editor.fold_all",
    "unfold-all": "editor.unfold_all",
    "update-all": "editor.save_all",
    "window-h": "pane.focus_left",
    "window-j": "pane.focus_down",
    "window-k": "pane.focus_up",
    "window-l": "pane.focus_right",
    "window-w": "pane.next",
    "window-s": "pane.split_down",
    "window-v": "pane.split_right",
}


class Surroundings:
    """Gives vim the pane's scrolling, clipboard and actions."""

    def __init__(self, pane: FilePane) -> None:
        self._pane, self._view, self._file, self._workbench = (
            pane,
            pane.view,
            pane.file,
            pane.file.workbench,
        )
        # What may move the cursor or close the pane waits until the key has been dealt with.
        self.afterwards: list[Callable[[], object]] = []

    def visible_lines(self) -> range:
        view, top = self._view, self._view.firstVisibleLine()
        last = view.docLineFromVisible(top + max(view.linesOnScreen(), 1) - 1)
        return range(view.docLineFromVisible(top), last + 1)

    def scroll_to(self, first_line: int) -> None:
        self._view.setFirstVisibleLine(self._view.visibleFromDocLine(max(first_line, 0)))

    def clipboard(self) -> str:
        return QApplication.clipboard().text().replace("\r\n", "\n")

    def set_clipboard(self, text: str) -> None:
        QApplication.clipboard().setText(text)

    def opens_block(self, line: str) -> bool:
        last = line.rstrip()[-1:]
        return last in BRACKETS or (
            last == ":" and self._view.document.language.indents_after_colon
        )

    def perform(self, request: str, argument: str = "") -> None:
        name, forced = request.removesuffix("!"), request.endswith("!")
        if name == "comment":
            self._comment(*map(int, argument.split()))
        else:
            self.afterwards.append(self._work_for(name, forced, argument))

    def _work_for(self, name: str, forced: bool, argument: str) -> Callable[[], object]:
        pane, window = self._pane, self._workbench.window_of(self._pane)
        if name in ("edit", "window-s", "window-v") and argument:
            path = absolute(pane.host, argument, window.root)
            split = None if name == "edit" else "down" if name == "window-s" else "right"
            return partial(self._workbench.open_path, path, host=pane.host, split=split)  # type: ignore[arg-type]
        if name in _ACTIONS:
            return partial(window.run, _ACTIONS[name])
        if name == "toggle-fold":
            is_open = self._view.foldExpanded(self._view.caret()[0])
            return partial(lines.fold if is_open else lines.unfold, self._view)
        if name in ("edit", "quit") and pane.modified() and not forced and self._file.views == 1:
            raise VimError("No write since the last change (add ! to override)")
        if name == "edit":
            return pane.revert
        panes = [pane]
        if name.endswith("-all"):
            panes = [one for one in window.panes(window.space) if isinstance(one, FilePane)]
        if name.startswith("quit"):
            return partial(self._quit, panes, forced)
        return partial(self._write, panes, name, forced, argument)

    def _write(self, panes: list[FilePane], name: str, forced: bool, target: str) -> None:
        for pane in panes:
            then = partial(self._quit, [pane], False) if "quit" in name else None
            if target:
                file_commands.save_to(pane.file, pane, target, then)
            elif forced and pane.path():
                pane.file.saver.save(then, overwrite=True)
            elif name.startswith("write") or pane.modified():
                pane.save(then)
            elif then:
                then()

    def _quit(self, panes: list[FilePane], forced: bool) -> None:
        window = self._workbench.window_of(panes[0])
        if not forced:
            window.close_panes(panes)
            return
        for pane in panes:
            if (file := pane.file).views == 1:
                file.give_up_changes()
            window.discard(pane)

    def _comment(self, first: int, last: int) -> None:
        self._view.setSelection(
            self._view.lineEndPosition(last), self._view.positionFromLine(first)
        )
        try:
            lines.toggle_comment(self._view)
        except TeraxError as error:
            raise VimError(str(error)) from None
