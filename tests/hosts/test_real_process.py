"""The real program on a host that a real sshd serves."""

import subprocess
import sys

from terax_qt.core import paths
from terax_qt.services.store import layout
from terax_qt.services.store.database import Database
from tests.support.app import COMMAND
from tests.support.machines import HOME, PASSPHRASE
from tests.support.ports import free_port
from tests.support.waiting import wait_for


def test_a_far_dev_server_is_found_and_previewed_through_the_link(launch, machine):
    page = machine.near(HOME) / "index.html"
    page.write_text("<p>first page</p>")
    port = free_port()
    serve = f"{sys.executable} -m http.server --bind 127.0.0.1 {port}\r"
    app = launch("--host", "ssh:box", "~")
    app.send(serve)
    [url] = wait_for(lambda: app.ctl("ls")["servers"], explain=app.text)
    app.open(url)
    app.wait_text("first page")

    # The two machines share a loopback, so only a cut shows that the page came through ssh.
    machine.sshd.wire.cut()
    app.run("preview.reload")
    app.wait_text("ERR_")
    machine.sshd.wire.mend()
    app.run("pane.focus_left")
    app.wait_text("restored")
    app.run("pane.focus_right")
    app.run("preview.reload")  # the link is back, and the server is not
    app.wait_text("ERR_CONNECTION")
    app.run("pane.focus_left")
    page.write_text("<p>second page</p>")
    app.send(serve)
    app.run("pane.focus_right")
    app.wait_text("second page")


def test_an_edit_and_a_tmux_shell_outlast_a_crash_while_the_host_is_away(launch, machine):
    file = machine.near(HOME) / "notes.txt"
    file.write_text("old")
    app = launch("--host", "ssh:box", "-o", "hosts.tmux=true", "~/notes.txt", listen=False)
    app.wait_text("old")
    app.run("tab.go_1")
    app.command("kept=41")
    app.run("tab.go_2")
    machine.sshd.wire.cut()
    app.type("new ")
    wait_for(lambda: is_stored("new old"))
    app.process.kill()
    app.process.wait()

    app = launch("-o", "shell.confirm_close=false", listen=False)  # a slow host counts as busy
    app.wait_text("new old")
    machine.sshd.wire.mend()
    app.run("host.reconnect")
    app.run("editor.save")
    assert file.read_text() == "new old"
    app.run("tab.go_1")
    app.wait_text("kept=41")
    app.command("echo $((kept + 1))")
    app.wait_text("42")
    app.run("app.quit")
    app.process.wait(40)
    assert not list(machine.near("/tmp/tmux-1000").iterdir())


def is_stored(text):
    database = Database(on_damage=print)
    stored = layout.load(database)
    database.close()
    states = stored.pane_states.values() if stored else ()
    backups = paths.data_dir().rglob("*")
    return (
        any("secrets" in each for each in states)
        and any("path" in each for each in states)
        and any(each.is_file() and text.encode() in each.read_bytes() for each in backups)
    )


def test_with_no_terminal_to_ask_on_the_window_asks(launch, machine):
    app = launch("--host", "ssh:locked")
    app.focus("Trust this key")
    app.display.run("xdotool", "key", "Tab", "Return")
    app.focus("Log in to")
    app.display.run("xdotool", "type", f"{PASSPHRASE}\r")
    assert app.command("pwd")["output"].strip() == HOME


def test_a_command_names_why_it_cannot_log_in(machine):
    argv = [*COMMAND, "agent", "hello", "--host", "ssh:locked"]
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode and "Host key verification failed" in done.stderr
