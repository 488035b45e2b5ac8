"""Drives an installed Terax Qt through each of its parts: `smoke.py PATH/TO/terax-qt`.

It needs a display and a stock Python, and touches nothing outside a temporary folder.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from project import ROOT

sys.path.append(str(ROOT))
from tests.support.model_server import ModelServer, Raw, call, say

WINDOWS = sys.platform == "win32"
PATIENCE_SECONDS = 120
LEAKS = ("_PYI_", "_internal", "QT_PLUGIN_PATH", "QTWEBENGINE", "PYTHONHOME")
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


def typed(app, line):
    """Its output."""

    def finished():
        return [each for each in json.loads(app.ctl("blocks")) if each["exit_code"] is not None]

    before = len(finished())
    app.ctl("send-text", line + "\r")
    return wait_for("the shell", lambda: finished()[before:])[0]["output"]


def shell(app, _server):
    assert '"terminal"' in typed(app, "terax-qt ctl ls")
    listing = "Get-ChildItem env: | % { $_.Name + '=' + $_.Value }" if WINDOWS else "env"
    variables = typed(app, listing).splitlines()
    assert "TERM=xterm-256color" in variables, variables
    leaked = [line for line in variables if any(leak in line for leak in LEAKS)]
    assert not leaked, f"The shell inherited {leaked}"


def editor(app, _server):
    (app.project / "view.tsx").write_text("const view = <b>héllo</b>;\n", encoding="utf-8")
    app.ctl("open", "view.tsx")
    wait_for("the editor", lambda: "héllo" in app.ctl("get-text"))


def pages(app, _server):
    """Each needs a part of Qt, or modules that are imported by name."""
    (app.project / "notes.md").write_text("# Title\n\n**bold** www.example.com\n")
    (app.project / "dot.svg").write_text(SVG)
    app.ctl("open", "notes.md")
    app.ctl("run", "viewer.beside")
    app.ctl("open", "dot.svg")
    for action in ("settings.open", "chat.toggle", "chat.toggle"):
        app.ctl("run", action)
    kinds = {pane["kind"] for tab in json.loads(app.ctl("ls"))["tabs"] for pane in tab["panes"]}
    assert kinds >= {"markdown", "media", "settings"}, kinds


def history(app, _server):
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


def preview(app, server):
    server.routes["/page"] = Raw("<script>fetch('/' + 6 * 7)</script>", content_type="text/html")
    app.ctl("open", f"{server.root}/page")
    wait_for("the page's script", lambda: any(each.path == "/42" for each in server.seen))


def agent(app, server):
    server.script(call("write_file", path="made.txt", content="by the agent"), say("Done."))
    app.output(
        "agent", "write", "--mode", "edits", "--model", server.model, "--base-url", server.url
    )
    assert (app.project / "made.txt").read_text() == "by the agent"


def mcp(app, _server):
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


def commands(app, _server):
    assert json.loads(app.output("check", "--json", "ls -l"))["verdict"] == "safe"
    assert json.loads(app.output("suggest", "--offline", "--json", "list files"))["command"]


def main(program):
    with tempfile.TemporaryDirectory(prefix="tq") as folder, closing(ModelServer()) as server:
        app = Installed(os.path.abspath(program), Path(folder).resolve())
        with app.started("--listen", app.socket, ".") as window:
            wait_for(
                "the window",
                lambda: (
                    window.poll() is not None
                    or app.run("ctl", "--to", app.socket, "ls").returncode == 0
                ),
            )
            for part in (shell, editor, pages, history, preview, agent, mcp, commands):
                part(app, server)
                print(f"ok  {part.__name__}", flush=True)
        assert WINDOWS or window.returncode == 0, f"The window exited with {window.returncode}"
        logged = app.log.read_text(encoding="utf-8") if app.log.exists() else ""
        assert " ERROR " not in logged, logged


if __name__ == "__main__":
    main(*sys.argv[1:])
