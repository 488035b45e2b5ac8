from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QApplication

from tests.support.diffs import press

BODY = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def story(repo):
    ids = {"start": repo.commit("start", {"old.py": BODY})}
    repo.git("switch", "-qc", "topic")
    ids["side"] = repo.commit("side work", {"docs/guide.md": "hello\n"})
    repo.git("switch", "-q", "main")
    repo.git("mv", "old.py", "new.py")
    ids["move"] = repo.commit("move it")
    repo.git("merge", "-q", "topic", "-m", "join")
    repo.git("tag", "v1")
    return ids


def subjects(pane):
    return [line[8:] for line in pane.text(everything=True).splitlines()]


def test_the_graph_a_commits_diff_and_new_commits(user, repo, story):
    user.open(repo).run("git.history")
    pane = user.window.pane
    user.until(lambda: pane.view.diff)
    assert subjects(pane)[::3] == ["join", "start"] and pane.count.text() == "4 commits"
    assert [ref.name for ref in pane.commits.history.commit(0).refs] == ["main", "v1"]
    assert pane.view.diff.new == "hello\n"
    press("Down", "Down", "Down")
    user.until(lambda: pane.view.diff and pane.view.diff.new == BODY)
    user.click(pane.card.hash)
    assert QApplication.clipboard().text() == story["start"]
    repo.commit("later")
    user.until(lambda: subjects(pane)[0] == "later" and pane.commits.current == 4)
    assert not pane.commits.grab().isNull()


def test_search(user, repo, story):
    user.open(repo).run("git.history")
    pane = user.window.pane
    for typed, found in {
        "SIDE": ["side work"],
        story["move"][:8]: ["move it"],
        "path:guide": ["side work"],
        "author:nobody": [],
    }.items():
        pane.search.setText(typed)
        user.until(lambda found=found: subjects(pane) == found)
    user.until(lambda: pane.empty.isVisible() and pane.empty.title.text() == "No commit matches")


def test_a_files_history_and_the_commits_web_page(user, repo, story, monkeypatch):
    repo.git("remote", "add", "origin", "git@gitlab.example.invalid:team/app.git")
    user.open(repo).workbench.requests.file_history.emit(f"{repo}/new.py")
    user.until(lambda: user.window.pane and subjects(user.window.pane) == ["move it", "start"])
    user.until(user.window.pane.card.web.isEnabled)  # the card is built over several frames
    pages = []
    requests = SimpleNamespace(open_url=SimpleNamespace(emit=pages.append))
    monkeypatch.setattr(user.workbench, "requests", requests)  # so that no browser opens it
    user.click(user.window.pane.card.web)
    user.settle()
    assert pages == [f"https://gitlab.example.invalid/team/app/-/commit/{story['move']}"]


def test_no_commits_yet(user, repo):
    user.open(repo).run("git.history")
    user.until(user.window.pane.empty.isVisible)
    assert user.window.pane.empty.title.text() == "No commits yet"
    repo.commit("first")
    user.until(lambda: subjects(user.window.pane) == ["first"])
