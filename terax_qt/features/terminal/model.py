"""One run of a shell, with no widget: its session, blocks, folder, title and environment.

The session and the tracker report on the reader thread. The model's signals fire on the GUI thread.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.core import wording
from terax_qt.core.records import CommandRecord
from terax_qt.core.schema import terminal as options
from terax_qt.core.settings import Settings
from terax_qt.features.terminal.launch import Launcher
from terax_qt.hosts import shell_report
from terax_qt.hosts.base import shorten
from terax_qt.hosts.shell_environment import shell_name
from terax_qt.services import project_environment
from terax_qt.shell.integration import SCRIPTS
from terax_qt.ui.tasks import Tasks
from terax_qt.vt.blocks.activity import Activity, without_sign
from terax_qt.vt.blocks.block import Block
from terax_qt.vt.blocks.tracker import BlockTracker
from terax_qt.vt.kept_session import KeptSession
from terax_qt.vt.session import PtySession
from terax_qt.vt.viewport import Viewport

# A quicker command would only make the tab's title flicker.
SETTLE_SECONDS = 0.5
_CLEAR_LINE = b"\x05\x15"  # Ctrl+E, Ctrl+U


class TerminalModel(QObject):
    """The state of one terminal. Widgets observe it, and it knows none of them."""

    changed = Signal()  # the title, folder or status
    started = Signal()
    failed = Signal(str)
    exited = Signal(int)
    block_finished = Signal(object)
    prompt_drawn = Signal()
    typed = Signal()

    def __init__(self, launcher: Launcher, settings: Settings, tasks: Tasks) -> None:
        super().__init__()
        self.launcher, self._tasks = launcher, tasks
        self.host, self.plan, self.private = launcher.host, launcher.plan, launcher.private
        self.folder = self.plan.folder
        self.name = ""  # of the coding agent that it runs
        self.used, self.broadcasting = bool(self.plan.kept), False
        self.zoom = 1.0
        self.progress, self.percent = "none", -1
        engine = settings[options.ENGINE], settings[options.SCROLLBACK]
        self.session = (
            KeptSession(*engine, lambda: launcher.kept) if launcher.keeper else PtySession(*engine)
        )
        self.tracker = BlockTracker(self.session, launcher.secrets)
        self.viewport = Viewport(self.session, self.tracker)
        self.activity = Activity(self.session)
        folds_case = self.host.system == "windows"
        self.reports = shell_report.ReportReader(launcher.secrets.own, "your terminal", folds_case)
        self.session.summarisers.append(self.reports.summary)
        self._stated_title = self._title_shown = ""
        self._stated_by: Block | None = None
        self._settled = QTimer(self, singleShot=True, interval=round(SETTLE_SECONDS * 1100))
        self._settled.timeout.connect(self._refresh)
        self._retitle_soon = tasks.forwarder(self._retitle, self)
        self.changed.connect(self._note_title)
        self._disconnects = self._listen()
        # Once the view is laid out, so that the program sees its real size from the start.
        QTimer.singleShot(0, self, partial(self.session.start, launcher.open_pty))

    @property
    def shell(self) -> str:
        return shell_name(self.launcher.program)

    def title(self) -> str:
        """The name on its tab: a program's own title, else the command, else the folder."""
        return f"{self.percent}% " * (self.percent >= 0) + self._name()

    def record(self, block: Block) -> CommandRecord:
        cwd = f"{block.machine}:{block.cwd}" if block.machine else block.cwd
        exit_code = block.exit_code  # first, or a command that ends now would seem to be complete
        return CommandRecord(block.command, cwd, exit_code, self.tracker.output(block))

    def job(self) -> str | None:
        """Name the program that closing the terminal would interrupt."""
        if running := self.command():
            return running.command
        pty = self.session.pty
        return pty.foreground_job() if pty and not self.tracker.at_prompt else None

    def work(self) -> str | None:
        """Name what quitting would interrupt, which includes a job in the background."""
        pty, launcher = self.session.pty, self.launcher
        if not pty:
            return self.plan.kept and self.title()  # not yet reattached, so it may be anything
        if self.session.exit_code is not None:
            return None
        whole = self.shell if launcher.kept and not launcher.is_shell else None
        return self.job() or pty.background_job() or whole

    def can_outlive(self) -> bool:
        """Whether its program can go on without this process."""
        launcher = self.launcher
        if launcher.kept:
            return launcher.kept.is_kept()
        return bool(self.plan.kept or (launcher.in_tmux and launcher.keeper))

    def command(self) -> Block | None:
        """The block that the shell is running. That of an `exec` never ends, and is left out."""
        running = self.tracker.running
        return running if running and running.command.split()[0] not in ("exec", "exit") else None

    def live_folder(self) -> str:
        """Ask the system for the shell's folder, which follows `cd sub && make` at once. Blocks."""
        known, pty = self.tracker.cwd or self.folder, self.session.pty
        if not pty or (self.tracker.at_prompt and not self.tracker.running):
            return known
        found = pty.folder()
        return found if found and found != self.host.resolve(known) else known

    def clear_line(self) -> None:
        """Erase what is typed at the prompt."""
        if self.tracker.has_typed_text():
            windows_keys = self.host.system == "windows" and self.shell == "pwsh"
            self.session.write(b"\x1b" if windows_keys else _CLEAR_LINE)

    def reset(self) -> None:
        """Reset the emulator, and have a waiting shell draw its prompt again."""
        bracketed = self.session.modes().bracketed_paste
        self.session.reset()
        if self.tracker.at_prompt:
            self.session.preload(b"\x1b[?2004h" * bracketed)
            self.session.write(b"\x0c")  # Ctrl+L

    def note_input(self) -> None:
        """Record that the user typed something."""
        self.used = True
        self.typed.emit()
        if not self.tracker.cwd or self.tracker.running:
            self._settled.start()

    def close(self, leave_running: bool = False) -> None:
        for disconnect in self._disconnects:
            disconnect()
        self._settled.stop()
        if leave_running:
            self.session.detach()
        else:
            self.session.close()

    def _listen(self) -> list[Callable[[], object]]:
        session, tracker, later = self.session, self.tracker, self._tasks.forwarder
        post = partial(self._tasks.post, owner=self)
        return [
            session.started.connect(later(self._on_started, self)),
            session.failed.connect(later(self.failed.emit, self)),
            session.exited.connect(later(self.exited.emit, self)),
            session.progress.connect(later(self._set_progress, self)),
            session.title_changed.connect(self._on_title),
            session.on_osc(shell_report.OSC, self._on_report),
            tracker.prompted.connect(self._share_environment),
            partial(project_environment.forget_terminal, self.reports),
            tracker.started.connect(lambda _: self.activity.begin()),
            tracker.finished.connect(lambda it: self.activity.end(it.exit_code, it.failed)),
            tracker.prompt_drawn.connect(later(self.prompt_drawn.emit, self)),
            tracker.started.connect(lambda _: post(self._settled.start)),
            tracker.finished.connect(lambda block: post(self._finishing(block))),
            tracker.prompted.connect(later(self._refresh, self)),
        ]

    def _name(self) -> str:
        stated, author, short = self._stated_title, self._stated_by, shorten(self.host, self.folder)
        folder = self.host.paths.basename(short) or short
        # A title outlives only a command that did nothing else, and a stock prompt's
        # "user@machine: ~/folder" says no more than the folder.
        left_over = author and not author.running and author.elapsed > SETTLE_SECONDS
        stock = self.tracker.cwd and not author and stated.rstrip().endswith(folder)
        if stated and not (left_over or stock):
            return wording.one_line(without_sign(stated), 200)
        if self.name:
            return self.name
        running = self.command()
        if running and running.elapsed >= SETTLE_SECONDS and not running.off_record:
            return wording.one_line(running.command, 40)
        program = shell_name(self.plan.argv[0]) if self.plan.argv else ""
        return self.plan.profile or (folder if program in ("", *SCRIPTS) else program)

    def _on_title(self, title: str) -> None:
        """Note which command set the title. On the reader thread."""
        self._stated_title, self._stated_by = title, self.tracker.running
        self._retitle_soon()

    def _retitle(self) -> None:
        """Announce the title if the tab would change. A spinner in it turns many times a second."""
        if self._title_shown != self.title():
            self.changed.emit()

    def _note_title(self) -> None:
        self._title_shown = self.title()

    def _on_report(self, payload: bytes) -> None:
        self.reports.feed(payload, self.launcher.program)

    def _share_environment(self) -> None:
        """Offer the shell's environment to the project's tools. On the reader thread."""
        found, folder = self.reports.environment, self.tracker.cwd
        if found and folder and not self.private:
            project_environment.note_prompt(self.reports, self.host, folder, found)

    def _set_progress(self, state: str, percent: int) -> None:
        percent = -1 if state in ("none", "busy") else percent
        if (state, percent) != (self.progress, self.percent):
            self.progress, self.percent = state, percent
            self.changed.emit()

    def _on_started(self) -> None:
        self._set_folder(self.tracker.cwd or self.launcher.folder)
        self.started.emit()

    def _finishing(self, block: Block) -> Callable[[], None]:
        is_news = self.session.replaying != "seen"

        def finish() -> None:
            self._set_progress("none", -1)
            if is_news:
                self.block_finished.emit(block)

        return finish

    def _refresh(self) -> None:
        if self.tracker.cwd and self.tracker.running is self.command():
            self._set_folder(self.tracker.cwd)
        else:  # a shell that sends no marks: the system knows where it is
            self._tasks.run(lambda _: self.live_folder(), self._found_folder, owner=self)

    def _found_folder(self, folder: str) -> None:
        if not self.tracker.at_prompt or self.tracker.running:
            self._set_folder(folder)

    def _set_folder(self, folder: str) -> None:
        self.folder = folder
        self.changed.emit()
