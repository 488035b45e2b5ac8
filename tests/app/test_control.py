import gc
import json
import os
import socket
import stat
import subprocess

import pytest
from PySide6.QtGui import QImage
from PySide6.QtNetwork import QLocalSocket

from terax_qt.core.errors import TeraxError
from terax_qt.ui.control_server import ControlServer
from tests.support.app import COMMAND
from tests.support.waiting import wait_for


def cli(*words, **options):
    return subprocess.run(
        [*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=60, **options
    )


def ctl(app, *words, **options):
    done = cli("ctl", "--to", app.socket, *words, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_verb_from_the_command_line(launch, tmp_path):
    (tmp_path / "é f.txt").write_text("one\ntwo\n")
    app = launch("--grid", "50x12")
    assert stat.S_IMODE(os.stat(app.socket).st_mode) == 0o600
    ctl(app, "send-text", "stty size; seq 30; printf '%070d\\n' 7; false\r")
    wait_for(lambda: app.blocks() and app.blocks()[0]["exit_code"] is not None, explain=app.text)
    (block,) = json.loads(ctl(app, "blocks"))
    assert (block["cwd"], block["exit_code"]) == (str(tmp_path), 1)
    assert block["output"].startswith("12 50\n1\n2\n")
    assert "12 50" not in ctl(app, "get-text")
    assert "12 50" in (everything := ctl(app, "get-text", "--all"))
    assert "7".zfill(70) in everything
    ctl(app, "send-text", "-n")
    app.wait_text("-n")

    assert "pane.split_right" in ctl(app, "actions").split()
    ctl(app, "run", "pane.split_right")
    ctl(app, "open", "é f.txt:2", cwd=tmp_path)
    assert ctl(app, "get-text").split() == ["one", "two"]
    listed = json.loads(ctl(app, "ls"))
    shape = [(tab["kind"], len(tab["panes"]), tab["active"]) for tab in listed["tabs"]]
    assert (shape, listed["servers"]) == ([("terminal", 2, False), ("editor", 1, True)], [])
    ctl(app, "screenshot", "shot.png", cwd=tmp_path)
    assert QImage(str(tmp_path / "shot.png")).width() > 300


def test_bad_requests_are_explained_and_the_window_goes_on(launch, tmp_path):
    app = launch()
    for words, told in [
        (["run", "no.such"], "There is no action 'no.such'"),
        (["run", "theme.import"], "only be run from the window"),
        (["open", tmp_path / "gone.txt"], "No such file or folder"),
        (["screenshot", tmp_path / "gone" / "a.png"], "No such file or directory"),
    ]:
        done = cli("ctl", "--to", app.socket, *words)
        assert (done.returncode, told in done.stderr) == (1, True), done.stderr
    for message in (b"nonsense\n", b"[]\n", b'{"verb": "get-text", "arguments": {"x": 1}}\n'):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(app.socket)
            connection.sendall(message)
            assert "error" in json.loads(connection.makefile().readline())
    with pytest.raises(TeraxError):
        app.send("x" * 17_000_000)
    assert app.command("echo alive")["output"].strip() == "alive"


def test_a_private_pane_is_blank_to_every_verb(launch, tmp_path):
    app = launch()
    app.command("true")
    app.key("ctrl+shift+alt+p")
    wait_for(lambda: not app.tabs()[0]["active"])
    app.type(f"echo hidden; touch {tmp_path}/ran\n")
    wait_for((tmp_path / "ran").exists)
    assert (len(app.tabs()), app.text(everything=True), app.blocks()) == (1, "", [])
    for refused in (lambda: app.send("x"), lambda: app.run("pane.split_right")):
        with pytest.raises(TeraxError):
            refused()
    app.screenshot(tmp_path / "shot.png")
    picture = QImage(str(tmp_path / "shot.png"))
    assert len({picture.pixel(x, y) for x in range(400) for y in range(100)}) == 1


def test_a_path_typed_in_a_pane_opens_there_and_wait_holds_the_shell(launch, tmp_path):
    (tmp_path / "notes.txt").write_text("a\nb\n")
    app = launch()
    app.send("terax-qt --wait notes.txt:2; echo came back with $?\r")
    wait_for(
        lambda: [tab["kind"] for tab in app.tabs()] == ["terminal", "editor"], explain=app.text
    )
    app.wait_text("b")
    app.type("new ")
    app.key("ctrl+s")
    wait_for(lambda: (tmp_path / "notes.txt").read_text() == "a\nnew b\n")
    app.run("tab.go_1")
    assert app.blocks()[-1]["exit_code"] is None
    app.run("tab.go_2")
    app.run("tab.close")
    app.wait_text("came back with 0")


def test_real_keys_split_switch_by_recency_and_close(launch):
    app = launch()

    def front():
        return [tab["active"] for tab in app.tabs()].index(True)

    app.key("ctrl+shift+t", "ctrl+shift+t", "ctrl+shift+d", "ctrl+shift+bracketleft")
    wait_for(lambda: [pane["active"] for pane in app.tabs()[-1]["panes"]] == [True, False])
    for keys, expected in [
        (["key", "ctrl+1"], 0),
        (["key", "ctrl+Tab"], 2),
        (["keydown", "ctrl", "key", "Tab", "Tab", "keyup", "ctrl"], 1),
    ]:
        app.xdotool(*keys)
        wait_for(lambda expected=expected: front() == expected)
    app.key("ctrl+shift+w")
    wait_for(lambda: len(app.tabs()) == 2)


def test_an_answered_request_leaves_nothing_behind(qtbot):
    def sockets():
        return {id(each) for each in gc.get_objects() if type(each) is QLocalSocket}

    address, before, heard = f"{os.environ['XDG_RUNTIME_DIR']}/leak", sockets(), []
    server = ControlServer(address, lambda verb, _, reply: reply(heard.append(verb)))
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(address)
        client.send(b'{"verb": "ls"}\n')
        qtbot.waitUntil(lambda: heard == ["ls"] and sockets() <= before)
    server.close()
