"""The real window, as a screen reader finds it through AT-SPI, used by keyboard alone."""

import json
import os
import queue
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from terax_qt.ui.accessible_text import edits_between
from tests.support.git import repo  # noqa: F401
from tests.support.model_server import call, say
from tests.support.waiting import PATIENCE, wait_for

_BUS = """/usr/libexec/at-spi-bus-launcher --launch-immediately --a11y=1 --screen-reader=1 &
until dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames |
    grep -q org.a11y.Bus; do sleep 0.05; done
echo "$DBUS_SESSION_BUS_ADDRESS"; exec /usr/bin/python3 "$0"
"""


class ScreenReader:
    def __init__(self, runtime_folder):
        env = {name: it for name, it in os.environ.items() if name != "DISPLAY"}
        self._process = subprocess.Popen(
            ["dbus-run-session", "sh", "-c", _BUS, Path(__file__).with_name("reader.py")],
            env=env | {"XDG_RUNTIME_DIR": str(runtime_folder), "GSETTINGS_BACKEND": "memory"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.bus = self._process.stdout.readline().strip()
        self.events, self._trees = [], queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with self._process.stdout as lines:
            for message in (json.loads(line) for line in lines if line.startswith("{")):
                self._trees.put(message["tree"]) if "tree" in message else self.events.append(
                    message
                )

    def tree(self):
        print(file=self._process.stdin, flush=True)
        return self._trees.get(timeout=PATIENCE)

    def find(self, role, field, wanted):
        def fitting():
            return [it for it in self.tree() if it["role"] == role and wanted in it.get(field, "")]

        return wait_for(fitting, explain=lambda: str(self.tree()))[0]

    def hear(self, kind, wanted):
        def heard():
            return any(kind in it["event"] and wanted in it["text"] for it in self.events)

        wait_for(heard, explain=lambda: str(self.events))

    def unnamed(self):
        controls = (it for it in wait_for(self.tree) if it["focusable"] and not it["name"])
        speak_their_text = ("label", "table cell")
        return [it for it in controls if it["role"] not in ("frame", *speak_their_text)]

    def close(self):
        os.killpg(self._process.pid, signal.SIGTERM)
        self._process.stdin.close()
        self._process.wait()


@pytest.fixture
def reader(tmp_path_factory):
    made = ScreenReader(tmp_path_factory.mktemp("bus"))
    yield made
    made.close()


def test_the_first_job_by_keyboard_and_by_ear(reader, launch, repo, model_server):  # noqa: F811
    repo.commit("Add the check", {"check.sh": "echo it is bro''ken\nexit 3\n"})
    env = {"DBUS_SESSION_BUS_ADDRESS": reader.bus, "NO_AT_BRIDGE": None}
    app = launch(*model_server.overrides, repo, env=env)
    app.command("true")
    app.type("sh check.sh")
    typed = reader.find("terminal", "line", "sh check.sh")
    app.key("Left")
    wait_for(lambda: reader.find("terminal", "name", "")["column"] == typed["column"] - 1)
    app.key("Return")
    reader.hear("text-changed:insert", "it is broken")
    reader.hear("announcement", "Command failed with exit code 3")

    edit = call("edit_file", path="check.sh", old="exit 3", new="exit 0")
    model_server.script(edit, call("run_command", command="sh check.sh"), say("It passes now."))
    app.key("ctrl+shift+i")
    reader.find("text", "name", "Message to the agent")
    app.type("fix this\n")
    reader.hear("announcement", "needs your answer: Edit 1 file. Ctrl+Shift+Y approves.")
    reader.find("text", "text", "+ exit 0")
    assert reader.unnamed() == []
    app.key("ctrl+y")
    wait_for(lambda: len(model_server.requests) == 2)
    reader.find("push button", "name", "Run")
    assert reader.unnamed() == []
    app.key("ctrl+shift+y")
    reader.hear("announcement", "It passes now.")

    app.key("ctrl+shift+e")
    reader.find("table cell", "name", "check.sh")
    app.open(repo.path / "check.sh")
    app.wait_text("exit 0")
    app.key("Down")
    assert "check.sh" in reader.find("text", "line", "exit 0")["name"]
    assert reader.unnamed() == []
    app.key("ctrl+shift+g", "ctrl+shift+alt+g")
    reader.find("table cell", "name", "Add the check")
    assert reader.unnamed() == []


def test_lines_that_scrolled_are_not_read_again():
    assert edits_between("a\nb\n$ ls", "b\n$ ls\nc\n$ ") == [(0, "a\n", ""), (6, "", "\nc\n$ ")]
    assert edits_between("$ ab", "$ aXb") == [(3, "", "X")]
