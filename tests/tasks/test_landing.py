"""The overview, and a task from its form to its end, in the window."""

import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLineEdit

from terax_qt.core.schema import agent, shell
from tests.support.model_server import call, say


def start(chat, repo, text, *answers, worker="The agent"):
    chat.workbench.open_folder(chat.workbench.local, str(repo))
    chat.server.script(*answers)
    chat.window.run("chat.new_in_worktree")
    form = chat.dialog()
    chat.wait(form.buttons["Start"].isEnabled)
    form.task.setPlainText(text)
    form.agent.setCurrentText(worker)
    chat.click("Start", form)
    chat.wait(lambda: chat.window.space.root != str(repo))
    chat.window.activateWindow()
    return Path(chat.window.space.root)


def review(chat):
    chat.window.run("git.review_task")
    pane = chat.wait(lambda: chat.window.pane.kind == "git-task" and chat.window.pane)
    chat.wait(lambda: pane.view.diff)
    return pane


@pytest.fixture
def task(chat, repo):
    repo.commit("start", {"a.txt": "old\n"})
    chat.workbench.settings.override(agent.MODE, "edits")
    root = start(
        chat, repo, "Add a file", call("write_file", path="b.txt", content="b\n"), say("Ok")
    )
    chat.wait((root / "b.txt").exists)
    chat.finish()
    return root


@pytest.mark.parametrize(("button", "subjects"), [("Merge", 3), ("Squash", 2), ("Keep branch", 1)])
def test_the_ways_to_land(chat, repo, task, button, subjects):
    (task / "a.txt").write_text("new\n")
    repo.git("-C", str(task), "commit", "-am", "first")
    pane = review(chat)
    assert "Changes since main: 1 commit" in pane.commits.toPlainText()
    chat.click(button, pane)
    chat.answer(button.split()[0])
    chat.wait(lambda: not task.exists() and chat.workbench.tasks.idle)
    assert len(repo.git("log", "--format=%s").splitlines()) == subjects
    is_kept = button == "Keep branch"
    assert repo.git("show", "add-a-file:b.txt" if is_kept else "main:b.txt") == "b"
    assert bool(repo.git("branch", "--list", "add-a-file")) == is_kept
    assert str(task) not in [space.root for space in chat.window.spaces]
    assert len(repo.git("worktree", "list").splitlines()) == 1


def test_comments_go_back_and_unmerged_work_is_never_removed_unasked(chat, task):
    pane = review(chat)
    chat.window.run("git.task_comment")
    chat.dialog().findChild(QLineEdit).setText("Say more")
    chat.answer("Save")
    chat.server.script(say("Will do", hold=(go_on := threading.Event())))
    chat.click("Send 1 comment", pane)
    chat.wait(lambda: len(chat.server.requests) == 3)
    assert "b.txt:1\n> b\nSay more" in chat.server.requests[-1].text
    chat.click("Merge", pane)
    chat.see("still working on this task", chat.window)
    go_on.set()
    chat.finish()
    chat.click("Discard", pane)
    assert "not in main. That work will be lost" in chat.dialog().message.text()
    chat.answer("Cancel")
    chat.finish()
    assert (task / "b.txt").exists()


def test_the_overview_puts_questions_first_and_answers_them(chat, repo, task):
    command = "\n".join([*(f"echo {number}" for number in range(30)), "touch made"])
    second = start(chat, repo, "Make it", call("run_command", command=command), say("Made."))
    chat.card()
    chat.workbench.open_folder(chat.workbench.local, str(repo))
    chat.window.run("agents.next_waiting")
    assert chat.window.space.root == str(second) and chat.card().isVisible()
    chat.window.run("agents.overview")
    pane = chat.window.pane
    chat.wait(lambda: "+1 −0" in pane.text())
    rows = [line.split("\t")[:3] for line in pane.text().splitlines()]
    assert rows == [["Waiting", "Make it", "make-it"], ["Finished", "Add a file", "add-a-file"]]
    assert command in pane.detail.toPlainText()
    chat.wait(pane.yes.isEnabled)
    chat.click("Run", pane)
    chat.wait(lambda: "Passed: echo 0" in pane.text())
    assert (second / "made").exists()


def test_a_coding_agent_in_a_pane_gets_a_task_too(chat, repo):
    repo.commit("start", {"pyproject.toml": ""})
    line = """sh -c 'echo "$0 in $PYTHONPATH" > said; cat'"""
    chat.workbench.settings.override(shell.CODING_AGENTS, {"Mine": {"command": line}})
    root = start(chat, repo, "Say so", worker="Mine, in a terminal")
    chat.wait(lambda: (root / "said").exists() and (root / "said").read_text())
    assert (root / "said").read_text().startswith(f"Say so in {root}")
    [report] = chat.workbench.agents()
    chat.wait(lambda: report.owner.terminal.agent.running)  # once the shell's mark has been read
    report.send("one more thing")
    chat.wait(lambda: report.owner.text().count("one more thing") == 2)


def test_a_task_stays_when_git_resolves_its_conflicts_but_does_not_commit(chat, repo, task):
    repo.git("config", "rerere.enabled", "true")
    repo.git("config", "rerere.autoUpdate", "true")
    chat.workbench.trust.grant(chat.workbench.local, str(repo))
    repo.git("-C", str(task), "add", "b.txt")
    repo.git("-C", str(task), "commit", "-m", "theirs")
    repo.commit("ours", {"b.txt": "other\n"})
    repo.git("merge", "add-a-file", check=False)
    repo.commit("resolved", {"b.txt": "both\n"})
    repo.git("reset", "--hard", "HEAD^")
    chat.click("Merge", review(chat))
    chat.answer("Merge")
    chat.see("Stopped at conflicts, which git has resolved.", chat.window)
    chat.finish()
    assert task.exists() and repo.git("branch", "--list", "add-a-file")
