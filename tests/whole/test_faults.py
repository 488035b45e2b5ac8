"""Parts of the real program are killed in mid-work."""

import shutil
import threading

import psutil
import pytest

from terax_qt.hosts import open_host
from terax_qt.services.store import layout
from terax_qt.services.store.database import Database
from terax_qt.services.store.trust import Trust
from tests.support.app import end_kept_sessions
from tests.support.git import repo  # noqa: F401
from tests.support.model_server import call, say
from tests.support.processes import alive, descendants
from tests.support.waiting import wait_for


@pytest.fixture
def configured(configure, repo):  # noqa: F811
    repo.commit("First", {"a.py": "value = 1\n"})
    unboxed = "agent.sandbox = false", "agent.unsandboxed_auto = true"
    configure("lsp.enabled = true", 'agent.mode = "auto"', *unboxed)
    Trust(Database()).grant(open_host("local"), str(repo))
    return repo


def test_after_kill_9_nothing_is_orphaned_and_nothing_typed_is_lost(
    launch, configured, model_server
):
    app = launch(configured.path, listen=False)
    app.send("sleep 901 & sleep 902\r")
    app.open(f"{model_server.root}/v1/models")
    app.wait_text("scripted")
    app.open(configured.path / "a.py")
    app.wait_text("value")
    app.type("# unsaved\n")
    app.key("ctrl+shift+g")
    app.type("Half a commit message")
    model_server.script(
        call("shell_bg_spawn", command="trap '' TERM HUP; sleep 903"),
        call("run_command", command="sleep 904"),
    )
    app.key("ctrl+shift+i")
    app.type("Serve it\n")
    wait_for(
        lambda: descendants(app.process, "sleep 904") and descendants(app.process, "pyright"),
        timeout=90,
    )
    app.type("Half a thought")
    wait_for(lambda: "Half a thought" in str(layout.load(Database())))
    everything = descendants(app.process)
    app.process.kill()
    end_kept_sessions()
    wait_for(lambda: not alive(everything), explain=lambda: alive(everything))

    app = launch(listen=False)
    app.wait_text("# unsaved")
    model_server.script(say("Done."))
    app.key("ctrl+shift+i")
    wait_for(lambda: app.key("Return") or len(model_server.requests) == 3, timeout=90)
    assert all(said in model_server.requests[2].text for said in ("Serve it", "Half a thought"))
    configured.write("b.txt", "new")
    configured.git("add", "b.txt")
    app.run("git.refresh")
    app.run("git.commit")
    wait_for(lambda: configured.git("log", "-1", "--format=%s") == "Half a commit message")


def test_the_gateway_a_language_server_and_a_shell_die_and_work_goes_on(
    launch, configured, model_server
):
    app = launch(configured.path)
    app.open(configured.path / "a.py")
    app.wait_text("value")
    app.type("# typed\n")
    model_server.script(say("The first half", hold=threading.Event()), say("Whole."))
    app.key("ctrl+shift+i")
    app.type("Explain\n")
    wait_for(lambda: model_server.requests and descendants(app.process, "pyright"), timeout=90)
    victims = descendants(app.process, "models.gateway") + descendants(app.process, "pyright")
    for victim in victims:
        victim.kill()
    psutil.Process(app.tabs()[0]["pid"]).kill()
    wait_for(lambda: not alive(victims) and descendants(app.process, "pyright"))
    app.type("Again\n")
    wait_for(lambda: any("Again" in each.text for each in model_server.requests), timeout=90)
    assert "Explain" in model_server.requests[-1].text
    app.open(configured.path / "a.py")
    app.key("ctrl+s")
    wait_for(lambda: configured.read("a.py") == b"# typed\nvalue = 1\n")
    app.run("tab.new")
    assert app.command("echo fine")["exit_code"] == 0


def test_the_open_folder_is_removed_and_an_edit_still_saves(launch, configured):
    app = launch(configured.path)
    app.run("git.changes")
    app.run("git.history")
    app.open(configured.path / "a.py")
    app.wait_text("value")
    app.type("# typed\n")
    app.wait_text("# typed")
    shutil.rmtree(configured.path)
    for action in ("explorer.refresh", "explorer.focus", "search.quick_open"):
        app.run(action)
    app.key("Escape")
    app.open(configured.path.parent)
    app.run("space.next")
    app.run("tab.go_last")
    app.click(700, 400)
    app.key("ctrl+s")
    wait_for(lambda: (configured.path / "a.py").exists(), explain=app.text)
    assert configured.read("a.py") == b"# typed\nvalue = 1\n"
