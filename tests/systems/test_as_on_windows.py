"""What Windows needs: under Wine, with real PowerShell, or against what its docs describe."""

import os
import subprocess
import time

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from terax_qt.core.settings import Settings
from terax_qt.hosts import local_watch, open_host
from terax_qt.hosts.local import LocalHost
from terax_qt.hosts.run import run
from terax_qt.shell.execution.launcher import Launcher
from terax_qt.shell.sandbox.sandbox import Sandbox
from terax_qt.ui.keyboard_layouts import WINDOWS_ALTGR, AltGrKeys
from tests.conftest import ROOT
from tests.support.machines import HOME
from tests.support.waiting import wait_for


@pytest.mark.timeout(400)
def test_the_windows_tests_pass_under_wine():
    files = [path.relative_to(ROOT) for path in ROOT.glob("tests/*/test_windows_*.py")]
    words = ["wine-python", "-m", "pytest", "-q", "-p", "no:cacheprovider", "--tb=short", *files]
    done = subprocess.run(words, cwd=ROOT, input="", capture_output=True, text=True)
    assert len(files) > 2 and done.returncode == 0, done.stdout


def test_altgr_types_and_ctrl_alt_is_still_a_shortcut(workbench, qtbot, tmp_path):
    (tmp_path / "a.txt").write_text("x")
    pane = workbench.open_path(str(tmp_path / "a.txt"))
    qtbot.waitUntil(lambda: pane.text() == "x" and pane.hasFocus(), timeout=30_000)
    window, keys = workbench.window.windowHandle(), AltGrKeys(QApplication.instance())
    window.installEventFilter(keys)

    def press(key, text, native):
        """Returns whether a shortcut would be looked for."""
        held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        override = QKeyEvent(QEvent.Type.ShortcutOverride, key, held, 0, 0, native, text)
        override.ignore()
        QApplication.sendEvent(window, override)
        if override.isAccepted():
            QApplication.sendEvent(
                window, QKeyEvent(QEvent.Type.KeyPress, key, held, 0, 0, native, text)
            )
        return not override.isAccepted()

    assert not press(Qt.Key.Key_C, "ć", WINDOWS_ALTGR)
    assert not press(Qt.Key.Key_8, "[", WINDOWS_ALTGR)
    assert pane.text().startswith("ć[") and pane.text().count("x") == 1
    assert press(Qt.Key.Key_C, "C", 0x02 | 0x04)
    keys.deleteLater()


def test_only_the_outermost_folder_is_held_open(tmp_path, monkeypatch):
    monkeypatch.setattr(local_watch, "HOLDS_FOLDERS", True)
    wait_for(lambda: local_watch._hub is None)
    (deep := tmp_path / "a" / "b" / "c").mkdir(parents=True)
    inner, outer = set(), set()
    watches = [LocalHost().watch(str(deep.parent), inner.update)]
    watches.append(LocalHost().watch(str(tmp_path), outer.update))
    held = local_watch._hub._system._roots
    assert list(held) == [str(tmp_path)]
    for path in (deep / "unheard", deep.parent / "inner", tmp_path / "outer"):
        path.touch()
    wait_for(lambda: inner and outer)
    assert (inner, outer) == ({str(deep.parent / "inner")}, {str(tmp_path / "outer")})
    watches.pop().close()
    wait_for(lambda: list(held) == [str(deep.parent)])
    (deep.parent / "later").touch()
    wait_for(lambda: str(deep.parent / "later") in inner)
    watches.pop().close()
    wait_for(lambda: local_watch._hub is None)


def test_a_console_that_waits_for_its_answer_gets_it_while_a_remote_program_starts(machine):
    host = open_host("docker:web")
    transport, ask = host.link.transport, r"stty raw -echo; printf '\033[c'; head -c 9 >/dev/null"
    words = transport.command
    transport.command = lambda argv, terminal: (
        ["sh", "-c", f'{ask}; exec "$@"', "sh", *words(argv, True)]
        if terminal
        else words(argv, False)
    )
    pty, said = host.open_pty(["sh", "-c", "printf started; cat"], HOME, {}, 80, 24), b""
    deadline = time.monotonic() + 40
    while b"started" not in said and time.monotonic() < deadline:
        said += pty.read(0.1) or b""
    pty.close()
    assert said == b"started"


def test_powershell_writes_utf_8_whatever_the_code_page_and_5_1_may_run_scripts(tmp_path):
    host = LocalHost()
    launcher = Launcher(host, Sandbox(host, str(tmp_path), Settings()))
    launcher.shell, launcher.program = "powershell", "pwsh"
    words = launcher.shell_words("'Łódź-項目'; sh -c 'echo Łódź' | ForEach-Object Length")
    assert words[3:5] == ["-ExecutionPolicy", "RemoteSigned"]
    env = {"LANG": "en_US.ISO-8859-1", "LC_ALL": None, "PATH": os.environ["PATH"]}
    assert run(host, words, str(tmp_path), env=env).stdout.decode() == "Łódź-項目\n4\n"
