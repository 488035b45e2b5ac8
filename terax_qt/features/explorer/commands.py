"""The explorer's own commands, as its context menu and as keys while it has the keyboard."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from terax_qt.core.records import Attachment
from terax_qt.features.explorer.operations import Operations
from terax_qt.features.explorer.tree import Tree
from terax_qt.ui.menus import add_entry, popup_menu
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.explorer.search_panel import SearchPanel

MAX_ATTACHED = 50


class ExplorerCommand(NamedTuple):
    """One entry of the explorer's menu, with its keys."""

    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    needs: str = ""  # "selection", "file" or "local"


class Commands:
    """Builds the explorer's menu and binds its keys."""

    def __init__(self, window: Window, tree: Tree, operations: Operations) -> None:
        self._window, self._tree, self._operations = window, tree, operations
        self._groups = [
            [
                ExplorerCommand("New file…", partial(operations.create, False), ("Ctrl+N",)),
                ExplorerCommand("New folder…", partial(operations.create, True), ("Ctrl+Alt+N",)),
            ],
            [
                ExplorerCommand("Open to the side", self._open_beside, ("Ctrl+Return",), "file"),
                ExplorerCommand("Open a terminal here", self._open_terminal),
                ExplorerCommand(
                    "Open as the root", lambda: window.pin_root(operations.target_folder())
                ),
                ExplorerCommand("Show in the file manager", self._show_outside, needs="local"),
                ExplorerCommand("Search in this folder", self._search_here),
                ExplorerCommand("Attach to the agent", self._attach, needs="selection"),
                ExplorerCommand("File history", self._history, needs="file"),
            ],
            [
                ExplorerCommand(
                    "Cut", partial(operations.put_on_clipboard, True), ("Ctrl+X",), "selection"
                ),
                ExplorerCommand(
                    "Copy", partial(operations.put_on_clipboard, False), ("Ctrl+C",), "selection"
                ),
                ExplorerCommand("Paste", operations.paste, ("Ctrl+V",)),
                ExplorerCommand("Duplicate", operations.duplicate, ("Ctrl+D",), "selection"),
                ExplorerCommand("Copy path", partial(self._copy_paths, False), ("Ctrl+Alt+C",)),
                ExplorerCommand("Copy relative path", partial(self._copy_paths, True)),
            ],
            [
                ExplorerCommand("Rename…", operations.rename, ("F2",), "selection"),
                ExplorerCommand(
                    "Move to the trash", operations.trash, ("Del", "Ctrl+Backspace"), "selection"
                ),
            ],
        ]
        leave = ExplorerCommand("", window.focus_pane, ("Esc",))
        for command in (leave, *(command for group in self._groups for command in group)):
            for keys in command.keys:
                shortcut = QShortcut(QKeySequence(keys), tree)
                shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
                shortcut.activated.connect(partial(self._run, command))
                shortcut.activatedAmbiguously.connect(partial(self._run, command))
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.customContextMenuRequested.connect(self._show_menu)

    def menu(self) -> QMenu:
        menu = popup_menu(self._tree)
        for group in self._groups:
            for command in filter(self._applies, group):
                keys = QKeySequence(*command.keys[:1])
                hint = keys.toString(QKeySequence.SequenceFormat.NativeText)
                add_entry(menu, f"{command.title}\t{hint}", command.run)
            menu.addSeparator()
        return menu

    def _show_menu(self, point: QPoint) -> None:
        self.menu().popup(self._tree.viewport().mapToGlobal(point))

    def _run(self, command: ExplorerCommand) -> None:
        if self._applies(command):
            command.run()

    def _applies(self, command: ExplorerCommand) -> bool:
        selected, folders = self._tree.selected(), self._tree.folders
        return {
            "selection": bool(selected),
            "file": len(selected) == 1 and not selected[0].is_folder,
            "local": bool(folders.host.local_path(folders.root)),
        }.get(command.needs, True)

    def _open_beside(self) -> None:
        self._window.workbench.open_path(self._operations.chosen()[0], split="right")

    def _open_terminal(self) -> None:
        folder = self._operations.target_folder()
        self._window.workbench.open_terminal(folder, host=self._tree.folders.host)

    def _show_outside(self) -> None:
        folder = self._tree.folders.host.local_path(self._operations.target_folder())
        QDesktopServices.openUrl(QUrl.fromLocalFile(folder or ""))

    def _search_here(self) -> None:
        folder = self._relative(self._operations.target_folder())
        cast("SearchPanel", self._window.show_panel("search")).begin(folder=folder)

    def _attach(self) -> None:
        selected, workbench = self._tree.selected(), self._window.workbench
        if len(selected) > MAX_ATTACHED:
            workbench.toast(f"Attach at most {MAX_ATTACHED} files, or their folder", "warning")
            return
        for entry in selected:
            workbench.requests.attach.emit(Attachment("file", entry.path))

    def _history(self) -> None:
        self._window.workbench.requests.file_history.emit(self._operations.chosen()[0])

    def _copy_paths(self, relative: bool) -> None:
        paths = [entry.path for entry in self._tree.selected()] or [self._tree.folders.root]
        QGuiApplication.clipboard().setText(
            "\n".join(map(self._relative, paths) if relative else paths)
        )

    def _relative(self, path: str) -> str:
        return self._tree.folders.host.paths.relpath(path, self._tree.folders.root)
