"""Every action of the terminal feature, with its default keys."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from terax_qt.features.terminal import bell, history, tabs
from terax_qt.ui.actions import Actions
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.terminal.blocks.commands import BlockCommands
    from terax_qt.features.terminal.terminal import TerminalWidget
    from terax_qt.vt.blocks.block import Block

    _BlockAction = Callable[[BlockCommands], Callable[[Block], object]]

ZOOM_STEP = 1.1
_MAC = sys.platform == "darwin"
_ON_A_BLOCK: tuple[tuple[str, str, str, _BlockAction], ...] = (
    ("copy_command", "Copy the block's command", "", lambda it: it.copy_command),
    ("copy_output", "Copy the block's output", "Mod+Alt+C", lambda it: it.copy_output),
    ("rerun", "Rerun the block's command", "Mod+Alt+R", lambda it: it.rerun),
    ("attach", "Attach the block to the agent", "Mod+Alt+A", lambda it: it.attach),
    ("explain", "Explain and fix the block", "Mod+Alt+E", lambda it: it.explain),
)


def register_all(actions: Actions) -> None:
    register = partial(actions.register, remote=True)
    register("tab.new", "New terminal", "Mod+T")(tabs.new)
    register("tab.new_private", "New private terminal", "Mod+Alt+P")(tabs.new_private)
    register("tab.new_profile", "New terminal with profile…", "Mod+Alt+N")(tabs.pick_profile)
    actions.register("terminal.clear_history", "Clear the command history…")(history.clear)
    register("terminal.start_agents", "Start coding agents…", "Mod+Alt+M")(_start_agents)
    actions.register(bell.ACTION, "Notifications and coding agents…", "Mod+Alt+U")(bell.show_list)

    def add(
        action_id: str,
        title: str,
        work: Callable[[TerminalWidget], object],
        *keys: str,
        remote: bool = True,
    ) -> None:
        register = actions.register(action_id, title, *keys, pane="terminal", remote=remote)
        register(lambda pane: work(pane.terminal))

    # `ctl run` gets nothing that reads or fills the clipboard, or shows the history.
    copy_keys, paste_keys = ((), ()) if _MAC else (("Control+Ins",), ("Shift+Ins",))
    add("terminal.copy", "Copy", lambda it: it.view.copy(), "Mod+C", *copy_keys, remote=False)
    add("terminal.paste", "Paste", lambda it: it.view.paste(), "Mod+V", *paste_keys, remote=False)
    add("terminal.select_all", "Select all", lambda it: it.view.select_all(), "Mod+A")
    add("terminal.find", "Find…", lambda it: it.find_bar.present(), "Mod+F")
    add("terminal.copy_mode", "Copy mode", lambda it: it.copy_mode.toggle(), "Mod+X")
    add("terminal.link_hints", "Open a link by its letter", lambda it: it.hints.start(), "Mod+J")
    add("terminal.history", "Search command history…", history.search, "Mod+R", remote=False)
    add("terminal.zoom_in", "Larger font", partial(_zoom, steps=1), "Mod+=", "Ctrl++", "Ctrl+=")
    add("terminal.zoom_out", "Smaller font", partial(_zoom, steps=-1), "Ctrl+-")
    add("terminal.zoom_reset", "Normal font size", partial(_zoom, steps=0), "Mod+0", "Ctrl+0")
    register("terminal.broadcast", "Type into all panes", "Mod+Alt+B", pane="terminal")(
        lambda pane: pane.toggle_broadcast()
    )
    add("terminal.clear", "Clear", _clear, "Mod+Backspace" if not _MAC else "Mod+Alt+Backspace")
    add("terminal.reset", "Reset the terminal", lambda it: it.model.reset())
    add("block.previous", "Previous block", lambda it: it.overlay.step(-1), "Mod+Up")
    add("block.next", "Next block", lambda it: it.overlay.step(1), "Mod+Down")
    for name, title, keys, run in _ON_A_BLOCK:
        add(f"block.{name}", title, partial(_on_block, run), *keys.split(), remote=name == "rerun")


def _start_agents(window: Window) -> None:
    from terax_qt.features.terminal.coding_agents.form import LauncherForm

    LauncherForm(window)


def _on_block(run: _BlockAction, terminal: TerminalWidget) -> None:
    run(terminal.overlay.commands)(terminal.overlay.current())


def _zoom(terminal: TerminalWidget, steps: int) -> None:
    terminal.set_zoom(terminal.model.zoom * ZOOM_STEP**steps if steps else 1.0)


def _clear(terminal: TerminalWidget) -> None:
    terminal.model.session.clear_above(terminal.model.tracker.prompt_row())
    terminal.view.scroll_to_bottom()
