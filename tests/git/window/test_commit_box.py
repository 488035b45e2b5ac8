from PySide6.QtCore import Qt

from tests.support.model_server import fail, say


def commit(user, message=None):
    if message is not None:
        user.box.message.setPlainText(message)
    user.qtbot.keyClick(user.box.message, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    user.settle()


def test_commit_and_amend(user, repo):
    repo.write("a.txt", "a\n")
    commit(user.open(repo), "")
    assert user.box.problem.text() == "Write a commit message first."
    commit(user, "Füge a hinzu\n\n# 12 is fixed")
    user.answer("Stage all and commit")
    user.until(user.panel.clean.isVisible)
    user.settle()  # the watcher may see the commit before git has ended
    assert user.box.message.toPlainText() == ""
    user.box.amend.setChecked(True)
    assert user.until(user.box.message.toPlainText) == "Füge a hinzu\n\n# 12 is fixed"
    commit(user, "Add a")
    assert repo.git("log", "--format=%s") == "Add a" and not user.box.amend.isChecked()


def test_a_commit_takes_what_was_staged_before_the_panel_heard_of_it(user, repo):
    repo.write("a.txt", "a\n")
    repo.write("b.txt", "b\n")
    user.open(repo)
    repo.git("add", "a.txt")
    commit(user, "Add a")
    assert repo.git("show", "--name-only", "--format=%s").split() == ["Add", "a", "a.txt"]


def test_a_failing_hook_shows_its_output_and_keeps_the_message(user, repo):
    repo.write("a.txt", "a\n")
    repo.git("add", "a.txt")
    repo.script(".git/hooks/pre-commit", "echo 'a.txt:1: <b>trailing</b> space'; exit 1")
    user.trust(repo)
    commit(user.open(repo), "Add a")
    assert user.box.output.isVisible()
    assert user.box.output.toPlainText() == "a.txt:1: <b>trailing</b> space"
    assert user.box.message.toPlainText() == "Add a" and user.box.commit_button.isEnabled()


def test_the_model_drafts_from_what_is_staged_and_sees_no_secret(user, repo, scripted):
    repo.commit("first")
    for name, text in {"a.py": "staged = 1\n", ".env": "HIDDEN\n", "b.py": "unstaged\n"}.items():
        repo.write(name, text)
    repo.git("add", "a.py", ".env")
    user.open(repo)
    scripted.script(say("```\nAdd a\n```"), fail(400, "out of credit"))
    user.run("git.draft_message")
    assert user.box.message.toPlainText() == "Add a"
    prompt = scripted.requests[0].text
    assert "+staged = 1" in prompt and "HIDDEN" not in prompt and "b.py" not in prompt
    user.run("git.draft_message")
    assert "out of credit" in user.box.problem.text()
    assert user.box.message.toPlainText() == "Add a"
