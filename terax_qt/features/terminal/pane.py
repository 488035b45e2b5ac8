"""The terminal pane: one shell, its view, and the tools that work on them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QStackedLayout

from terax_qt.core.schema import shell as shell_settings
from terax_qt.features.terminal import saved_state, wording
from terax_qt.features.terminal.launch import Plan
from terax_qt.features.terminal.states import LOOKS
from terax_qt.features.terminal.terminal import Terminal
from terax_qt.hosts import link_of
from terax_qt.hosts.base import LINK_LOST, Host, shorten
from terax_qt.hosts.shell_environment import ShellEnvironment, shell_name
from terax_qt.ui import dialogs
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.shell_pane import CommandRecord, ShellPane
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, EmptyState, Surface, column
from terax_qt.ui.workbench import Workbench

_NOT_STARTED = "The terminal could not start"
_CONNECTION_LOST = 255  # ssh's own exit code
# Off the other screen and out of mouse reports, so that what was shown can be read and copied.
_LINK_LOST_NOTE = (
    b"\x18\x1b[?1047l\x1b[?1000;1002;1003l\x1b[0m\x1b7\x1b[r\x1b8\r\n"
    b"\x1b[2m\xe2\x94\x80\xe2\x94\x80 link lost \xe2\x94\x80\xe2\x94\x80\x1b[0m"
)


class TerminalPane(ShellPane):
    def __init__(
        self, workbench: Workbench, host: Host, state: State, plan: Plan | None = None
    ) -> None:
        super().__init__(host)
        self.workbench = workbench
        self.private = bool(state.get("private"))
        self.problem = ""
        self._taps: list[Callable[[bytes], object]] = []
        self._layout = QStackedLayout(self)
        self._awaits_link = False
        workbench.host_connected.connect(self._resume)
        self.terminal = self._start(plan or Plan.from_state(state, host), state)

    def title(self) -> str:
        title = self.terminal.title.text()
        return f"{self.host.name.partition(':')[2]}: {title}" if link_of(self.host) else title

    def icon(self) -> str:
        if self._awaits_link:
            return "link-break"
        if self.terminal.broadcasting:
            return "broadcast"
        if self.terminal.agent:
            return "robot"
        return "eye-slash" if self.private else "terminal-window"

    def badge(self) -> Tone | None:
        state = self._news()
        return None if state == "idle" else LOOKS[state].tone

    def badge_icon(self) -> str:
        return LOOKS[self._news()].icon

    def status(self) -> str:
        return self.terminal.activity.status.state

    def folder(self) -> str:
        return self.terminal.folder

    def text(self, everything: bool = False) -> str:
        session = self.terminal.session
        return self.problem or (session.all_text() if everything else session.screen_text())

    def selected_text(self) -> str:
        return self.terminal.view.selected_text()

    def send_text(self, text: str) -> None:
        if "\r" in text or "\n" in text:
            self.terminal.activity.answer()
        self.terminal.view.send_text(text)

    def insert_command(self, command: str) -> None:
        self.terminal.insert_command(command)

    def blocks(self, last: int | None = None) -> list[CommandRecord]:
        tracker = self.terminal.tracker
        found = tracker.blocks()
        chosen = found if last is None else found[max(0, len(found) - last) :]
        return [self.terminal.record(block) for block in chosen]

    def pid(self) -> int | None:
        pty = self.terminal.session.pty
        return pty.pid if pty else None

    def environment(self) -> ShellEnvironment | None:
        return None if self.private else self.terminal.reports.environment

    def shell_name(self) -> str:
        return shell_name(self.terminal.launcher.program)

    def tap_output(self, listener: Callable[[bytes], object]) -> Callable[[], None]:
        self._taps.append(listener)
        return partial(self._taps.remove, listener)

    def cursor_rect(self) -> QRect:
        view = self.terminal.view
        with self.terminal.session.locked() as emulator:
            cell = view.cell_rect(emulator.cursor()).toAlignedRect()
        return QRect(view.mapTo(self, cell.topLeft()), cell.size())

    def size_for_grid(self, columns: int, rows: int) -> QSize:
        return self.terminal.view.size_for_grid(columns, rows)

    def split(self) -> Pane:
        return self.sibling({"private": self.private, **self.terminal.plan.shell_state()})

    def sibling(self, state: State) -> "TerminalPane":
        """A new terminal on this one's host, in the folder where its shell is by now."""
        plan = Plan.from_state(state | {"folder": self.folder()}, self.host)
        plan = plan._replace(find_folder=self.terminal.live_folder)
        return TerminalPane(self.workbench, self.host, state, plan)

    def save_state(self) -> State | None:
        return None if self.private else saved_state.capture(self.terminal)

    def state_reader(self) -> Callable[[], State]:
        return saved_state.reader(self.terminal)

    def confirm_close(self, proceed: Callable[[], None]) -> None:
        job = self.workbench.settings[shell_settings.CONFIRM_CLOSE] and self.terminal.job()
        if not job or self._awaits_link:
            proceed()
            return
        self.workbench.reveal(self)
        text = f"“{wording.one_line(job)}” is still running in {shorten(self.host, self.folder())}."
        dialogs.ask(self, "Close this terminal?", text, dialogs.Choice("Close", proceed, "danger"))

    def dispose(self) -> None:
        self._awaits_link = False
        self.terminal.dispose()

    def _news(self) -> str:
        return "failed" if self.problem else self.terminal.attention.state

    def _start(self, plan: Plan, state: State) -> Terminal:
        terminal = Terminal(self, self.workbench, plan, state)
        terminal.changed.connect(self.changed)
        terminal.block_finished.connect(self.command_finished)
        terminal.view.failed.connect(self._failed)
        terminal.view.exited.connect(self._exited)
        terminal.session.output.connect(self._pass_on)
        self._layout.addWidget(terminal)
        self.setFocusProxy(terminal.view)
        return terminal

    def _pass_on(self, data: bytes) -> None:
        for tap in tuple(self._taps):
            tap(data)

    def _failed(self, message: str) -> None:
        if (link := link_of(self.host)) and link.state != "up":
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
            plan = self.terminal.plan
            if self.terminal.session.pty:
                plan = Plan.from_state(saved_state.capture(self.terminal), host)
            self._awaits_link = False
            self._restart(plan._replace(find_folder=None), self.terminal.view.hasFocus())

    def _exited(self, code: int) -> None:
        terminal, title = self.terminal, _NOT_STARTED
        if code == LINK_LOST:
            terminal.session.preload(_LINK_LOST_NOTE)
            self._await_link()
            return
        if code == _CONNECTION_LOST and self.host.name != "local":
            title, cause = "The connection ended", f"Its exit code was 255, on {self.host.name}."
        elif code == 0 or terminal.plan.argv or terminal.used:
            self.close_requested.emit()
            return
        else:
            cause = f"{terminal.launcher.program} ended with exit code {code} before it was used."
        last_words = "\n".join(terminal.session.screen_text().rstrip().splitlines()[-12:])
        self._explain(f"{cause}\n\n{last_words}".rstrip(), title)

    def _explain(self, message: str, title: str = _NOT_STARTED) -> None:
        plan = self.terminal.plan._replace(folder=self.folder(), find_folder=None)
        if self.terminal.launcher.in_tmux:
            plan = plan._replace(secrets=self.terminal.launcher.secrets)
        if self.terminal.launcher.folder_missing:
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
        kept = saved_state.capture(self.terminal)
        self.terminal.dispose()
        self.problem = ""
        old = [self._layout.widget(index) for index in range(self._layout.count())]
        self.terminal = self._start(plan, kept)
        self._layout.setCurrentWidget(self.terminal)
        if focus:
            self.setFocus()
        for widget in filter(None, old):
            self._layout.removeWidget(widget)
            widget.deleteLater()
        self.changed.emit()
