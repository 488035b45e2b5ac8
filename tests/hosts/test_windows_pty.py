"""Collected on Windows alone: see `collect_ignore_glob` in conftest."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from terax_qt.hosts import open_host
from tests.support.waiting import PATIENCE, wait_for
from tests.support.wine import on_console


def start(tmp_path, *argv):
    return open_host("local").open_pty(
        on_console(*argv), str(tmp_path), {"GREETING": "hello"}, 100, 30
    )


def read_until(pty, wanted):
    seen, deadline = b"", time.monotonic() + PATIENCE
    while wanted not in seen:
        assert time.monotonic() < deadline, seen
        seen += (data := pty.read(0.2) or b"")
        if b"\x1b[c" in data:  # the console waits for the terminal to say what it is
            pty.write(b"\x1b[?62c")
    return seen


def test_cmd_runs_in_its_folder_with_its_environment_and_gives_its_exit_code(tmp_path):
    (tmp_path / "marker.txt").touch()
    pty = start(tmp_path, "cmd.exe")
    read_until(pty, b">")
    pty.write(b"echo %GREETING%-there\r")
    read_until(pty, b"hello-there")
    pty.write(b"dir /b\r")
    read_until(pty, b"marker.txt")
    pty.write(b"exit 7\r")
    wait_for(lambda: pty.read(0.2) == b"")
    assert pty.close() == 7


def test_closing_ends_the_program_s_detached_children_too(tmp_path):
    (tmp_path / "parent.py").write_text(
        "import subprocess, sys, time\n"
        "sleep = [sys.executable, '-c', 'import time; time.sleep(600)']\n"
        "child = subprocess.Popen(sleep, creationflags=subprocess.DETACHED_PROCESS)\n"
        "open('pid', 'w').write(str(child.pid))\n"
        "print('started', flush=True); time.sleep(600)\n"
    )
    pty = start(tmp_path, sys.executable, "parent.py")
    read_until(pty, b"started")
    child = psutil.Process(int((tmp_path / "pid").read_text()))
    pty.close()
    assert psutil.wait_procs([child], timeout=20)[1] == []
    assert pty.read(1) == b""


def test_a_missing_program_or_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no-such-shell"):
        open_host("local").open_pty(["no-such-shell"], str(tmp_path), {}, 80, 24)
    with pytest.raises(FileNotFoundError, match="No such folder"):
        start(os.path.join(tmp_path, "gone"), "cmd.exe")


def test_output_comes_whole_however_it_is_split(tmp_path):
    (tmp_path / "much.py").write_text(
        "for n in range(3000): print(f'<{n}>' + '\\u0141\\u00f3d\\u017a' * 9)"
    )
    pty = start(tmp_path, sys.executable, "much.py")
    seen = read_until(pty, b"<2999>")
    assert "\ufffd" not in seen.decode(errors="replace")[:-9] and seen.count("Łódź".encode()) > 9
    pty.close()


def test_a_windowless_process_gets_no_console(tmp_path):
    code = (
        "import ctypes; from terax_qt.hosts import open_host;"
        "pty = open_host('local').open_pty(['cmd.exe'], '.', {}, 80, 24); pty.read(20);"
        "found = ctypes.windll.kernel32.GetConsoleCP(); pty.close(); raise SystemExit(found)"
    )
    detached = subprocess.DETACHED_PROCESS
    assert subprocess.run([sys.executable, "-c", code], creationflags=detached).returncode == 0
