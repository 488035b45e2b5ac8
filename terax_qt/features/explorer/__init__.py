"""The file tree, quick open and project search."""

from __future__ import annotations

from functools import cache, partial
from typing import TYPE_CHECKING, cast

from terax_qt.core.lazy import lazy_modules
from terax_qt.core.schema.explorer import SHOW_HIDDEN
from terax_qt.ui.frame.side import Panel
from terax_qt.ui.pane import Pane
from terax_qt.ui.workbench import Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.explorer import panel, quick_open, search_panel
else:
    panel, quick_open, search_panel = lazy_modules(__package__, "panel quick_open search_panel")

MAX_RECENT = 50


def install(workbench: Workbench) -> None:
    workbench.panels.append(Panel("explorer", "Files", "files", "left", panel.ExplorerPanel))
    search = Panel("search", "Search", "magnifying-glass", "left", search_panel.SearchPanel)
    workbench.panels.append(search)
    workbench.requests.reveal.connect(lambda path: _explorer(workbench.window).reveal(path))
    _install_tree_actions(workbench)
    _install_search_actions(workbench)


def _install_tree_actions(workbench: Workbench) -> None:
    register = workbench.actions.register

    @register("explorer.focus", "Show the files", "Mod+E", remote=True)
    def focus(window: Window) -> None:
        if window.focusWidget() and window.panel("explorer").hasFocus():
            window.focus_pane()
        else:
            _explorer(window)

    @register("explorer.reveal", "Reveal in the explorer", pane="*", remote=True)
    def reveal(pane: Pane) -> None:
        if path := pane.path() or pane.folder():
            _explorer(workbench.window_of(pane)).reveal(path)

    @register("explorer.new_file", "New file…")
    def new_file(window: Window) -> None:
        _explorer(window).operations.create(folder=False)

    @register("explorer.new_folder", "New folder…")
    def new_folder(window: Window) -> None:
        _explorer(window).operations.create(folder=True)

    @register("explorer.toggle_hidden", "Show or hide hidden files", remote=True)
    def toggle_hidden(_: Window) -> None:
        workbench.settings.set(SHOW_HIDDEN, not workbench.settings[SHOW_HIDDEN])

    @register("explorer.collapse", "Collapse all folders", remote=True)
    def collapse(window: Window) -> None:
        _explorer(window).folders.collapse_all()

    @register("explorer.refresh", "Refresh the explorer", remote=True)
    def refresh(window: Window) -> None:
        _explorer(window).folders.refresh_now()


def _install_search_actions(workbench: Workbench) -> None:
    recent: list[tuple[str, str]] = []  # hosts and paths, the latest first

    def note_recent(pane: Pane) -> None:
        if path := pane.path():
            others = (each for each in recent[:MAX_RECENT] if each != (pane.host.name, path))
            recent[:] = [(pane.host.name, path), *others]

    workbench.pane_opened.connect(note_recent)
    project_files = cache(quick_open.ProjectFiles)

    @workbench.actions.register("search.quick_open", "Go to file…", "Mod+O", remote=True)
    def go_to_file(window: Window, typed: str = "") -> None:
        paths = [path for host, path in recent if host == window.host.name]
        workbench.preload("editor")
        quick_open.QuickOpen(window, project_files(), paths).field.setText(typed)

    register = partial(workbench.actions.register, remote=True)
    register("search.symbols", "Go to symbol in the project…")(partial(go_to_file, typed="#"))
    register("search.file_symbols", "Go to symbol in the file…", "Control+R", pane="editor")(
        lambda pane: go_to_file(workbench.window_of(pane), "@")
    )

    @register("search.project", "Search in files…", "Mod+/", "Mod+Alt+F")
    def search(window: Window, replacing: bool = False) -> None:
        selected = window.pane.selected_text() if window.pane else ""
        cast("search_panel.SearchPanel", window.show_panel("search")).begin(
            selected, None, replacing
        )

    register("search.replace", "Replace in files…", "Mod+H")(partial(search, replacing=True))

    def step(direction: int, window: Window) -> None:
        cast("search_panel.SearchPanel", window.panel("search")).results.step(direction)

    for name, direction in (("next", 1), ("previous", -1)):
        title = f"{name.capitalize()} search result"
        workbench.actions.register(f"search.{name}", title, remote=True)(partial(step, direction))


def _explorer(window: Window) -> panel.ExplorerPanel:
    return cast("panel.ExplorerPanel", window.show_panel("explorer"))
