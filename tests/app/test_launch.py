import socket
import subprocess
import sys

import pytest

from terax_qt.core import paths
from terax_qt.core.log import log_file
from terax_qt.services.store import layout
from terax_qt.services.store.database import Database
from tests.support.app import COMMAND, end_kept_sessions
from tests.support.processes import alive, descendants
from tests.support.waiting import wait_for

# Replaces an action with one that has a bug.
WITH_A_BUG = """
import sys
from terax_qt.cli import main
from terax_qt.features.workspace import spaces
spaces._switch = lambda window: 1 / 0
sys.exit(main())
"""
NOT_AT_LAUNCH = (
    "litellm",
    "git",
    "httpx",
    "keyring",
    "coloraide",
    "tomlkit",
    "tree_sitter",
    "mcp",
    "pyside6_scintilla",
    "PySide6.QtWebEngineCore",
    "shibokensupport.signature.lib.pyi_generator",
    "markdown_it",
    "terax_qt.agent.chat",
)


def kinds(app):
    return [[pane["kind"] for pane in tab["panes"]] for tab in app.tabs()]


def test_everything_comes_back_after_a_kill_and_nothing_runs_again(launch, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.txt").write_text("text\n")
    first = launch(tmp_path, listen=False)
    assert kinds(first) == [["terminal", "welcome"]]
    first.run("pane.next")
    first.run("pane.close")
    first.command("cd sub && echo ran >> count && echo $((6 * 7))th line")
    first.run("pane.split_down")
    first.open(tmp_path / "a.txt")
    first.run("tab.go_1")
    first.run("pane.previous")

    def saved():
        stored = layout.load(Database())
        tabs = stored.windows[0]["spaces"][0]["tabs"] if stored else []
        return (
            len(tabs) == 2 and tabs[0]["recency"] == 0 and tabs[0]["tree"]["children"][0]["front"]
        )

    wait_for(saved)
    shells = descendants(first.process)
    first.process.kill()
    first.process.wait()
    end_kept_sessions()  # as a reboot does
    wait_for(lambda: not alive(shells))

    second = launch(listen=False)
    assert kinds(second) == [["terminal", "terminal"], ["editor"]]
    second.wait_text("42th line", everything=True)
    assert second.command("cat count") | {"output": ""} == {
        "command": "cat count",
        "cwd": str(tmp_path / "sub"),
        "exit_code": 0,
        "output": "",
    }
    assert (tmp_path / "sub" / "count").read_text() == "ran\n"

    subprocess.run([*COMMAND, tmp_path / "sub"], check=True, timeout=60)
    assert [tab["space"] for tab in second.tabs()] == [tmp_path.name, tmp_path.name, "sub"]
    assert kinds(launch()) == [["terminal"]]


def test_a_program_gets_its_words_and_its_end_closes_the_window(launch, tmp_path):
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(tmp_path / "s"))
    script = 'echo "$@" > out; test -S "$TERAX_QT_SOCKET" && echo "$TERAX_QT_SOCKET" >> out'
    app = launch("--listen", tmp_path / "s", "-e", "sh", "-c", script, "sh", "-o", "--grid")
    assert app.process.wait(40) == 0
    assert (tmp_path / "out").read_text() == f"-o --grid\n{tmp_path}/s\n"
    assert not (tmp_path / "s").exists()


def test_an_unexpected_exception_is_logged_and_the_shell_lives(launch):
    app = launch(command=[sys.executable, "-c", WITH_A_BUG])
    app.errors_expected = True
    shell = app.command("echo $$")["output"]
    app.key("ctrl+shift+alt+s")
    wait_for(lambda: "ZeroDivisionError" in log_file().read_text())
    assert app.command("echo $$")["output"] == shell


def test_damaged_files_do_not_stop_the_launch_and_nothing_heavy_loads(launch):
    for path in (paths.settings_file(), Database().path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("[damaged " * 100)
    app = launch(listen=False, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert app.command("echo fine")["exit_code"] == 0
    assert paths.settings_file().read_text() == "[damaged " * 100
    assert len(list(paths.data_dir().glob("*.damaged-*"))) == 1
    imported = {line.rpartition("|")[2].strip() for line in app.output().splitlines()}
    assert "terax_qt.app.main" in imported
    assert imported.isdisjoint(NOT_AT_LAUNCH)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["gone"], "No such file or folder"),
        (["--grid", "80"], "expected COLSxROWS"),
        (["-e"], "-e needs a program"),
        (["-o", "ui.zom=2"], "did you mean ui.zoom"),
        (["--host", "ftp:a"], "Unknown host"),
        (["ctl", "ls"], "No window is listening"),
    ],
)
def test_a_bad_command_line_names_the_cause(words, told, tmp_path):
    done = subprocess.run([*COMMAND, *words], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert told in done.stderr
    assert "Traceback" not in done.stderr


def test_a_projects_modules_are_never_imported_in_place_of_ours(tmp_path):
    (tmp_path / "argparse.py").write_text("raise SystemExit('from the project')")
    done = subprocess.run([*COMMAND, "check", "ls"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
