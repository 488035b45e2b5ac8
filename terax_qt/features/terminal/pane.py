"""The terminal pane: one shell, its view, and the tools that work on them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QStackedLayout

from terax_qt.core import wording
from terax_qt.core.errors import TeraxError
from terax_qt.core.records import CommandRecord
from terax_qt.core.schema import shell as shell_settings
from terax_qt.features.terminal import history, saved_state
from terax_qt.features.terminal.launch import Launcher, Plan
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.features.terminal.states import LOOKS
from terax_qt.features.terminal.terminal import TerminalWidget
from terax_qt.features.terminal.view.widget import Input
from terax_qt.hosts import link_of
from terax_qt.hosts.base import KEEPER_LOST, LINK_LOST, UNKNOWN_JOB, Host, shorten
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.ui import dialogs
from terax_qt.ui.pane import Pane, State, Unfinished
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, EmptyState, Surface, column
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.blocks.block import Block

_NOT_STARTED = "The terminal could not start"
_CONNECTION_LOST = 255  # ssh's own exit code
# Off the other screen and out of mouse reports, so that what was shown can be read and copied.
_LINK_LOST_NOTE = (
    b"\x18\x1b[?1047l\x1b[?1000;1002;1003l\x1b[0m\x1b7\x1b[r\x1b8\r\n"
    b"\x1b[2m\xe2\x94\x80\xe2\x94\x80 link lost \xe2\x94\x80\xe2\x94\x80\x1b[0m"
)


class TerminalPane(ShellPane):
    """The tab that shows a terminal."""

    def __init__(
        self, workbench: Workbench, host: Host, state: State, plan: Plan | None = None
    ) -> None:
        super().__init__(host)
        self.workbench = workbench
        self.private = bool(state.get("private"))
        self.problem = ""
        self._taps: list[Callable[[bytes], object]] = []
        self._layout = QStackedLayout(self)
        self._awaits_link = self._leaves_running = False
        workbench.host_connected.connect(self._resume)
        keeper = workbench.keeper
        if not plan and keeper and (kept := keeper.unclaimed.pop(state.get("session", ""), None)):
            plan = Plan.from_kept(kept, state, host)
        self._start(plan or Plan.from_state(state, host), state)

    def title(self) -> str:
        title = self.model.title()
        return f"{self.host.name.partition(':')[2]}: {title}" if link_of(self.host) else title

    def icon(self) -> str:
        if self._awaits_link:
            return "link-break"
        if self.model.broadcasting:
            return "broadcast"
        if self.model.name:
            return "robot"
        return "eye-slash" if self.private else "terminal-window"

    def badge(self) -> Tone | None:
        state = self._news()
        return None if state == "idle" else LOOKS[state].tone

    def badge_icon(self) -> str:
        return LOOKS[self._news()].icon

    def status(self) -> str:
        return self.model.activity.status.state

    def folder(self) -> str:
        return self.model.folder

    def text(self, everything: bool = False) -> str:
        session = self.model.session
        return self.problem or (session.all_text() if everything else session.screen_text())

    def selected_text(self) -> str:
        return self.terminal.view.selected_text()

    def send_text(self, text: str) -> None:
        if "\r" in text or "\n" in text:
            self.model.activity.answer()
        self.terminal.view.send_text(text)

    def insert_command(self, command: str) -> None:
        self.terminal.insert_command(command)

    def blocks(self, last: int | None = None) -> list[CommandRecord]:
        tracker = self.model.tracker
        found = tracker.blocks()
        chosen = found if last is None else found[max(0, len(found) - last) :]
        return [self.model.record(block) for block in chosen]

    def pid(self) -> int | None:
        pty = self.model.session.pty
        return pty.pid if pty else None

    def environment(self) -> ShellEnvironment | None:
        return None if self.private else self.model.reports.environment

    def shell_name(self) -> str:
        return self.model.shell

    def tap_output(self, listener: Callable[[bytes], object]) -> Callable[[], None]:
        self._taps.append(listener)
        return partial(self._taps.remove, listener)

    def cursor_rect(self) -> QRect:
        view = self.terminal.view
        cell = view.cell_rect(self.model.session.cursor()).toAlignedRect()
        return QRect(view.mapTo(self, cell.topLeft()), cell.size())

    def size_for_grid(self, columns: int, rows: int) -> QSize:
        return self.terminal.view.size_for_grid(columns, rows)

    def split(self) -> Pane:
        return self.sibling({"private": self.private, **self.model.plan.shell_state()})

    def sibling(self, state: State) -> "TerminalPane":
        """A new terminal on this one's host, in the folder where its shell is by now."""
        plan = Plan.from_state(state | {"folder": self.folder()}, self.host)
        plan = plan._replace(find_folder=self.model.live_folder)
        return TerminalPane(self.workbench, self.host, state, plan)

    def save_state(self) -> State | None:
        return None if self.private else self.state_reader()()

    def state_reader(self) -> Callable[[], State]:
        return saved_state.reader(self.model, self._restored)

    def confirm_close(self, proceed: Callable[[], None]) -> None:
        job = self.workbench.settings[shell_settings.CONFIRM_CLOSE] and self.model.job()
        if not job or self._awaits_link:
            proceed()
            return
        self.workbench.reveal(self)
        text = f"“{wording.one_line(job)}” is still running in {shorten(self.host, self.folder())}."
        if job == UNKNOWN_JOB:
            text = f"{self.host.name} did not answer in time, so a job may still be running."
        dialogs.ask(self, "Close this terminal?", text, dialogs.Choice("Close", proceed, "danger"))

    def unfinished(self) -> Unfinished | None:
        if self._awaits_link or not (work := self.model.work()):
            return None
        where = f"{wording.one_line(work, 60)}, in {shorten(self.host, self.folder())}"
        text = f"{where} on {self.host.name}" if link_of(self.host) else where
        return Unfinished("kept job" if self.model.can_outlive() else "job", text)

    def leave_running(self, even_idle: bool) -> None:
        self._leaves_running = bool((even_idle or self.unfinished()) and self.model.can_outlive())

    def toggle_broadcast(self) -> None:
        """Switch typing into all terminals that the tab has now. A later split stays out."""
        panes, on = self._in_same_tab(), not self.model.broadcasting
        if on and len(panes) < 2:
            raise TeraxError("Split this tab first: typing goes to all of its terminals.")
        for pane in panes:
            pane.model.broadcasting = on
            pane.model.changed.emit()

    def dispose(self) -> None:
        self._awaits_link = False
        self.model.close(self._leaves_running)

    def _news(self) -> str:
        return "failed" if self.problem else self.terminal.attention.state

    def _start(self, plan: Plan, state: State) -> None:
        workbench, self._restored = self.workbench, state
        settings = workbench.settings
        reach = workbench.socket_path, self.private, workbench.keeper
        launcher = Launcher(self.host, plan, settings, *reach)
        self.model = model = TerminalModel(launcher, settings, workbench.tasks)
        saved_state.restore(model, state)
        model.block_finished.connect(self._on_finished)
        self.terminal = TerminalWidget(model, workbench, self)
        model.changed.connect(self.changed)
        model.started.connect(self._started)
        model.failed.connect(self._failed)
        model.exited.connect(self._exited)
        model.session.output.connect(self._pass_on)
        self.terminal.view.typed.connect(self._broadcast)
        self.terminal.view.menu_requested.connect(self._show_menu)
        self._layout.addWidget(self.terminal)
        self.setFocusProxy(self.terminal.view)

    def _on_finished(self, block: Block) -> None:
        history.record(self.workbench, self.model, block)
        self.command_finished.emit()

    def _show_menu(self, position: QPoint) -> None:
        from terax_qt.features.terminal.menu import show_menu

        self.workbench.window_of(self).focus_pane(self)
        show_menu(self.terminal, position)

    def _in_same_tab(self) -> list["TerminalPane"]:
        spaces = self.workbench.window_of(self).spaces
        tabs = (tab.panes() for space in spaces for tab in space.tabs)
        panes = next((panes for panes in tabs if self in panes), [])
        return [pane for pane in panes if isinstance(pane, TerminalPane)]

    def _broadcast(self, typed: Input) -> None:
        for pane in self._in_same_tab() if self.model.broadcasting else ():
            if pane is not self and pane.model.broadcasting:
                pane.model.used = True
                pane.terminal.view.replay(typed)

    def _pass_on(self, data: bytes) -> None:
        for tap in tuple(self._taps):
            tap(data)

    def _started(self) -> None:
        if reason := self.model.launcher.not_kept:
            self.workbench.toast(f"This terminal will end with the window. {reason}", "warning")

    def _start_afresh(self) -> None:
        """Put a new shell below the output of a kept one that has gone."""
        self._restart(
            Plan.from_state(self.state_reader()(), self.host), self.terminal.view.hasFocus()
        )

    def _failed(self, message: str) -> None:
        if self.model.plan.kept:
            self._start_afresh()
        elif (link := link_of(self.host)) and link.state != "up":
            self._await_link()
        else:
            self._explain(message)

    def _await_link(self) -> None:
        self._awaits_link = True
        self.changed.emit()
        self._resume(self.host)

    def _resume(self, host: Host) -> None:
        """A shell starts again where it was, or tmux is attached again. No command reruns."""
        link = link_of(self.host)
        if self._awaits_link and host is self.host and link and link.state == "up":
            plan = self.model.plan
            if self.model.session.pty:
                plan = Plan.from_state(self.state_reader()(), host)
            self._awaits_link = False
            self._restart(plan._replace(find_folder=None), self.terminal.view.hasFocus())

    def _exited(self, code: int) -> None:
        model, title = self.model, _NOT_STARTED
        if code == LINK_LOST:
            model.session.preload(_LINK_LOST_NOTE)
            self._await_link()
            return
        if model.plan.kept and model.plan.kept.exited:
            self._start_afresh()
            return
        if code == KEEPER_LOST:
            title, cause = (
                "The terminal ended",
                "The background process that kept it running was ended.",
            )
        elif code == _CONNECTION_LOST and self.host.name != "local":
            title, cause = "The connection ended", f"Its exit code was 255, on {self.host.name}."
        elif code == 0 or model.plan.argv or model.used:
            self.close_requested.emit()
            return
        else:
            cause = f"{model.launcher.program} ended with exit code {code} before it was used."
        last_words = "\n".join(model.session.screen_text().rstrip().splitlines()[-12:])
        self._explain(f"{cause}\n\n{last_words}".rstrip(), title)

    def _explain(self, message: str, title: str = _NOT_STARTED) -> None:
        plan = self.model.plan._replace(folder=self.folder(), find_folder=None, kept=None)
        if self.model.launcher.in_tmux:
            plan = plan._replace(secrets=self.model.launcher.secrets)
        if self.model.launcher.folder_missing:
            label, other = "Start in the home folder", plan._replace(folder=self.host.home)
        elif (fallback := "cmd.exe" if self.host.system == "windows" else "sh") and plan.argv:
            label, other = "Start a shell", Plan(plan.folder)
        else:
            label, other = f"Start {fallback}", Plan(plan.folder, (fallback,))
        way_on = Button(label, partial(self._restart, other), look="primary")
        again = Button("Try again", partial(self._restart, plan))
        state = EmptyState("warning", title, message, again, way_on)
        for button in (again, way_on):
            button.setAutoDefault(True)  # so that Enter presses the one in focus
        had_keyboard = self.terminal.view.hasFocus()
        self.problem = message
        page = Surface("background", column(state))
        page.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._layout.setCurrentIndex(self._layout.addWidget(page))
        self.setFocusProxy(again)
        if had_keyboard:
            again.setFocus()
        self.changed.emit()

    def _restart(self, plan: Plan, focus: bool = True) -> None:
        kept = self.state_reader()()
        self.model.close()
        self.problem = ""
        old = [self._layout.widget(index) for index in range(self._layout.count())]
        self._start(plan, kept)
        self._layout.setCurrentWidget(self.terminal)
        if focus:
            self.setFocus()
        for widget in filter(None, old):
            self._layout.removeWidget(widget)
            widget.deleteLater()
        self.changed.emit()
