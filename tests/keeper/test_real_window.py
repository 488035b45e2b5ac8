"""The real window is killed, restarted and quit, with real programs in it."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from terax_qt.core import paths
from terax_qt.hosts import control_socket, open_host
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.processes import is_running
from terax_qt.hosts.remote import names
from terax_qt.services.store import layout
from terax_qt.services.store.commands import CommandHistory
from terax_qt.services.store.database import Database
from tests.support.machines import HOME, NAMES
from tests.support.processes import runs_on
from tests.support.waiting import wait_for

WAIT = "until [ -e go ]; do sleep 0.1; done"


def cli(*words):
    command = [sys.executable, "-m", "terax_qt", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def listed():
    return json.loads(cli("sessions", "--json").stdout)


def terminals(app):
    return [pane for tab in app.tabs() for pane in tab["panes"] if pane["kind"] == "terminal"]


def pids(app):
    return wait_for(lambda: all(found := [each["pid"] for each in terminals(app)]) and found)


def start(app, line):
    wait_for(lambda: app.text().strip())
    app.send(f"{line}\r")
    wait_for(lambda: [b for b in app.blocks() if b["command"] == line], explain=app.text)


def crash(app, saved=True):
    if saved:
        ids = [each.id for each in Keeper().sessions()]
        wait_for(lambda: all(id in str(layout.load(Database())) for id in ids))
    app.process.kill()
    app.process.wait()


def answer_quit(app, *keys):
    app.run("app.quit")
    app.focus("Quit Terax Qt")
    app.display.run("xdotool", "key", *keys)
    assert app.process.wait(40) == 0


def test_after_a_crash_the_block_goes_on_and_the_shell_reaches_the_new_window(launch, tmp_path):
    app = launch(listen=False)
    wait_for(lambda: app.text().strip())
    app.command("export KEPT=yes")
    start(app, f"echo one; {WAIT}; echo two; touch done; read; false")
    before = pids(app)
    crash(app)
    (tmp_path / "go").touch()
    wait_for((tmp_path / "done").exists)

    app = launch(listen=False)
    assert pids(app) == before and len(app.tabs()) == 1
    assert app.blocks()[-1]["exit_code"] is None and "restored" not in app.text(everything=True)
    app.type("\n")
    assert wait_for(lambda: app.blocks()[-1]["exit_code"]) == 1
    assert app.blocks()[-1]["output"] == "one\ntwo"
    assert str(before[0]) in app.command("terax-qt ctl ls")["output"]
    history = CommandHistory(Database())
    wait_for(lambda: history.search("ctl ls", ""))
    with Database().transaction() as connection:
        assert connection.execute("select count(*) from commands").fetchone()[0] == 3


def test_vim_and_htop_are_as_they_were(launch, tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"row {number}\n" for number in range(200)))
    app = launch(listen=False)
    start(app, "vim -u NONE -N a.txt")
    app.wait_text("row 0")
    app.type("120Gohalf a thought")
    app.wait_text("half a thought")
    screen = app.text()
    app.run("tab.new")
    start(app, "htop")
    app.wait_text("Load average")
    crash(app)

    app = launch(listen=False)
    app.wait_text("Load average")
    app.key("F10")
    assert wait_for(lambda: app.blocks()[-1]["exit_code"] is not None)
    assert "Load average" not in app.text()
    app.key("ctrl+1")
    lines, _, mode = screen.rpartition("\n")  # the pane is taller now, with no welcome page by it
    wait_for(lambda: lines in app.text() and app.text().endswith(mode), explain=app.text)
    app.key("Up", "Home")
    app.type("!")
    app.key("Escape")
    app.type(":wq\n")
    wait_for(lambda: "!row 119\nhalf a thought\n" in (tmp_path / "a.txt").read_text())


def test_quit_asks_once_and_keeps_only_jobs_and_unsaved_text(launch, tmp_path):
    (tmp_path / "a.txt").write_text("saved\n")
    app = launch(listen=False)
    start(app, "sleep 601")
    for action, line in (("tab.new", "sleep 602 &"), ("tab.new_private", "sleep 603")):
        app.run(action)
        wait_for(lambda: len(Keeper().sessions()) >= 2)
        app.type(f"{line}\n")

    def private_jobs():
        shells = {child.pid for child in psutil.Process(app.process.pid).children()}
        listed = psutil.process_iter(["ppid", "cmdline"], ad_value=())  # it skips those that end
        return [it for it in listed if it.info["ppid"] in shells and "603" in it.info["cmdline"]]

    private = wait_for(private_jobs)
    app.run("tab.new")
    front, back, idle = pids(app)
    app.open(tmp_path / "a.txt")
    app.wait_text("saved")
    app.type("un")
    app.wait_text("unsaved")
    answer_quit(app, "Return")
    assert {each["job"]: each["pid"] for each in listed()} == {"sleep 601": front, "sleep": back}
    assert not is_running(idle) and not is_running(private[0].pid)
    assert "sleep 601" in cli("sessions").stdout
    assert "2 terminals in the background" in cli("doctor").stdout

    app = launch(listen=False)
    app.wait_text("unsaved")
    assert pids(app)[:2] == [front, back]
    answer_quit(app, "shift+Tab", "Return")  # End them
    assert not listed() and not is_running(front)
    assert (tmp_path / "a.txt").read_text() == "saved\n"


def test_a_session_with_no_pane_comes_back_and_closing_it_ends_it(launch):
    app = launch("-o", "ui.restore=false", listen=False)
    start(app, "echo orphan")
    before = pids(app)
    crash(app, saved=False)
    app = launch("-o", "ui.restore=false", listen=False)
    assert pids(app) == before and app.blocks()[0]["output"] == "orphan"
    wait_for(lambda: app.run("tab.close") or not terminals(app))
    wait_for(lambda: not is_running(before[0]) and not listed())


def test_the_command_ends_one_or_all_and_the_panes_then_start_afresh(launch):
    app = launch(listen=False)
    start(app, "echo earlier; sleep 601")
    app.run("tab.new")
    start(app, "echo earlier; sleep 602")
    before = pids(app)
    assert cli("sessions", "end", "--all").stdout == "Ended 0 sessions.\n"
    assert app.quit() == 0  # as an installer ends it
    first, second = listed()
    assert (first["state"], first["pid"], first["host"]) == ("detached", before[0], "local")
    assert cli("sessions", "end", "nope").stderr == "terax-qt: There is no session nope\n"
    assert cli("sessions", "end").returncode == 1
    assert cli("sessions", "end", first["id"].upper()).returncode == 0 and listed() == [second]
    assert cli("sessions", "end", "--all").returncode == 0 and not any(map(is_running, before))
    assert cli("sessions").stdout == "No sessions are running.\n"
    app = launch(listen=False)
    assert not set(pids(app)) & set(before)
    app.wait_text("── restored ──")
    assert "\nearlier" in app.text()


def test_a_shell_that_ended_meanwhile_leaves_its_output(launch, tmp_path):
    app = launch(listen=False)
    start(app, f"{WAIT}; echo last' words'; exit")
    crash(app)
    (tmp_path / "go").touch()
    wait_for(lambda: listed()[0]["state"] == "exited")
    app = launch(listen=False)
    app.wait_text("── restored ──")
    assert app.text().count("last words") == 1 and app.command("echo on")["output"] == "on"


def test_restart_keeps_every_terminal(launch):
    app = launch(listen=False)
    before = pids(app)
    app.run("app.restart")
    assert app.process.wait(40) == 0
    wait_for(lambda: control_socket.is_listening(app.socket))
    assert pids(app) == before
    app.run("app.quit")
    wait_for(lambda: not listed() and not (paths.data_dir() / "main.lock").exists())


@pytest.mark.parametrize("words", [(), ("-o", "shell.keep_running=false")])
def test_a_separate_instance_and_the_setting_keep_nothing(launch, words):
    app = launch(*words, listen=not words)
    start(app, "sleep 601")
    before = pids(app)
    assert not listed()
    crash(app, saved=False)
    wait_for(lambda: not is_running(before[0]))


def test_panes_go_on_when_the_keeper_is_killed(launch):
    app = launch(listen=False)
    start(app, "true")
    psutil.Process(pids(app)[0]).parent().send_signal(signal.SIGKILL)
    assert app.command("echo $((6 * 7))")["output"] == "42"
    app.run("tab.new")
    first, second = pids(app)
    assert [each["pid"] for each in listed()] == [second]
    assert app.quit() == 0 and not is_running(first) and is_running(second)


@pytest.mark.parametrize("how", ["crash", "quit"])
@pytest.mark.parametrize("kind", NAMES)
def test_a_pane_on_another_host_survives(launch, machine, kind, how):
    app = launch("--host", NAMES[kind], listen=False)
    wait_for(lambda: app.text().strip())
    # One job from start to end, since BusyBox's shell has no marks to say that a line still runs.
    app.send(f"sh -c 'echo one; {WAIT}; echo two; touch done; sleep 601'\r")
    wait_for(lambda: "one" in app.text().splitlines(), explain=app.text)
    before = pids(app)
    crash(app) if how == "crash" else answer_quit(app, "Return")
    (machine.near(HOME) / "go").touch()
    wait_for((machine.near(HOME) / "done").exists)
    assert [(each["host"], each["pid"]) for each in listed()] == [(NAMES[kind], before[0])]

    app = launch(listen=False)
    app.wait_text("one\ntwo")
    host = open_host(NAMES[kind])
    assert pids(app) == before and runs_on(host, before[0])
    app.send("\x03")
    app.send("echo $$.\r")
    app.wait_text(f"{before[0]}.")
    if how == "crash":
        crash(app)
        assert cli("sessions", "end", "--all").returncode == 0
    else:
        app.send("exit\r")
    wait_for(lambda: not runs_on(host, before[0]))
    wait_for(lambda: not listed(), explain=listed)
    app.quit()
    names.close_all()
    wait_for(lambda: not machine.leftovers(), explain=machine.describe_leftovers)


def test_quit_asks_about_a_background_job_on_another_host_and_keeps_it(launch, machine):
    app = launch("--host", "ssh:box", listen=False)
    wait_for(lambda: app.text().strip())
    app.command(f"({WAIT}; touch done) &")
    answer_quit(app, "Return")
    (machine.near(HOME) / "go").touch()
    wait_for((machine.near(HOME) / "done").exists)
    assert cli("sessions", "end", "--all").stdout == "Ended 1 session.\n"
