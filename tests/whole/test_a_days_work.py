"""Whole jobs with real keys, here and over SSH. `TEST_PROGRAM` names an installed app to use."""

import os
import shutil
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.git import Repo
from tests.support.machines import HOME
from tests.support.model_server import call, say
from tests.support.ports import free_port
from tests.support.waiting import wait_for

PAGE = '<p id="out"></p><script type="module" src="/main.js"></script>\n'
SCRIPT = "out.textContent = 'Hello'\n" + "// a line\n" * 20 + "// the end\n"


@pytest.fixture(params=["local", "ssh:box"])
def desk(request, launch, home):
    """A project with a remote, and the way to open it. `repo` is the test's view of it."""
    near, far = home, str(home)
    if request.param != "local":
        near, far = request.getfixturevalue("machine").near(HOME), HOME
    tools = {Path(shutil.which(name)).parent for name in ("vite", "node")}
    (near / ".bashrc").write_text(f"PS1='$ '; PATH={':'.join(map(str, tools))}:$PATH\n")
    (near / ".profile").write_text(f"PATH={':'.join(map(str, tools))}:$PATH\n")
    (near / ".gitconfig").write_text("[user]\nname = Me\nemail = me@example.invalid\n")
    origin, repo = Repo.create(near / "origin", "--bare"), Repo.create(near / "project")
    repo.git("config", "user.name", "Me")
    repo.git("config", "user.email", "me@example.invalid")
    repo.git("remote", "add", "origin", "../origin")
    start = partial(launch, listen=False)

    def first_start():
        app = start("--host", request.param, f"{far}/project")
        app.run("pane.next")
        app.run("pane.close")  # the welcome
        return app

    return SimpleNamespace(repo=repo, origin=origin, open=first_start, reopen=start)


def palette(app, words):
    app.key("ctrl+shift+p")
    app.type(f"{words}\n")


def open_file(app, name, holding):
    app.key("ctrl+shift+o")
    app.type(f"{name}\n")
    app.wait_text(holding)


def asks_for_trust(app):
    """The offer comes once the servers have been looked for."""
    app.run("lsp.status")
    app.type("Trust\n")
    with suppress(AssertionError):  # The keys take a while, and Escape would close a late dialog.
        return wait_for(lambda: app.windows("Trust"), timeout=5)
    app.key("Escape")
    return None


def trust(app):
    app.focus("Trust")
    app.key("Return")
    app.focus()


def kinds(app):
    return [[pane["kind"] for pane in tab["panes"]] for tab in app.tabs()]


def test_a_vite_app_from_a_broken_page_to_a_pushed_commit(desk, configure, model_server):
    configure()
    desk.repo.commit(
        "Start", {"index.html": PAGE, "main.js": SCRIPT, ".gitignore": "node_*\n.vite"}
    )
    port = free_port()
    app = desk.open()
    app.wait_text("$")
    app.type(f"vite --host 127.0.0.1 --port {port} --strictPort\n")
    wait_for(lambda: app.ctl("ls")["servers"], explain=app.text)
    app.key("ctrl+shift+u", "Return")
    app.wait_text("Hello")
    app.focus()  # Qt makes the window anew for its first web view

    open_file(app, "main.js", "the end")
    app.type("greet()\n")
    app.key("ctrl+End")
    app.type("// not for this commit")
    app.key("ctrl+s", "ctrl+1")
    wait_for(lambda: "Hello" not in app.text(), explain=app.text)
    edit = {"path": "main.js", "old": "greet()", "new": "document.title = 'Mended'"}
    model_server.script(call("edit_file", **edit), say("`greet` does not exist."))
    wait_for(lambda: "Mended" in str(app.tabs()) or app.tabs()[0]["panes"][1]["active"])
    palette(app, "Hand the console's errors to the agent")
    wait_for(lambda: ["ai-diff"] in kinds(app), timeout=90)
    assert "greet is not defined" in model_server.requests[0].text
    app.key("ctrl+shift+y")
    wait_for(lambda: ["ai-diff"] not in kinds(app))
    app.key("ctrl+1")
    app.wait_text("Hello")

    app.key("ctrl+2")
    app.wait_text("Mended")
    palette(app, "this file's changes")
    wait_for(lambda: ["git-diff"] in kinds(app) and "Mended" in app.text())
    app.key("s")
    trust(app)  # A remote in a folder has hooks of its own.
    wait_for(lambda: desk.repo.git("diff", "--cached"))
    app.key("ctrl+shift+g")
    app.type("Give the page a title")
    app.key("ctrl+Return")
    wait_for(lambda: "Give the page" in desk.repo.git("log"))
    palette(app, "Push")
    wait_for(lambda: desk.origin.git("branch"))
    pushed = desk.origin.git("show", "main")
    assert "Mended" in pushed and "not for this commit" not in pushed
    app.key("ctrl+shift+alt+g")
    app.wait_text("Give the page a title")

    before = kinds(app)
    assert app.quit() == 0
    app = desk.reopen()
    assert kinds(app) == before
    app.wait_text("Give the page a title")
    app.key("ctrl+1")
    app.run("pane.focus_left")
    app.wait_text("VITE", everything=True)


def test_a_python_project_with_a_venv_a_language_server_vim_fzf_and_tmux(desk, configure):
    configure("lsp.enabled = true")
    source = "import shiplib\n\nshiplib.rate()\n"
    desk.repo.commit("Start", {"app.py": source, "pyproject.toml": "", ".gitignore": ".venv\n"})
    app = desk.open()
    app.wait_text("$")
    python = os.path.realpath(sys.executable)
    assert app.command(f"{python} -m venv --without-pip .venv && . .venv/bin/activate")
    [packages] = desk.repo.path.glob(".venv/lib/*/site-packages")
    (packages / "shiplib.py").write_text("def rate():\n    print(6 * 7)\n")
    assert app.command("python app.py")["output"].strip() == "42"

    app.type("vim -u NONE $(fzf)\n")
    app.wait_text("pyproject.toml")
    app.type("app.py")
    wait_for(lambda: "pyproject.toml" not in app.text())
    app.key("Return")
    app.wait_text("shiplib.rate()")
    app.type("Goprint('from vim')")
    app.key("Escape")
    app.type(":wq\n")
    wait_for(lambda: app.blocks()[-1]["exit_code"] == 0 and b"from vim" in desk.repo.read("app.py"))
    app.type("tmux -S ~/socket new 'bash --norc'\n")
    app.wait_text("[0]")
    app.key("ctrl+b", "percent")
    app.wait_text("│")
    app.type("echo $((6 * 9)); read; tmux kill-server\n")
    app.wait_text("54")
    app.key("Return")
    wait_for(lambda: app.blocks()[-1]["exit_code"] is not None)

    open_file(app, "app.py:3:10", "from vim")
    wait_for(lambda: asks_for_trust(app))
    trust(app)
    wait_for(lambda: app.key("F12") or "6 * 7" in app.text(), timeout=60, explain=app.text)
    assert ".venv" in app.tabs()[-1]["path"]
