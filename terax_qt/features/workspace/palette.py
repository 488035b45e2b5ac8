"""The command palette, and the app's own actions."""

from collections.abc import Callable
from functools import partial

from terax_qt.core.errors import TeraxError
from terax_qt.core.log import log_file
from terax_qt.ui.actions import Action
from terax_qt.ui.menus import area_title
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window, Workbench

_SEARCHES = ("search.quick_open", "search.project")


def install(workbench: Workbench) -> None:
    register = workbench.actions.register
    recent = dict.fromkeys(reversed(_SEARCHES))  # action ids, the latest last

    def run(window: Window, action: Action) -> None:
        recent.pop(action.id, None)
        recent[action.id] = None
        window.run(action.id)

    def action_items(window: Window) -> list[Item]:
        rank = {action_id: index for index, action_id in enumerate(recent)}
        usable = [each for each in workbench.actions if each.applies(window.pane)]
        usable.sort(key=lambda each: (-rank.get(each.id, -1), each.area == "app"))
        return [
            Item(
                each.title,
                partial(run, window, each),
                area_title(each.area),
                workbench.actions.hint(each.id),
            )
            for each in usable
            if each.id != "app.palette"
        ]

    @register("app.palette", "Command palette", "Mod+P", remote=True)
    def open_palette(window: Window) -> None:
        Picker(window, "Search actions and tabs", _call, action_items(window) + _tab_items(window))

    @register("app.show_log", "Show the log", remote=True)
    def show_log(_: Window) -> None:
        workbench.open_path(str(log_file()), host=workbench.local)

    @register("app.quit", "Quit", "Mod+Q", remote=True)
    def quit_app(_: Window) -> None:
        workbench.quit()

    @register("app.restart", "Restart, and keep the terminals running", remote=True)
    def restart(_: Window) -> None:
        if not workbench.keeper:
            raise TeraxError(
                "Only the main instance can restart, because other instances are not restored."
            )
        workbench.quit(restart=True)


def _tab_items(window: Window) -> list[Item]:
    return [
        Item(pane.title(), partial(window.workbench.reveal, pane), "Open tab")
        for pane in window.workbench.panes()
    ]


def _call(function: Callable[[], object]) -> None:
    function()
