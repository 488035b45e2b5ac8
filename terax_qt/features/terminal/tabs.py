"""Opens terminal tabs: plain, private, or from a profile."""

from functools import partial

from terax_qt.core.schema import shell as shell_settings
from terax_qt.hosts.base import Host, absolute
from terax_qt.ui.pane import State
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window


def new(window: Window) -> None:
    _open(window, {})


def new_private(window: Window) -> None:
    _open(window, {"private": True})


def pick_profile(window: Window) -> None:
    """The user's profiles, then the shells that are installed."""
    items = []
    for name, profile in window.workbench.settings[shell_settings.PROFILES].items():
        state: State = {"profile": name}
        if folder := profile.get("folder"):
            state["folder"] = absolute(window.host, folder, window.root)
        items.append(Item(name, state, " ".join(profile["command"]), icon="terminal-window"))
    picker = Picker(window, "Profile or shell", partial(_open, window), items)
    host = window.host
    window.workbench.tasks.run(
        lambda _: _installed_shells(host),
        lambda shells: picker.set_items(items + shells),
        owner=picker,
    )


def _installed_shells(host: Host) -> list[Item]:
    from terax_qt.features.terminal.launch import SHELLS

    found = ((name, host.which(name)) for name in SHELLS)
    return [Item(name, {"argv": [path]}, path, icon="terminal") for name, path in found if path]


def _open(window: Window, state: State) -> None:
    """Open a terminal.

    In the folder of the terminal in front. What a private one visited stays private.
    """
    from terax_qt.features.terminal.pane import TerminalPane

    front = window.pane
    follows = isinstance(front, TerminalPane) and (state.get("private") or not front.private)
    if follows and "folder" not in state:
        assert isinstance(front, TerminalPane)
        window.add_pane(front.sibling(state))
    else:
        window.add_pane(window.workbench.create_pane("terminal", {"folder": window.root} | state))
