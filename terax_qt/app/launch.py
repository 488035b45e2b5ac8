"""What the command line asked for, turned into windows and tabs."""

from typing import NamedTuple

from PySide6.QtCore import QSize, QTimer

from terax_qt.app.layout_restore import adopt_sessions, restore
from terax_qt.app.layout_saver import LayoutSaver
from terax_qt.core.errors import TeraxError
from terax_qt.core.target import Target
from terax_qt.hosts.base import Host
from terax_qt.services.store import layout
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window, Workbench

PROMPT_LOOK_MS, PROMPT_LOOKS = 20, 12


class Launch(NamedTuple):
    """The files, folders and program that the command line asked for."""

    targets: list[Target]
    host: str = "local"
    folder: str | None = None  # for the first shell, if no target is a folder
    program: list[str] = []  # noqa: RUF012
    grid: tuple[int, int] | None = None
    listen: str | None = None
    overrides: list[str] = []  # noqa: RUF012

    @property
    def separate(self) -> bool:
        """Whether this is a separate instance, which has no welcome page and restores nothing."""
        return bool(self.program or self.listen)


def start(workbench: Workbench, launch: Launch, remembers: bool) -> None:
    """Open the first windows. Only an instance that `remembers` restores, saves and welcomes."""
    problems = [workbench.themes.problem]
    stored = None
    if remembers:
        try:
            stored = layout.load(workbench.database)
            LayoutSaver(workbench)
        except TeraxError as error:
            problems.append(str(error))
            remembers = False
    if stored:
        restore(workbench, stored)
    host = workbench.host_named(launch.host)
    if keeper := workbench.keeper:
        problems += [keeper.problem, *adopt_sessions(workbench, keeper, host)]
    for window in reversed(list(workbench.windows)):
        _present(window)
    if not workbench.windows or launch.grid:
        open_window(workbench, launch)
    elif not launch.targets and launch.host not in ("local", workbench.host.name):
        workbench.window.switch_space(Space.after(workbench.window.spaces, host))
    open_targets(workbench, host, launch.targets)
    window = workbench.window
    if not window.space.tabs:
        workbench.open_terminal(
            window.space.root or (launch.folder if window.host is host else None)
        )
    if remembers and not stored and not launch.grid and isinstance(shell := window.pane, ShellPane):
        window.add_pane(workbench.create_pane("welcome", {}), "right")
        window.focus_pane(shell)
    for problem in filter(None, problems):
        workbench.toast(problem, "error")


def open_window(workbench: Workbench, launch: Launch) -> Window:
    """A new window with a terminal in it, on the first folder among the targets."""
    host = workbench.host_named(launch.host)
    root = next((each.location for each in launch.targets if each.kind == "folder"), None)
    window = workbench.new_window(Space(host, root))
    window.closes_with_last_tab = bool(launch.program)
    state: State = {"folder": root or launch.folder or host.home}
    if launch.program:
        state["argv"] = launch.program
    if launch.grid:
        state["grid"] = list(launch.grid)
    pane = workbench.create_pane("terminal", state)
    window.add_pane(pane)
    if root:
        window.body.open_side(window.body.left)
    if launch.grid and isinstance(pane, ShellPane):
        _fit(window, pane.size_for_grid(*launch.grid))
    _present(window)
    return window


def open_targets(workbench: Workbench, host: Host, targets: list[Target]) -> list[Pane]:
    """Open the targets in the active window, and return the panes of the files."""
    for target in targets:
        if target.kind == "folder":
            workbench.open_folder(host, target.location)
        elif target.kind == "url":
            workbench.requests.preview_url.emit(target.location)
    return [
        workbench.open_path(target.location, target.line, target.column, host=host)
        for target in targets
        if target.kind == "file"
    ]


def _present(window: Window) -> None:
    """Show a window.

    The status bar and the side panels wait a moment, so that the prompt comes first.
    """
    steps = window.workbench.furnishing(window)

    def furnish() -> None:
        # Each step imports its code, so keys and output get a turn in between.
        if window in window.workbench.windows and next(steps, False):
            QTimer.singleShot(1, window, furnish)

    def look(looks_left: int) -> None:
        if not looks_left:
            furnish()
            return
        blank = isinstance(pane := window.pane, ShellPane) and not pane.text().strip()
        QTimer.singleShot(PROMPT_LOOK_MS, window, lambda: look(looks_left - 1 if blank else 0))

    window.workbench.present(window, furnish=False)
    look(PROMPT_LOOKS)


def _fit(window: Window, pane_size: QSize) -> None:
    left = window.body.left
    beside = 0 if left.isHidden() else left.wanted_width + window.body.handleWidth()
    bars = window.header.height() + window.status_bar.height()
    size = pane_size + QSize(beside, bars)
    # A small grid wins over the room that the header would like.
    window.setMinimumSize(size.boundedTo(window.minimumSizeHint()))
    window.resize(size)
