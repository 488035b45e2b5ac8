"""Tests an installed Terax Qt: `smoke.py PATH/TO/terax-qt`.

It runs the self-test, and then the parts that only a package could lack. It needs a display
and a stock Python, and touches nothing outside a temporary folder.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

WINDOWS = sys.platform == "win32"
PATIENCE_SECONDS = 300
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>'


class Installed:
    def __init__(self, program, folder):
        self.program = program
        self.project = folder / "project"
        self.project.mkdir()
        self.log = folder / "home" / "log" / "terax-qt.log"
        self.socket = rf"\\.\pipe\{folder.name}" if WINDOWS else str(folder / "ctl")
        self.options = {
            "cwd": self.project,
            "env": os.environ
            | {"TERAX_QT_HOME": str(folder / "home"), "TERAX_QT_NO_DISCOVERY": "1"},
            "encoding": "utf-8",
        }

    def run(self, *words):
        return subprocess.run(
            [self.program, *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE_SECONDS,
            **self.options,
        )

    def output(self, *words):
        done = self.run(*words)
        assert done.returncode == 0, f"{' '.join(words)}: {done.stdout}{done.stderr}"
        return done.stdout

    def ctl(self, *words):
        return self.output("ctl", "--to", self.socket, *words)

    @contextmanager
    def started(self, *words, **pipes):
        with subprocess.Popen([self.program, *words], **pipes, **self.options) as process:
            try:
                yield process
            finally:
                process.terminate()


def wait_for(what, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.2)
    return result


def pages(app):
    """Each needs a part of Qt, or modules that are imported by name."""
    (app.project / "view.tsx").write_text("const view = <b>a grammar</b>;")
    app.ctl("open", "view.tsx")
    (app.project / "notes.md").write_text("# Title\n\n**bold** www.example.com\n")
    (app.project / "dot.svg").write_text(SVG)
    app.ctl("open", "notes.md")
    app.ctl("run", "viewer.beside")
    app.ctl("open", "dot.svg")
    for action in ("settings.open", "chat.toggle", "chat.toggle"):
        app.ctl("run", action)
    kinds = {pane["kind"] for tab in json.loads(app.ctl("ls"))["tabs"] for pane in tab["panes"]}
    assert kinds >= {"markdown", "media", "settings"}, kinds


def history(app):
    who = ["-c", "user.name=Smoke", "-c", "user.email=smoke@example.com"]
    for words in (["init"], ["add", "."], [*who, "commit", "-m", "First"]):
        subprocess.run(["git", *words], check=True, capture_output=True, **app.options)
    wait_for(
        "the history",
        lambda: (
            app.run("ctl", "--to", app.socket, "run", "git.history").returncode == 0
            and "git-history" in app.ctl("ls")
        ),
    )


def mcp(app):
    with app.started(
        "mcp", "--mode", "edits", stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as rpc:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=rpc.stdin, flush=True)
            return json.loads(rpc.stdout.readline()) if "id" in message else None

        client = {"name": "smoke", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        send(id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        tool = {"name": "execute_command", "arguments": {"command": "echo from mcp"}}
        answer = send(id=2, method="tools/call", params=tool)
        if sys.platform == "linux":
            assert "Qt6Core" not in Path(f"/proc/{rpc.pid}/maps").read_text(), "It loaded Qt"
    assert answer["result"]["structuredContent"]["output"].strip() == "from mcp", answer


def commands(app):
    assert json.loads(app.output("check", "--json", "ls -l"))["verdict"] == "safe"
    assert json.loads(app.output("suggest", "--offline", "--json", "list files"))["command"]


def main(program):
    with tempfile.TemporaryDirectory(prefix="tq") as folder:
        app = Installed(os.path.abspath(program), Path(folder).resolve())
        print(app.output("doctor", "--self-test"), flush=True)
        with app.started("--listen", app.socket, ".") as window:
            wait_for(
                "the window",
                lambda: (
                    window.poll() is not None
                    or app.run("ctl", "--to", app.socket, "ls").returncode == 0
                ),
            )
            for part in (pages, history, mcp, commands):
                part(app)
                print(f"ok  {part.__name__}", flush=True)
        assert WINDOWS or window.returncode == 0, f"The window exited with {window.returncode}"
        logged = app.log.read_text(encoding="utf-8") if app.log.exists() else ""
        assert " ERROR " not in logged, logged


if __name__ == "__main__":
    main(*sys.argv[1:])
