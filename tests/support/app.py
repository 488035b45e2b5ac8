"""The real program, driven from outside through its socket and real X events."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from terax_qt.core.errors import TeraxError
from terax_qt.core.log import log_file
from terax_qt.hosts import control_socket
from terax_qt.hosts.keeper.client import Keeper
from tests.support.display import Display
from tests.support.waiting import wait_for

_PACKAGED = os.environ.get("TEST_PROGRAM")
COMMAND = [_PACKAGED] if _PACKAGED else [sys.executable, "-m", "terax_qt"]
_THREAD_CHECK = Path(__file__).with_name("qt_threads.py")
CHECKED = COMMAND if _PACKAGED else [sys.executable, "-P", "-X", "faulthandler", str(_THREAD_CHECK)]
_COMPLAINT = re.compile(
    r"^(Traceback|Fatal Python|Q[A-Z]\w+(::|:)|Could not parse).*", re.MULTILINE
)


class App:
    def __init__(self, arguments, cwd, env=None, listen=True, size="1600x1000", command=COMMAND):
        """With `listen=False` it is the main instance, which restores and welcomes."""
        self.display = Display(size)
        self.errors_expected = False
        self._folder = Path(tempfile.mkdtemp(prefix="tq"))
        self.socket = str(self._folder / "ctl") if listen else control_socket.default_address()
        self._log = log_file()
        self._focused = False
        changed = os.environ | {"DISPLAY": self.display.name} | (env or {})
        with open(self._folder / "output", "wb") as output:
            self.process = subprocess.Popen(
                [*command, *(["--listen", self.socket] if listen else []), *map(str, arguments)],
                cwd=cwd,
                env={name: value for name, value in changed.items() if value is not None},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def wait_until_up(self):
        wait_for(
            lambda: self.process.poll() is not None or control_socket.is_listening(self.socket),
            explain=self.output,
        )
        assert self.process.poll() in (None, 0), self.output()
        return self

    def output(self):
        return (self._folder / "output").read_text(errors="replace")

    def ctl(self, verb, **arguments):
        try:
            return control_socket.request(self.socket, verb, **arguments)
        except TeraxError as error:
            error.add_note(f"Exit code {self.process.poll()}, output:\n{self.output()}")
            raise

    def run(self, action):
        self.ctl("run", action=action)

    def open(self, target):
        from terax_qt.cli.targets import parse_target

        self.ctl("open", targets=[parse_target(str(target))])

    def send(self, text):
        self.ctl("send-text", text=text)

    def text(self, everything=False):
        return self.ctl("get-text", everything=everything)

    def tabs(self):
        return self.ctl("ls")["tabs"]

    def blocks(self):
        return self.ctl("blocks")

    def wait_text(self, wanted, everything=False):
        wait_for(lambda: wanted in self.text(everything), explain=self.text)

    def command(self, line):
        """Run it in the active shell and return its finished block."""
        before = len(self.blocks())
        self.send(line + "\r")
        return wait_for(
            lambda: next((b for b in self.blocks()[before:] if b["exit_code"] is not None), None),
            explain=self.text,
        )

    def xdotool(self, *words):
        if not self._focused:
            self._focused = True
            self.focus()
        return self.display.run("xdotool", *words)

    def window_id(self, title="Terax Qt"):
        return wait_for(lambda: self.windows(title), timeout=60)[-1]

    def windows(self, title):
        """xdotool fails if there is none, and also if any window closes while it looks."""
        try:
            return self.display.run("xdotool", "search", "--onlyvisible", "--name", title).split()
        except subprocess.CalledProcessError:
            return []

    def focus(self, title="Terax Qt"):
        """There is no window manager, so give a new window or dialog the keyboard with this."""
        self.display.run("xdotool", "windowfocus", "--sync", self.window_id(title))
        self.ctl("ls")

    def key(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        # xdotool would type a newline as the Linefeed key, which no keyboard has.
        self.xdotool("type", "--", text.replace("\n", "\r"))

    def click(self, x, y, button=1):
        self.xdotool("mousemove", "--window", self.window_id(), x, y, "click", button)

    def screenshot(self, path):
        self.ctl("screenshot", file=str(path))

    def quit(self):
        self.process.terminate()
        return self.process.wait(40)

    def close(self):
        """Returns what went wrong in it: exceptions, Qt warnings, a crash."""
        try:
            code = self.quit()
        finally:
            self.process.kill()
            self.display.close()
        output = self.output()
        shutil.rmtree(self._folder)
        logged = self._log.read_text(errors="replace") if self._log.exists() else ""
        complaints = [output] if _COMPLAINT.search(output) else []
        complaints += [logged] if " ERROR " in logged else []
        complaints += [f"exit code {code}\n{output}"] if code not in (0, -9) else []
        return [] if self.errors_expected else complaints


def end_kept_sessions():
    keeper = Keeper()
    keeper.end([each.id for each in keeper.sessions()])
