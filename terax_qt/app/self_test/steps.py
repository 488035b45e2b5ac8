"""What the self-test does in the window. A step yields what it waits for, and returns its news."""

import json
import os
import sys
import time
from collections.abc import Callable, Generator, Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QKeyEvent
from PySide6.QtWidgets import QApplication

from terax_qt.app.doctor.finding import Finding
from terax_qt.app.self_test import server
from terax_qt.core.errors import describe
from terax_qt.core.schema import terminal
from terax_qt.features.terminal.pane import TerminalPane
from terax_qt.hosts.run import run
from terax_qt.ui.keyboard_layouts import WINDOWS_ALTGR
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.engines import choose_engine

KEYBOARD_SECONDS = 5
PATIENCE_SECONDS = 60
TEXT_COLOR, WORD = 0xFF00FF, "self-test-output"
# Of a frozen app, which a shell must not inherit.
_LEAKS = ("_PYI_", "_internal", "QTWEBENGINE_RESOURCES", "PYTHONHOME")
Step = Generator[tuple[str, Callable[[], object]], None, str | Finding]


class SelfTest(QObject):
    """Runs the steps between the window's events, and appends each one's finding to a file."""

    def __init__(self, workbench: Workbench, results: str, url: str) -> None:
        super().__init__(workbench)
        self._workbench, self._results, self._url = workbench, Path(results), url
        self._window, self._project = workbench.window, Path.cwd()
        self._shell = next(each for each in workbench.panes() if isinstance(each, TerminalPane))
        self._pid_file = self._results.with_name("pid")

    def start(self, is_first: bool) -> None:
        first = {
            "Shell": self._run_command,
            "Pixels": self._draw_text,
            "Editor": self._type_and_save,
            "Git": self._stage,
            "Agent": self._review_edit,
            "Preview": self._preview,  # last, as the likeliest to take the window with it
        }
        self._workbench.trust.grant(self._workbench.local, str(self._project))
        running, timer = (
            self._run(first if is_first else {"Reattach": self._reattach}),
            QTimer(self),
        )

        def go_on() -> None:
            if next(running, False):
                timer.start(50)
            elif is_first:
                os._exit(0)
            else:
                self._workbench.close_windows("nothing")

        timer.setSingleShot(True)
        timer.timeout.connect(go_on)
        timer.start()

    def _run(self, steps: dict[str, Callable[[], Step]]) -> Iterator[bool]:
        for topic, step in steps.items():
            self._results.with_suffix(".step").write_text(topic)
            try:
                finding = yield from self._follow(step())
            except Exception as error:
                finding = Finding("problem", describe(error))
            with self._results.open("a") as file:
                print(json.dumps([topic, *finding]), file=file)

    def _follow(self, step: Step) -> Generator[bool, None, Finding]:
        try:
            while True:
                (awaited, has_come), deadline = next(step), time.monotonic() + PATIENCE_SECONDS
                while not has_come():
                    if time.monotonic() > deadline:
                        shown = " ".join([self._shell.problem, *self._window.toasts.shown]).strip()
                        return Finding("problem", f"gave up waiting for {awaited}. {shown}")
                    yield True
        except StopIteration as end:
            return end.value if isinstance(end.value, Finding) else Finding("ok", end.value)

    def _run_command(self) -> Step:
        shell, model = self._shell, self._shell.model
        yield "the shell", shell.pid
        self._pid_file.write_text(str(shell.pid()))
        has_blocks = model.launcher.integrated
        yield "a prompt", lambda: model.tracker.reading if has_blocks else shell.text().strip()
        shell.send_text(f"echo {WORD}\r")
        yield "the command's output", lambda: WORD in shell.text().splitlines()
        if not has_blocks:
            return Finding("warning", f"{model.shell} ran a command, and has no blocks")
        yield "its block", lambda: [(b.exit_code, b.output) for b in shell.blocks()] == [(0, WORD)]
        yield "the next prompt", lambda: model.tracker.reading
        shell.send_text("terax-qt ctl ls\r")
        yield "`terax-qt ctl` in the shell", lambda: '"terminal"' in shell.blocks()[-1].output
        variables = environment.variables if (environment := shell.environment()) else {}
        ours = [n for n, value in variables.items() if any(it in f"{n}={value}" for it in _LEAKS)]
        if getattr(sys, "frozen", False) and ours:
            return Finding("problem", f"the shell inherited the app's own {', '.join(ours)}")
        return f"{model.shell} ran a command, which became a block"

    def _draw_text(self) -> Step:
        self._workbench.reveal(self._shell)
        session, view = self._shell.model.session, self._shell.terminal.view
        session.feed(b"\r\n\x1b[1;38;2;255;0;255m" + b"HELM " * 8 + b"\x1b[m\r\n")
        yield "text in the window's pixels", lambda: self._count(TEXT_COLOR) > 100
        where = "the screen" if _can_read_screen() else "the window's own picture"
        engine = choose_engine(self._workbench.settings[terminal.ENGINE])
        return f"text reached {where}, by {engine} and the {view.surface.name} renderer"

    def _type_and_save(self) -> Step:
        (file := self._project / "typed.txt").write_text("start")
        pane = self._workbench.open_path(str(file))
        yield "the editor", lambda: pane.text() == "start"
        self._window.activateWindow()
        yield "the editor's focus", lambda: self._window.focusWidget() is pane.focusProxy()
        # Wayland may refuse the keyboard, and a compositor without a seat has none.
        deadline = time.monotonic() + KEYBOARD_SECONDS
        yield "the keyboard", lambda: pane.hasFocus() or time.monotonic() > deadline
        self._press_with_altgr(Qt.Key.Key_C, "ć")
        self._press_with_altgr(Qt.Key.Key_BracketLeft, "[")
        yield "the typed text", lambda: pane.text().startswith("ć[")
        self._window.run("editor.save")
        yield "the saved file", lambda: file.read_bytes().startswith("ć[".encode())
        if not pane.hasFocus():
            return Finding("warning", "AltGr text was saved, but the window never got the keyboard")
        return "text typed with AltGr was saved"

    def _stage(self) -> Step:
        host, root = self._workbench.local, str(self._project)
        if not host.which("git"):
            return Finding("warning", "not tested: git is not installed")
        self._window.run("git.changes")
        self._window.run("git.refresh")
        yield "git's status", lambda: self._workbench.tasks.idle
        self._window.run("git.stage_all")
        yield "the staged file", lambda: b"typed.txt" in run(host, ["git", "ls-files"], root).stdout
        return "a file was staged"

    def _preview(self) -> Step:
        self._workbench.requests.preview_url.emit(self._url)
        yield "the page in the window's pixels", lambda: self._count(server.PAGE_COLOR) > 5000
        return "a page ran its script and was drawn"

    def _review_edit(self) -> Step:
        def has_review() -> bool:
            front = self._window.pane
            return bool(front and front.kind == "ai-diff" and server.WRITTEN_TEXT in front.text())

        file = self._project / server.WRITTEN_FILE
        self._workbench.requests.ask_agent.emit(server.EDIT, [])
        yield "the review", has_review
        if file.exists():
            return Finding("problem", "the agent's edit was written before it was accepted")
        self._window.run("review.accept_all")
        yield "the accepted edit", lambda: file.exists() and server.WRITTEN_TEXT in file.read_text()
        return "an edit waited for its review, and was then written"

    def _reattach(self) -> Step:
        def same_shell() -> list[TerminalPane]:
            shells = (each for each in self._workbench.panes() if isinstance(each, TerminalPane))
            return [each for each in shells if str(each.pid()) == self._pid_file.read_text()]

        yield "the shell of the window that crashed", same_shell
        yield "its output", lambda: same_shell()[0].text(True).splitlines().count(WORD) == 1
        return "after a crash, the same shell came back with its output"

    def _press_with_altgr(self, key: Qt.Key, text: str) -> None:
        """Send the events that this system's Qt makes of it."""
        held, native = Qt.KeyboardModifier.GroupSwitchModifier, 0
        if sys.platform == "win32":
            held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            native = WINDOWS_ALTGR
        elif sys.platform == "darwin":
            held = Qt.KeyboardModifier.AltModifier
        for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            event = QKeyEvent(kind, key, held, 0, 0, native, text)
            QApplication.sendEvent(self._window.windowHandle(), event)

    def _count(self, color: int) -> int:
        """How many of the window's pixels have that colour."""
        window = self._window
        picture = (
            window.screen().grabWindow(window.winId()) if _can_read_screen() else window.grab()
        )
        image = picture.toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        return 0 if image.isNull() else bytes(image.constBits()).count(color.to_bytes(3) + b"\xff")


def _can_read_screen() -> bool:
    """Wayland never lets a program, and macOS would ask for a permission."""
    return QGuiApplication.platformName() in ("xcb", "windows")
