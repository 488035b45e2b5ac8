"""Records finished commands, and searches them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from terax_qt.core import wording
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import blocks as block_settings
from terax_qt.hosts.base import shorten
from terax_qt.services.store.commands import CommandHistory, CommandRun
from terax_qt.ui import dialogs
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window
from terax_qt.vt.blocks.block import Block

if TYPE_CHECKING:
    from terax_qt.features.terminal.model import TerminalModel
    from terax_qt.features.terminal.terminal import TerminalWidget
    from terax_qt.ui.workbench import Workbench

_LANE = "command history"


def record(workbench: Workbench, model: TerminalModel, block: Block) -> None:
    if model.private or block.off_record or not workbench.settings[block_settings.HISTORY]:
        return
    host = block.machine or model.host.name
    run = CommandRun(
        host, block.command, block.cwd, block.exit_code, block.started_at, block.elapsed
    )
    history = CommandHistory(workbench.database)
    workbench.tasks.run(lambda _: history.record(run), lane=_LANE, must_finish=True)


def search(terminal: TerminalWidget) -> Picker:
    """Open the history's picker. Picking a command puts it on the line without running it."""
    workbench, here = terminal.workbench, terminal.model.folder
    history, searching = CommandHistory(workbench.database), Cancel()

    def on_query(query: str) -> None:
        nonlocal searching
        searching.cancel()
        searching = workbench.tasks.run(
            lambda _: history.search(query, here),
            lambda runs: picker.set_items([_item(terminal, run) for run in runs]),
            owner=picker,
            lane=_LANE,
        )

    picker = Picker(
        terminal.window(),
        "Search history. Filters: is:here, is:failed, is:ok, exit:N",
        terminal.insert_command,
        on_query=on_query,
        empty="No such command in the history",
    )
    on_query("")
    return picker


def clear(window: Window) -> None:
    workbench = window.workbench

    def erase() -> None:
        workbench.tasks.run(
            lambda _: CommandHistory(workbench.database).clear(),
            lambda _: workbench.toast("The command history is empty"),
            lane=_LANE,
            must_finish=True,
        )

    text = "This cannot be undone. Your shell's own history file stays as it is."
    dialogs.ask(
        window, "Clear the command history?", text, dialogs.Choice("Clear", erase, "danger")
    )


def _item(terminal: TerminalWidget, run: CommandRun) -> Item:
    host, theme = terminal.model.host, terminal.workbench.themes.current
    where = shorten(host, run.folder) if run.host == host.name else f"{run.host}:{run.folder}"
    facts = [f"exit {run.exit_code}"] if run.exit_code else []
    facts += [wording.duration(run.duration), wording.ago(run.started_at)]
    icon, colour = ("x", theme.error) if run.exit_code else ("check", theme.muted)
    label = wording.one_line(run.command, 200)
    return Item(label, run.command, where, " · ".join(facts), icon, colour)
