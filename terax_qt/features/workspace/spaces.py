"""Actions on spaces and their roots."""

from collections.abc import Callable
from functools import partial

from terax_qt.core import wording
from terax_qt.hosts.base import shorten
from terax_qt.ui import dialogs
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.space import COLOURS, Space
from terax_qt.ui.workbench import Window, Workbench


def install(workbench: Workbench) -> None:
    register = workbench.actions.register
    register("space.switch", "Switch space…", "Mod+Alt+S", remote=True)(_switch)
    register("space.next", "Next space", remote=True)(_next)
    register("space.new", "New space…", remote=True)(_new)
    register("space.edit", "Edit this space…", remote=True)(_edit)
    register("space.close", "Close this space", remote=True)(_close)
    register("space.open_folder", "Open folder…", "Mod+M", "Mod+Alt+O", remote=True)(_open_folder)
    register("space.unpin", "Follow the terminal's folder")(lambda window: window.pin_root(None))


def _switch(window: Window) -> None:
    def run(chosen: Callable[[], object]) -> None:
        chosen()

    ansi = window.workbench.themes.current.terminal.ansi
    items = [
        Item(
            space.title(),
            partial(window.switch_space, space),
            _whereabouts(space),
            wording.count(len(space.tabs), "tab"),
            "check-circle-fill" if space is window.space else "circle",
            ansi[COLOURS.get(space.colour, 4)],
        )
        for space in window.spaces
    ]
    for action_id, icon in (
        ("space.new", "plus"),
        ("host.new_space", "hard-drives"),
        ("space.edit", "pencil-simple"),
        ("space.close", "x"),
    ):
        title = window.workbench.actions[action_id].title
        items.append(Item(title, partial(window.run, action_id), icon=icon))
    Picker(window, "Switch space", run, items, current=window.spaces.index(window.space))


def _whereabouts(space: Space) -> str:
    folder = shorten(space.host, space.root) if space.root else ""
    return folder if space.host.name == "local" else f"{space.host.name} {folder}"


def _next(window: Window) -> None:
    spaces = window.spaces
    window.switch_space(spaces[(spaces.index(window.space) + 1) % len(spaces)])


def _new(window: Window) -> None:
    from terax_qt.features.workspace.space_form import SpaceForm

    def create(space: Space) -> None:
        window.switch_space(space)
        window.workbench.open_terminal(space.root or space.host.home)

    SpaceForm(window, "New space", "Create", Space.after(window.spaces, window.host), create)


def _edit(window: Window) -> None:
    from terax_qt.features.workspace.space_form import SpaceForm

    space = window.space

    def apply(edited: Space) -> None:
        space.name, space.colour = edited.name, edited.colour
        moved = space.host is not edited.host
        space.host, space.root = edited.host, edited.root
        if moved:
            window.workbench.open_terminal(space.root or space.host.home, host=space.host)
        window.refresh()

    SpaceForm(window, "Edit space", "Save", space, apply)


def _close(window: Window) -> None:
    space = window.space

    def remove() -> None:
        window.spaces.remove(space)
        window.switch_space(window.spaces[-1] if window.spaces else Space(window.workbench.local))

    close = partial(window.close_panes, window.panes(space), remove)
    if space.tabs:
        text = "Its tabs close too. No file is deleted."
        dialogs.ask(
            window, f"Close {space.title()}?", text, dialogs.Choice("Close space", close, "danger")
        )
    else:
        close()


def _open_folder(window: Window) -> None:
    from terax_qt.ui.folder_picker import pick_folder

    pick_folder(
        window, window.host, window.root, partial(window.workbench.open_folder, window.host)
    )
