"""Each kind of tab, put in front again after whatever a test did to it."""

import logging
import time
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QDialog

from terax_qt.agent.approval import ProposedChange
from terax_qt.agent.checkpoints.diffs import FileChange
from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import agent, updates
from terax_qt.shell.worktrees.creating import Worktrees
from terax_qt.ui.diff.changes import ChangesPane
from terax_qt.ui.diff.review import ReviewPane
from terax_qt.ui.picker import Picker
from terax_qt.ui.space import Space
from tests.support.teams import Cast, plan, task
from tests.support.waiting import PATIENCE

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
PAGES = ("settings", "shortcuts", "theme-editor", "welcome", "lessons", "agents")
OF_A_TEAM = ("team-plan", "team", "replay")
OF_FILES = ("editor", "markdown", "media", "git-diff", "git-history", "ai-diff", "ai-changes")
OF_FILES += ("git-compare", "git-blame", "git-rebase", "git-task")
KINDS = (None, "terminal", "preview", *OF_FILES, *PAGES, *OF_A_TEAM)
_SCHEMES = ("file", "http", "https")


class Desktop(QObject):
    @Slot(QUrl)
    def open(self, url):
        self.opened = url


def opener(kind, workbench, root, server):
    def diff():
        workbench.open_path(f"{root}/a.py")
        workbench.window.run("git.open_diff")

    def of_git(**state):
        workbench.window.add_pane(workbench.create_pane(kind, {"root": root, **state}))

    def of_task():
        worktrees = Worktrees(workbench.local, root, workbench.settings, workbench.trust)
        found = worktrees.find("task") or worktrees.create("task", "Count", Cancel())
        Path(found.root, "a.py").write_text("counted\n")
        workbench.window.add_pane(
            workbench.create_pane(kind, {"root": found.root, "branch": "task"})
        )

    def review():
        changes = [ProposedChange(f"{root}/a.py", "a\nb\n", "a\nc\n")]
        workbench.window.add_pane(ReviewPane(workbench, workbench.host, changes, print))

    def changes():
        done = [FileChange(f"{root}/a.py", "a\nb\n", "a\nc\n")]
        workbench.window.add_pane(ChangesPane(workbench, workbench.host, done))

    def team():
        workbench.settings.override(agent.MODE, "ask" if kind == "team-plan" else "auto")
        workbench.window.switch_space(Space(workbench.local, root))  # for a new chat
        Cast(server)["planner"] += [plan(task("a", "true"))] * 500
        workbench.requests.ask_agent.emit("/team Count", [])
        if kind == "replay":
            settle(workbench, lambda: workbench.window.pane)
            tidy(workbench, workbench.window, root, None)
            workbench.window.run("chat.replay")

    return {
        **dict.fromkeys(OF_A_TEAM, team),
        None: lambda: None,
        "terminal": workbench.open_terminal,
        "editor": lambda: workbench.open_path(f"{root}/a.py"),
        "markdown": lambda: workbench.open_path(f"{root}/a.md", kind="markdown"),
        "media": lambda: workbench.open_path(f"{root}/a.svg", kind="media"),
        "preview": lambda: workbench.requests.preview_url.emit(f"{server.root}/v1/models"),
        "git-diff": diff,
        "git-history": lambda: workbench.window.run("git.history"),
        "git-compare": partial(of_git, base="HEAD", target="refs/heads/main"),
        "git-blame": partial(of_git, file="a.py", commit=""),
        "git-rebase": of_git,
        "git-task": of_task,
        "ai-diff": review,
        "ai-changes": changes,
        **{page: lambda: workbench.open_single(kind) for page in PAGES},
    }[kind]


def settle(workbench, until=lambda: True, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        # A team's task lasts for as long as its plan waits.
        waiting = any(pane.kind == "team-plan" for pane in workbench.window.panes())
        if (workbench.tasks.idle or waiting) and until():
            return
        time.sleep(0.002)
    assert until(), list(workbench.window.toasts.shown)


def dismiss_questions(workbench):
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, QDialog):
            widget.reject()
    if popup := QApplication.activePopupWidget():
        popup.close()
    for window in workbench.windows:
        for picker in window.findChildren(Picker):
            picker.cancel()


def tidy(workbench, window, root, keep):
    for other in [each for each in workbench.windows if each is not window]:
        other.close_now()
    for pane in window.panes():
        if pane is not keep:
            window.discard(pane)
    if window.space.root != root:
        window.switch_space(Space(workbench.local, root))


def take_keyboard_back(window):
    """As a window manager would, after a dialog or a menu has closed.

    Or Qt decides, a tenth of a second later, that the app lost it, and closes the next menu.
    """
    if QApplication.focusWindow() is not window.windowHandle():
        window.activateWindow()
        QApplication.sync()


class Stage:
    """A window on a small repository, with one kind of tab in front."""

    def __init__(self, workbench, server, repo, kind, caplog):
        self.workbench, self.window, self.kind = workbench, workbench.window, kind
        self._repo, self._caplog, self._front = repo, caplog, None
        self._show = opener(kind, workbench, str(repo), server)

    def reset(self):
        window = self.window
        tidy(self.workbench, window, str(self._repo), self._front)
        take_keyboard_back(window)
        if not window.pane or window.pane is not self._front:
            self._repo.git("checkout", "HEAD", "--", ".")
            self._repo.write("a.py", "def f():\n    return 2\n")
            self._show()
            settle(self.workbench, lambda: (window.pane and window.pane.kind) == self.kind)
            self._front = window.pane

    def check(self, what):
        settle(self.workbench, seconds=3 if self.kind == "team-plan" else PATIENCE)
        dismiss_questions(self.workbench)
        records = self._caplog.records
        assert all(each.levelno < logging.ERROR for each in records), f"{what}\n{self._caplog.text}"


@pytest.fixture
def stage(workbench, scripted, repo, kind, caplog):
    assert set(workbench.kinds) <= set(KINDS)
    desktop = Desktop()
    for scheme in _SCHEMES:
        QDesktopServices.setUrlHandler(scheme, desktop, "open")
    workbench.settings.override(updates.FEED, f"{scripted.root}/feed")
    repo.commit("First", {"a.py": "def f():\n    return 1\n", "a.md": "# A\n", "a.svg": SVG})
    yield Stage(workbench, scripted, repo, kind, caplog)
    for scheme in _SCHEMES:
        QDesktopServices.unsetUrlHandler(scheme)
