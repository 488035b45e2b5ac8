"""One run of a shell inside a pane: its session, view and blocks, joined to the workbench.

The session and the tracker speak on the reader thread; this passes that on to the GUI thread.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtWidgets import QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import terminal as terminal_settings
from terax_qt.features.terminal import history, keyboard, saved_state
from terax_qt.features.terminal.attention import Attention
from terax_qt.features.terminal.blocks.overlay import BlockOverlay
from terax_qt.features.terminal.launch import Launcher, Plan
from terax_qt.features.terminal.links.pointer import LinkPointer
from terax_qt.features.terminal.title import SETTLE_SECONDS, Title
from terax_qt.features.terminal.view.transfer import quote_path
from terax_qt.features.terminal.view.widget import Input, TerminalView
from terax_qt.hosts import shell_report
from terax_qt.hosts.base import absolute
from terax_qt.services import project_environment
from terax_qt.ui.pane import State
from terax_qt.ui.shell_pane import CommandRecord, ShellPane
from terax_qt.ui.widgets import column
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.blocks.activity import Activity
from terax_qt.vt.blocks.block import Block
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.grid import Palette
from terax_qt.vt.session import PtySession

if TYPE_CHECKING:
    from terax_qt.features.terminal.coding_agents.run import AgentRun
    from terax_qt.features.terminal.copy_mode.mode import CopyMode
    from terax_qt.features.terminal.find.bar import FindBar
    from terax_qt.features.terminal.links.hints import Hints

ZOOM_LIMITS = (0.4, 4.0)
_CLEAR_LINE = b"\x05\x15"  # Ctrl+E, Ctrl+U


class Terminal(QWidget):
    changed = Signal()
    block_finished = Signal(object)
    prompt_drawn = Signal()
    typed = Signal()  # unlike the view's, not for a modifier or a release

    def __init__(self, pane: ShellPane, workbench: Workbench, plan: Plan, state: State) -> None:
        super().__init__()
        settings = workbench.settings
        self.pane, self.workbench, self.plan, self.restored = pane, workbench, plan, state
        self.folder = plan.folder
        self.used = False
        self.broadcasting = False
        self._title_shown = ""
        self.launcher = Launcher(pane.host, plan, settings, workbench.socket_path, pane.private)
        self.session = PtySession(
            engine=settings[terminal_settings.ENGINE],
            scrollback=settings[terminal_settings.SCROLLBACK],
        )
        self.tracker = BlockTracker(self.session, self.launcher.secrets)
        folds_case = pane.host.system == "windows"
        self.reports = shell_report.ReportReader(
            self.launcher.secrets.own, "your terminal", folds_case
        )
        self.activity = Activity(self.session)
        self.title = Title(self)
        self.view = TerminalView(self.session, settings)
        self.agent: AgentRun | None = None
        if plan.assignment:
            from terax_qt.features.terminal.coding_agents import run

            self.agent = run.AgentRun(self, plan.assignment)
        self.setLayout(column(*filter(None, [self.agent]), self.view))
        self.attention = Attention(self)
        self.overlay = BlockOverlay(self)
        self.links = LinkPointer(self)
        self._settled = QTimer(self, singleShot=True, interval=round(SETTLE_SECONDS * 1100))
        self._connect()
        self.set_zoom(saved_state.zoom(state))
        self._apply_theme()
        self.session.preload(saved_state.scrollback(state))
        self.view.start(self.launcher.open_pty)

    @cached_property
    def find_bar(self) -> FindBar:
        from terax_qt.features.terminal.find.bar import FindBar

        return FindBar(self)

    @cached_property
    def copy_mode(self) -> CopyMode:
        from terax_qt.features.terminal.copy_mode.mode import CopyMode

        return CopyMode(self)

    @cached_property
    def hints(self) -> Hints:
        from terax_qt.features.terminal.links.hints import Hints

        return Hints(self)

    def record(self, block: Block) -> CommandRecord:
        cwd = f"{block.machine}:{block.cwd}" if block.machine else block.cwd
        exit_code = block.exit_code  # first, or a command that ends now would seem to be complete
        return CommandRecord(block.command, cwd, exit_code, self.tracker.output(block))

    def job(self) -> str | None:
        """What closing would interrupt."""
        if running := self.command():
            return running.command
        pty = self.session.pty
        return pty.foreground_job() if pty and not self.tracker.at_prompt else None

    def command(self) -> Block | None:
        """What the shell is running. After `exec zsh` that block never ends, and is no job."""
        running = self.tracker.running
        return running if running and running.command.split()[0] not in ("exec", "exit") else None

    def live_folder(self) -> str:
        """Blocks. Unlike `folder`, it has followed `cd sub && make` while make still runs."""
        known, pty = self.tracker.cwd or self.folder, self.session.pty
        if not pty or (self.tracker.at_prompt and not self.tracker.running):
            return known
        found = pty.folder()
        return found if found and found != self.pane.host.resolve(known) else known

    def insert_command(self, command: str, run: bool = False) -> None:
        """Pasted, so that no character in it acts as a key."""
        if run and not self.tracker.at_prompt:
            raise TeraxError("This terminal is busy. Wait for its prompt, or stop the command.")
        if self.tracker.has_typed_text():
            windows_keys = self.pane.host.system == "windows" and self.pane.shell_name() == "pwsh"
            self.session.write(b"\x1b" if windows_keys else _CLEAR_LINE)
        if run:
            self.session.paste(command)
            self.view.send_text("\r")
        else:
            self.view.paste_text(command.rstrip("\r\n"))
        self.view.setFocus()

    def set_zoom(self, zoom: float) -> None:
        self.zoom = min(max(zoom, ZOOM_LIMITS[0]), ZOOM_LIMITS[1])
        self.view.set_zoom(self.zoom * self.workbench.themes.zoom)

    def dispose(self) -> None:
        for disconnect in self._disconnects:
            disconnect()
        self._settled.stop()
        self.session.close()

    def _connect(self) -> None:
        post = partial(self.workbench.tasks.post, owner=self)
        self._disconnects: list[Callable[[], object]] = [
            self.session.on_osc(shell_report.OSC, self._read_report),
            self.tracker.prompted.connect(self._share_environment),
            partial(project_environment.forget_terminal, self.reports),
            self.tracker.started.connect(self._begin_activity),
            self.tracker.finished.connect(lambda it: self.activity.end(it.exit_code, it.failed)),
            self.tracker.prompt_drawn.connect(lambda: post(self.prompt_drawn.emit)),
            self.tracker.started.connect(lambda _: post(self._settled.start)),
            self.tracker.finished.connect(lambda block: post(partial(self._finished, block))),
            self.tracker.prompted.connect(lambda: post(self._refresh)),
        ]
        self._settled.timeout.connect(self._refresh)
        self.workbench.themes.changed.connect(self._apply_theme)
        self.view.started.connect(self._started)
        self.view.title_changed.connect(self._retitle)
        self.changed.connect(self._note_title)
        self.view.typed.connect(self._typed)
        self.view.menu_requested.connect(self._show_menu)
        self.view.confirm_paste = partial(keyboard.confirm_paste, self)
        if (host := self.pane.host).name.startswith("wsl:"):  # where C:\ is /mnt/c
            self.view.quote_file = lambda path: quote_path(absolute(host, path, "/"), "linux")
        self.bound_keys = keyboard.BoundKeys(self)
        self.view.key_filters.append(partial(keyboard.notice_enter, self))

    def _read_report(self, payload: bytes) -> None:
        self.reports.feed(payload, self.launcher.program)

    def _share_environment(self) -> None:
        """On the reader thread, at each prompt."""
        found, folder = self.reports.environment, self.tracker.cwd
        if found and folder and not self.pane.private:
            project_environment.note_prompt(self.reports, self.pane.host, folder, found)

    def _begin_activity(self, block: Block) -> None:
        """On the reader thread, before the command's first report."""
        if self.agent and self.agent.claim(block):
            self.activity.begin(
                True, "idle" if self.agent.assignment.agent.interactive else "working"
            )
        else:
            self.activity.begin()

    def _retitle(self) -> None:
        """A spinner in the title turns many times a second, and the tab does not show it."""
        if self._title_shown != self.title.text():
            self.changed.emit()

    def _note_title(self) -> None:
        self._title_shown = self.title.text()

    def _finished(self, block: Block) -> None:
        history.record(self, block)
        self.block_finished.emit(block)

    def _typed(self, typed: Input) -> None:
        if self.broadcasting:
            keyboard.broadcast(self, typed)
        if not keyboard.is_input(typed):
            return
        self.used = True
        self.workbench.note_user_action()
        self.typed.emit()
        if not self.tracker.cwd or self.tracker.running:
            self._settled.start()

    def _refresh(self) -> None:
        if self.tracker.cwd and self.tracker.running is self.command():
            self._set_folder(self.tracker.cwd)
        else:  # a shell that sends no marks: the system knows where it is
            self.workbench.tasks.run(lambda _: self.live_folder(), self._found_folder, owner=self)

    def _started(self) -> None:
        self._set_folder(self.tracker.cwd or self.launcher.folder)

    def _found_folder(self, folder: str) -> None:
        if not self.tracker.at_prompt or self.tracker.running:
            self._set_folder(folder)

    def _set_folder(self, folder: str) -> None:
        self.folder = folder
        self.changed.emit()

    def _show_menu(self, position: QPoint) -> None:
        from terax_qt.features.terminal.menu import show_menu

        show_menu(self, position)

    def _apply_theme(self) -> None:
        colours = self.workbench.themes.current.terminal
        named = (colours.foreground, colours.background, colours.cursor, colours.selection)
        foreground, background, cursor, selection, *ansi = (
            int(colour[1:], 16) for colour in (*named, *colours.ansi)
        )
        self.view.set_colors(Palette(foreground, background, cursor, tuple(ansi)), selection)
        self.set_zoom(self.zoom)
