"""A feature branch, from the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QPushButton

from terax_qt.features.git.editor_conflicts import EditorConflicts
from terax_qt.ui.space import Space
from tests.support.git import Repo

MIDDLE = "same\r\n" * 9


def press(user, *keys):
    for key in keys:
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))
    user.settle()


def answer(user, button):
    user.answer(button)
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    user.settle()


def click(within, label):
    next(it for it in within.findChildren(QPushButton) if it.text() == label).click()


@pytest.fixture
def mine(repo):
    repo.commit("base", {"f": f"old one\r\n{MIDDLE}old two\r\n"})
    repo.commit("upstream", {"f": f"main one\r\n{MIDDLE}main two\r\n"})
    repo.git("switch", "-qc", "topic", "HEAD~")
    return repo.commit("my work", {"f": f"my one\r\n{MIDDLE}my two\r\n"})[:7]


def test_a_rebase_is_resolved_in_the_editor_and_undone(user, repo, mine):
    user.open(repo).pick("git.rebase", "main")
    user.toast("conflicts in 1 file")
    user.until(lambda: f"your commit {mine} “my work”" in user.panel.operation.text())
    assert user.panel.branch.text() == "topic"
    pane = user.workbench.open_path(f"{repo}/f")
    conflicts = user.until(lambda: pane.findChild(EditorConflicts))
    user.until(lambda: len(conflicts.rows) == 2)
    click(conflicts.rows[1], "Base")
    line = conflicts.conflicts[1].start
    user.until(lambda: pane.view.annotationText(line) == b"Base:\nold two")
    asked = []
    user.workbench.requests.ask_agent.disconnect()
    user.workbench.requests.ask_agent.connect(lambda *message: asked.append(message))
    click(conflicts.bar, "Resolve with the agent")
    assert f"your commit {mine}" in user.until(lambda: asked)[0][1][0].content
    click(conflicts.rows[1], f"Use {mine}")
    click(user.until(lambda: conflicts.rows.get(0)), "Both")
    conflicts.resolved.click()
    user.until(user.panel.proceed.isEnabled)
    user.run("git.continue")
    assert repo.raw("show", "topic:f").decode() == f"main one\r\nmy one\r\n{MIDDLE}my two\r\n"
    user.until(lambda: not pane.findChild(EditorConflicts))
    user.run("git.undo")
    answer(user, "Undo")
    assert repo.git("rev-parse", "--short", "HEAD") == mine


def test_a_conflicts_keys_work_right_after_a_click(user, repo, mine):
    user.open(repo).pick("git.merge", "main")
    user.sees("Conflicted, 1", "f")
    files = user.panel.list
    QTest.mouseClick(
        files.viewport(), Qt.LeftButton, pos=files.visualRect(files.model().index(1, 0)).center()
    )
    files.setFocus()
    press(user, "T")
    user.until(lambda: repo.read("f").startswith(b"main one"))
    assert user.window.pane.buttons["ours"].text() == "Use topic"


def test_history_is_edited_by_keys_and_pushed_by_force(user, repo, tmp_path):
    for name in "abcd":
        repo.commit(name, {name: name})
    remote = Repo.create(tmp_path / "remote", "--bare")
    repo.git("remote", "add", "origin", str(remote))
    repo.git("push", "-u", "origin", "main")
    user.trust(repo)
    user.open(repo).run("git.edit_history")
    pane = user.window.pane
    press(user, "Alt+Down", "F", "Up", "R")
    user.dialog().findChild(QPlainTextEdit).setPlainText("see")
    answer(user, "Reword")
    assert "must be forced" in pane.note.text()
    user.run("git.commit_apply")
    user.until(lambda: pane not in user.window.panes())
    assert repo.git("log", "--format=%s", "--name-only").split() == [
        "see",
        "c",
        "b",
        "b",
        "d",
        "a",
        "a",
    ]
    user.run("git.push")
    assert " d (Test Author)" in user.dialog().findChild(QPlainTextEdit).toPlainText()
    answer(user, "Force push")
    assert remote.git("rev-parse", "main") == repo.git("rev-parse", "HEAD")


def test_the_graphs_menu_acts_on_a_commit_and_the_graph_keeps_its_place(user, repo, mine):
    repo.git("switch", "-q", "main")
    stream = "commit refs/heads/main\ncommitter A <a@example.com> 2000000000 +0000\ndata 1\nx\n"
    repo.raw("fast-import", stdin=(f"{stream}from main^0\n" + stream * 300).encode())
    user.open(repo).run("git.history")
    pane, commits = user.window.pane, user.window.pane.commits
    user.until(lambda: commits.count > 300 and pane.card.details)
    commits.select(110)
    commits.verticalScrollBar().setValue(100)
    top, chosen = (commits.history.commit(row).id for row in (100, 110))
    repo.raw("fast-import", stdin=f"{stream}from main^0\n".encode())
    user.until(lambda: commits.verticalScrollBar().value() == 101 and commits.current == 111)
    assert commits.history.commit(101).id == top
    commits.customContextMenuRequested.emit(commits.rect().center())
    menu = QApplication.activePopupWidget()
    next(it for it in menu.actions() if it.text().startswith("Reset")).trigger()
    menu.close()
    answer(user, "Hard")
    assert repo.git("rev-parse", "HEAD") == chosen


def test_comparing_and_blame_on_another_host(user, far_host, repo):
    repo = Repo.create(far_host.near(root := f"{far_host.home}/p"))
    first = repo.commit("first", {"f": "a\nb\n"})
    repo.git("switch", "-qc", "topic")
    second = repo.commit("second", {"f": "a\nc\n"})
    user.window.switch_space(Space(far_host, root))
    user.open(root).pick("git.compare", "main")
    user.until(lambda: "with" in QApplication.focusWidget().placeholderText())
    QApplication.focusWidget().setText("topic")
    press(user, "Return")
    user.until(lambda: "-b\n+c" in user.window.pane.text())
    assert "Only in topic: 1" in user.window.pane.commits.toPlainText()

    editor = user.workbench.open_path(f"{root}/f", 2)
    user.until(editor.view.line_note)
    editor.view.viewport().repaint()
    QTest.mouseClick(editor.view.viewport(), Qt.LeftButton, pos=editor.view._note_area.center())
    (menu := QApplication.activePopupWidget()).actions()[-1].trigger()
    menu.close()
    user.until(lambda: user.window.pane.text() == f"{first[:7]} a\n{second[:7]} c")
    user.until(lambda: user.window.pane.current.id == second)
    press(user, "B")
    user.until(lambda: user.window.pane.text() == f"{first[:7]} a\n{first[:7]} b")
    press(user, "Return")
    user.until(lambda: user.window.pane.card.details and user.window.pane.card.details.id == first)
