"""Three tasks at once in the real window, through a crash: two conflict, and one is discarded."""

import json
import sys
import threading
from pathlib import Path

import pytest

from terax_qt.services.store import layout
from terax_qt.services.store.database import Database
from tests.support.model_server import call, say
from tests.support.waiting import wait_for

AGENT = [sys.executable, str(Path(__file__).parents[1] / "acp/sdk_agent.py")]


def in_dialog(app, title, text, *keys):
    app.focus(title)
    app.display.run("xdotool", "type", "--", text)
    app.display.run("xdotool", "key", *keys)


def states(app):
    app.run("agents.overview")
    rows = (line.split("\t") for line in app.text().splitlines())
    return {row[2]: row[0] for row in rows if len(row) == 7}


def see(app, **wanted):
    wait_for(lambda: states(app).items() >= wanted.items(), explain=app.text)


def start_task(app, text, branch, outside=False):
    app.run("chat.new_in_worktree")
    in_dialog(app, "New task in a worktree", text, "Tab")
    app.display.run("xdotool", "type", "acp/sdk" * outside + "\t")
    app.display.run("xdotool", "type", f"{branch}\r")


def approve_in_overview(app, branch):
    """Its buttons ignore the first moments of a question."""
    app.focus()
    wait_for(lambda: app.key("ctrl+shift+y") or states(app).get(branch) == "Finished")


def status(repo):
    """Without the index's lock, which the app may need at this moment."""
    return repo.git("--no-optional-locks", "status", "--porcelain")


def palette(app, title):
    app.focus()
    app.key("ctrl+shift+p")
    app.type(f"{title}\n")


def open_review(app, root):
    app.open(root)
    app.run("git.review_task")
    app.wait_text("@@")


@pytest.mark.timeout(300)
@pytest.mark.parametrize("how", ["crash", "quit"])
def test_three_tasks(launch, configure, repo, model_server, how):
    repo.commit("start", {"notes.txt": "wrong\n"})
    configure(f"acp.agents = {{ sdk = {json.dumps(AGENT)} }}")
    roots = {name: Path(f"{repo}-{name}") for name in ("one", "two", "three")}
    app = launch(str(repo), listen=False)
    model_server.script(
        call("read_file", path="notes.txt"),
        call("write_file", path="notes.txt", content="first\n"),
        say("Working on", hold=threading.Event()),
    )
    start_task(app, "Rewrite it", "one")
    see(app, one="Waiting")
    start_task(app, "edit notes.txt", "two", outside=True)
    see(app, one="Waiting", two="Waiting")
    start_task(app, "Think it over", "three")
    see(app, one="Waiting", two="Waiting", three="Working")
    wait_for(lambda: [*map(str(layout.load(Database())).count, ("'chat':", "busy"))] == [3, 3])
    app.process.kill() if how == "crash" else app.quit()
    app.process.wait()

    app = launch(listen=False)
    see(app, one="Waiting", two="Waiting", three="Stopped")
    assert len(model_server.requests) == 3
    model_server.script(say("Rewritten."), say("Thought."))
    approve_in_overview(app, "one")
    approve_in_overview(app, "two")
    see(app, one="Finished", two="Finished", three="Stopped")
    app.open(roots["three"])
    palette(app, "Continue the interrupted turn")
    see(app, one="Finished", three="Finished")
    assert status(repo) == "" and repo.read("notes.txt") == b"wrong\n"

    for name in ("one", "two"):
        open_review(app, roots[name])
        palette(app, "Merge the task")
        in_dialog(app, f"Merge {name} into main", "", "Tab", "Tab", "Return")
        wait_for(lambda: not roots["one"].exists())
    wait_for(lambda: status(repo) == "UU notes.txt")
    assert b"first\n=======\nright\n" in repo.read("notes.txt") and roots["two"].exists()
    repo.write("notes.txt", "first, and right\n")
    repo.git("add", "notes.txt")
    palette(app, "Continue the merge")
    wait_for(lambda: len(repo.git("log", "-1", "--format=%P").split()) == 2)

    (roots["three"] / "notes.txt").write_text("half done\n")
    for name in ("three", "two"):
        open_review(app, roots[name]) if name == "three" else app.open(roots[name])
        app.run("git.review_task")
        wait_for(lambda name=name: f"Task: {name}" in str(app.tabs()))
        palette(app, "Discard the task")
        in_dialog(app, f"Discard {name}", "", "Tab", "Return")
        wait_for(lambda name=name: not repo.git("branch", "--list", name))
    assert not any(root.exists() for root in roots.values())
