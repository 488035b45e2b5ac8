"""What a tab does to show a repository must not look like a change in it."""

import time

import pytest

from terax_qt.services.git.runner import GitRunner
from tests.support.git import Repo, repo  # noqa: F401
from tests.support.stage import OF_FILES, stage  # noqa: F401

QUIET_SECONDS = 1  # several times the wait between a change and the refresh that follows it


@pytest.mark.parametrize(
    ("kind", "is_split"),
    [
        *((kind, False) for kind in ("agents", *OF_FILES) if kind != "media"),
        ("git-task", True),  # git then keeps a second file for each index
    ],
)
def test_git_stops_running(stage, repo, is_split, qtbot, monkeypatch):  # noqa: F811
    if is_split:
        repo.git("config", "--global", "core.splitIndex", "true")
        repo.git("update-index", "--split-index")
    runs, start = [], GitRunner._start
    monkeypatch.setattr(
        GitRunner, "_start", lambda *given: runs.append(time.monotonic()) or start(*given)
    )
    stage.reset()
    stage.window.show_panel("git")
    tasks = stage.workbench.tasks
    qtbot.waitUntil(
        lambda: bool(runs) and tasks.idle and time.monotonic() - runs[-1] > QUIET_SECONDS
    )


@pytest.mark.parametrize("kind", ["git-task"])
def test_a_task_s_review_still_follows_its_files_and_commits(stage, qtbot):  # noqa: F811
    stage.reset()
    pane = stage.window.pane
    worktree = Repo(pane.folder())
    qtbot.waitUntil(lambda: "counted" in pane.text())
    worktree.write("a.py", "counted again\n")
    qtbot.waitUntil(lambda: "counted again" in pane.text())
    worktree.commit("Count twice")
    qtbot.waitUntil(lambda: "Count twice" in pane.commits.toPlainText())
