"""The launcher, the status on tabs and the bell, and our agent's tools for other agents."""

import json
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from terax_qt.features.terminal.bell import Bell
from tests.chat.driver import Driver
from tests.support.git import repo  # noqa: F401
from tests.support.model_server import call, say
from tests.support.shells import write_rc

ODD_TASK = '--yolo it\'s "$(touch made)" `touch made`; *\nsecond line é'


@pytest.fixture
def started(desk, home, monkeypatch):
    """Puts stand-ins on the PATH, and lists how they were started."""
    (home / "bin").mkdir()
    script = Path(__file__).with_name("fake_agent.py")
    for name in ("claude", "gemini"):
        (home / "bin" / name).write_text(f'#!/bin/sh\nexec {sys.executable} -S {script} "$@"\n')
        (home / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=":")
    (home / "started").touch()
    return lambda: [json.loads(line) for line in (home / "started").read_text().splitlines()]


def fill(desk, agent="Claude Code", panes=1, task="", worktrees=False, **texts):
    desk.act("terminal.start_agents")
    form = desk.dialog()
    form.agent.setCurrentText(agent)
    form.count.setCurrentText(str(panes))
    form.task.setPlainText(task)
    form.worktrees.setChecked(worktrees)
    for field, text in texts.items():
        getattr(form, field).setText(str(text))
    form.buttons["Start"].click()
    return form


def launch_agents(desk, state="finished", **choices):
    before = desk.window.tab
    fill(desk, **choices)
    panes = desk.wait(lambda: desk.window.tab is not before and desk.window.tab.panes())
    desk.window.activateWindow()
    desk.wait(lambda: desk.window.isActiveWindow() and {p.status() for p in panes} == {state})
    desk.catch_up()
    return panes


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "sh", "pwsh"])
def test_the_task_arrives_as_one_argument_whatever_it_holds(desk, started, home, tmp_path, shell):
    if shell != "sh":
        write_rc(home, shell)
    desk.set("shell.command", [shell])
    desk.set("shell.env", {"POWERSHELL_UPDATECHECK": "Off", "POWERSHELL_TELEMETRY_OPTOUT": "1"})
    [pane] = launch_agents(desk, agent="Gemini CLI", task=ODD_TASK)
    assert started() == [{"cwd": str(tmp_path), "arguments": ["-i", f" {ODD_TASK}"]}]
    assert pane.terminal.agent.running
    assert not (tmp_path / "made").exists()
    assert "gemini" not in json.dumps(pane.save_state() | {"scrollback": "", "folder": ""})


def test_four_agents_in_a_square_each_in_its_own_worktree(desk, started, repo):  # noqa: F811
    repo.commit("first", {"sub/a.txt": "a"})
    repo.git("branch", "claude-code-2")
    panes = launch_agents(desk, panes=4, worktrees=True, folder=repo.path / "sub")
    corners = [pane.mapTo(desk.window, pane.rect().topLeft()) for pane in panes]
    assert len({corner.x() for corner in corners}) == len({corner.y() for corner in corners}) == 2
    widths = [pane.terminal.view.cols for pane in panes]
    assert max(widths) - min(widths) <= 1
    folders = [f"{repo}-claude-code-{number}/sub" for number in (1, 3, 4, 5)]
    assert sorted(each["cwd"] for each in started()) == folders
    assert len(repo.git("worktree", "list").splitlines()) == 5
    assert (repo.git("branch", "--show-current"), repo.git("status", "--short")) == ("main", "")


def test_worktrees_wait_for_trust_where_git_would_run_a_hook(desk, started, repo):  # noqa: F811
    repo.commit("first")
    repo.script(".git/hooks/post-checkout", f"touch {repo}/hooked")
    form = fill(desk, worktrees=True, folder=repo)
    question = desk.wait(lambda: (top := QApplication.activeModalWidget()) is not form and top)
    assert not (repo.path / "hooked").exists()
    question.buttons["Trust folder"].click()
    desk.wait(started)
    assert (repo.path / "hooked").exists()


def test_the_form_says_what_is_wrong_and_keeps_the_task(desk, repo):  # noqa: F811
    for choices, cause in (
        ({"agent": "Any command"}, "Name the command"),
        ({"folder": "/no/such"}, "no folder /no/such"),
        ({"worktrees": True}, "not in a git repository"),
        ({"worktrees": True, "folder": repo}, "has none yet"),
        ({"task": "x" * 20_001}, "20,000 characters"),
    ):
        form = fill(desk, **{"task": "kept"} | choices)
        desk.settle()
        assert cause in form.message.text()
        assert form.task.toPlainText() and not desk.window.panes()
        form.reject()


