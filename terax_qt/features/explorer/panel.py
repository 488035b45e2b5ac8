"""The explorer's side panel."""

from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from terax_qt.core.schema.explorer import FOLLOW_EDITOR, SHOW_HIDDEN
from terax_qt.features.explorer.commands import Commands
from terax_qt.features.explorer.dragging import Dragging
from terax_qt.features.explorer.folders import Folders
from terax_qt.features.explorer.operations import Operations
from terax_qt.features.explorer.tree import Tree
from terax_qt.hosts.base import is_inside, shorten
from terax_qt.services.search.listing import TreeEntry
from terax_qt.ui.lists.row_painter import shown
from terax_qt.ui.menus import action_menu
from terax_qt.ui.widgets import Button, ElidedLabel, EmptyState, IconButton, column, row, tooltip
from terax_qt.ui.workbench import Window

_MENU = ("space.open_folder", "", "explorer.toggle_hidden", "explorer.collapse", "explorer.refresh")


class ExplorerPanel(QWidget):
    """Shows the tree of the project's files."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._workbench = workbench = window.workbench
        self._followed: str | None = None
        self.folders = Folders(self, workbench.tasks, window.host, window.root)
        self.tree = Tree(workbench, self.folders)
        self.operations = Operations(workbench, self.tree)
        self.commands = Commands(window, self.tree, self.operations)
        Dragging(self.tree, self.operations, workbench.local)
        self.title = ElidedLabel(size="heading")
        self.pin = IconButton(
            "push-pin", "Pin this folder, or follow the terminal", self._toggle_pin
        )
        self.pin.setCheckable(True)
        self.empty = EmptyState(
            "folder-open", "", "", Button("Open folder…", partial(window.run, "space.open_folder"))
        )
        self.tree.viewport().setLayout(column(self.empty))
        self._more = IconButton("dots-three", "More", self._show_menu)
        header = row(
            IconButton("file-plus", "New file", partial(self.operations.create, False)),
            IconButton("folder-plus", "New folder", partial(self.operations.create, True)),
            self.pin,
            self._more,
            margins=(12, 6, 4, 4),
            spacing=0,
        )
        header.insertWidget(0, self.title, 1)
        self.setLayout(column(header, self.tree))
        self.setFocusProxy(self.tree)
        self.tree.previewed.connect(partial(self._open, transient=True))
        self.tree.opened.connect(partial(self._open, transient=False))
        self.folders.changed.connect(self._show_state)
        window.root_changed.connect(self._follow_root)
        workbench.host_connected.connect(self._list_again)
        window.layout_changed.connect(self._show_pin)
        window.pane_changed.connect(self._follow_pane)
        workbench.settings_changed.connect(self._apply_settings)
        self._apply_settings()
        self._follow_root()

    def _open_folder_of(self, path: str) -> None:
        self._window.pin_root(self.folders.host.paths.dirname(path))
        self.reveal(path)

    def reveal(self, path: str) -> None:
        folders = self.folders
        if not is_inside(folders.host.paths, path, folders.root):
            action = ("Open its folder", lambda: self._open_folder_of(path))
            self._workbench.toast(f"{shown(path)} is outside the open folder", action=action)
        elif path != folders.root:
            self.tree.seek(path)

    def showEvent(self, event: QShowEvent) -> None:
        self.folders.set_active(True)
        self._follow_pane()

    def hideEvent(self, event: QHideEvent) -> None:
        self.folders.set_active(False)

    def _open(self, entry: TreeEntry, transient: bool) -> None:
        host = self.folders.host
        self._workbench.open_path(entry.path, host=host, transient=transient, focus=not transient)

    def _follow_root(self) -> None:
        host, root = self._window.host, self._window.root
        self.folders.set_root(host, root)
        self.title.setText(shown(host.paths.basename(root) or root))
        self.title.setToolTip(tooltip(shown(shorten(host, root))))
        self._show_pin()

    def _list_again(self, host: object) -> None:
        if host is self.folders.host and self.isVisible():
            self.folders.refresh()

    def _follow_pane(self) -> None:
        pane, folders = self._window.pane, self.folders
        path = pane.path() if pane and pane.host is folders.host else None
        if path == self._followed or not self.isVisible():
            return
        self._followed, current = path, self.tree.current
        wanted = self._workbench.settings[FOLLOW_EDITOR] and not (current and current.path == path)
        if wanted and path and is_inside(folders.host.paths, path, folders.root):
            self.tree.seek(path)

    def _apply_settings(self, _: object = None) -> None:
        self.folders.show_hidden = self._workbench.settings[SHOW_HIDDEN]
        self.folders.sync()

    def _show_pin(self) -> None:
        self.pin.setChecked(self._window.space.root is not None)

    def _toggle_pin(self) -> None:
        self._window.pin_root(None if self._window.space.root else self._window.root)

    def _show_state(self) -> None:
        problem = self.folders.problem(self.folders.root)
        hidden = "" if self.folders.show_hidden else " Hidden files are not shown."
        self.empty.title.setText("Cannot read this folder" if problem else "This folder is empty")
        self.empty.detail.setText(shown(problem) or f"Create a file, or drop one here.{hidden}")
        self.empty.setVisible(
            not self.tree.rows and self.folders.settled and not self.tree.name_editor
        )

    def _show_menu(self) -> None:
        menu = action_menu(self._window, _MENU)
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))