def test_any_command_works_until_it_ends_on_any_host(desk, far_host):
    write_rc(far_host.backing / "home", "bash")
    desk.window.space.host, desk.window.space.root = far_host, "/far/home"
    command = "pwd; read code; (exit $code)"
    good, bad = launch_agents(desk, "working", agent="Any command", command=command, panes=2)
    good.send_text("0\r")
    bad.send_text("4\r")
    desk.wait(lambda: (good.status(), bad.status()) == ("finished", "failed"))
    assert good.blocks()[0].output.startswith("/far/home")


def test_the_tab_and_the_bell_follow_agents_out_of_sight(desk, started):
    first, second = launch_agents(desk, panes=2)
    [bell] = desk.window.findChildren(Bell)
    assert (bell.text(), first.badge()) == ("", None)
    desk.open()

    def tell(pane, word, bell_text):
        pane.send_text(f"{word}\r")
        desk.wait(lambda: bell.text() == bell_text)

    tell(first, "work", "1 working")
    assert (first.badge(), first.badge_icon()) == ("accent", "spinner-gap")
    tell(second, "ask", "1 needs attention · 1 working")
    assert f"{second.terminal.agent.name} needs attention: May I?" in desk.toasts
    tell(first, "stop", "1 needs attention · 1 finished")
    bell.click()
    rows = [(item.hint, item.detail) for item in desk.picker().shown]
    assert (rows[0], rows[1][0]) == (("needs attention", "May I?"), "finished")
    desk.press("Return")
    assert desk.pane is second
    desk.wait(lambda: bell.text() == "1 needs attention")
    desk.window.discard(second)
    desk.wait(lambda: bell.text() == "")


def test_an_agent_typed_by_hand_has_a_status_too(desk, started):
    pane = desk.open()
    desk.start("claude")
    pane.send_text("work\r")
    desk.wait(lambda: pane.badge() == "accent")
    pane.send_text("\x03")
    desk.wait(lambda: pane.badge() is None)


@pytest.fixture
def chat(desk, started, scripted):
    desk.set("agent.mode", "auto")
    return Driver(desk.workbench, desk.qtbot, scripted)


def last_result(chat):
    return chat.server.requests[-1].body["messages"][-1]["content"]


def test_our_agent_starts_reads_and_follows_up_with_approval(desk, chat, started, repo):  # noqa: F811
    repo.commit("first")
    desk.window.pin_root(str(repo))
    chat.window.run("chat.new")

    def on_pane(tool, **arguments):
        return lambda _: call(tool, pane=desk.terminal.agent.number, **arguments)

    chat.send(
        "have claude fix it",
        call("start_coding_agent", agent="claude", task="Fix the user's bug", worktree=True),
        on_pane("read_coding_agent"),
        on_pane("send_to_coding_agent", text="Add a test"),
        on_pane("read_coding_agent"),
        say("It is done."),
    )
    chat.see("Start Claude Code in a new git worktree?")
    assert not desk.window.panes() and len(repo.git("worktree", "list").splitlines()) == 1
    chat.window.run("chat.approve")
    chat.see("Type this into Claude Code")
    assert "has finished" in last_result(chat)
    assert started() == [{"cwd": f"{repo}-claude-code-1", "arguments": ["Fix the user's bug"]}]
    assert "Add a test" not in desk.pane.text()
    chat.window.run("chat.approve")
    chat.finish()
    assert "has finished" in last_result(chat) and "heard <Add a test>" in last_result(chat)


def test_our_agent_starts_nothing_unless_approved(desk, chat):
    chat.ask("go", call("start_coding_agent", agent="sh -c id", task="x"), say("No."))
    assert "The choices are: Claude Code, Codex" in last_result(chat)
    chat.send("go", call("start_coding_agent", agent="Claude Code", task="x y"), say("No."))
    chat.card()
    chat.window.run("chat.deny")
    chat.finish()
    assert "Denied" in last_result(chat)
    assert not desk.window.panes()


@pytest.mark.parametrize(
    ("word", "cause"), [("ask", "only the user may"), ("crash", "not running")]
)
def test_a_follow_up_never_answers_a_question_or_reaches_the_shell(desk, chat, word, cause):
    [pane] = launch_agents(desk)
    number = pane.terminal.agent.number
    chat.send("go", call("send_to_coding_agent", pane=number, text="echo yes"), say("Oh."))
    chat.card()
    pane.send_text(f"{word}\r")
    desk.wait(lambda: pane.status() in ("attention", "failed"))
    chat.window.run("chat.approve")
    chat.finish()
    assert cause in last_result(chat)
    assert "echo yes" not in pane.text()
