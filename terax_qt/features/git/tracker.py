"""The live status of one worktree, shared by all that show it. Lives on the GUI thread."""

import logging
import re
import time
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.git.marks import decorations
from terax_qt.features.git.operations import Operations
from terax_qt.hosts.base import Host, Watch, is_inside
from terax_qt.services.git.discard import FOLDER
from terax_qt.services.git.journal import SCRATCH_INDEX
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import Status, read_status
from terax_qt.ui.requests import Decoration
from terax_qt.ui.workbench import Workbench

SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS = 100, 2000
# In the git folder. A refresh touches some of these itself, and must not lead to another.
_NO_NEWS = re.compile(
    r"(worktrees/[^/]+/)?"
    rf"((objects|logs|lfs|fsmonitor--daemon|{FOLDER})(/|$)|{SCRATCH_INDEX}|sharedindex[._])"
)
log = logging.getLogger(__name__)


class Tracker(QObject):
    """Refreshes a worktree's status when its files change."""

    changed = Signal()  # `status` or `problem`
    refreshed = Signal()  # also when both stayed the same, as a file's content may not have
    git_changed = Signal()  # the index or a ref, perhaps
    unused = Signal()

    def __init__(self, workbench: Workbench, repository: Repository) -> None:
        super().__init__(workbench)
        self.workbench = workbench
        self.repository = repository
        self.status: Status | None = None
        self.problem: Exception | None = None
        self.operations = Operations(workbench, repository, self)
        self.operations.ran.connect(self.refresh)
        self._users = 0
        self._closed = self._fully_watched = False
        self._git_news = False
        self._reading: Cancel | None = None
        self._watches: list[Watch] = []
        self._lane = ("git status", repository.host.name, repository.root)
        self._pause = QTimer(self, singleShot=True, interval=SHORTEST_PAUSE_MS)
        self._pause.timeout.connect(self._read_when_free)
        self._last_read = 0.0
        workbench.trust_changed.connect(self.refresh)
        # Read again once watching has begun, which takes a while in a large tree.
        workbench.tasks.run(lambda _: self._watch(), lambda _: self._soon(False), owner=self)

    def hold(self) -> None:
        self._users += 1

    def release(self) -> None:
        self._users -= 1
        if not self._users:
            self.unused.emit()

    def command_ended(self, host: Host, folder: str) -> None:
        """Refresh if it ran in this worktree. For one that ran elsewhere, watching is enough."""
        root = self.repository.root
        concerned = not self._fully_watched or is_inside(host.paths, folder, root)
        if host is self.repository.host and concerned:
            self.refresh()

    def close(self) -> None:
        self._closed = True
        self._pause.stop()
        if self._reading:
            self._reading.cancel()
        while self._watches:
            self._watches.pop().close()
        self.workbench.decorations.replace(self.repository.host, self.repository.root, {})

    def refresh(self) -> None:
        """Read the status now, in place of a read that is under way."""
        self._git_news = True
        self._read()

    def _read(self) -> None:
        if self._closed:
            return
        if self._reading:
            self._reading.cancel()
        self._pause.stop()
        git_news, started = self._git_news, time.monotonic()
        self._reading = self.workbench.tasks.run(
            partial(self._status, self.status),
            partial(self._show, git_news, started),
            self._fail,
            owner=self,
            lane=self._lane,
        )

    def _status(
        self, known: Status | None, cancel: Cancel
    ) -> tuple[Status, dict[str, Decoration]] | None:
        repository = self.repository
        repository.git.trusted = self.workbench.trust.covers(repository.host, repository.root)
        status = read_status(repository, cancel)
        return None if status == known else (status, decorations(repository, status))

    def _show(
        self, git_news: bool, started: float, found: tuple[Status, dict[str, Decoration]] | None
    ) -> None:
        now = time.monotonic()
        # A build that keeps writing ignored files must not keep git running without a break.
        fruitless = not found and started - self._last_read < 2 * LONGEST_PAUSE_MS / 1000
        pause = (
            min(2 * self._pause.interval(), LONGEST_PAUSE_MS) if fruitless else SHORTEST_PAUSE_MS
        )
        waiting = self._pause.isActive()
        self._pause.setInterval(max(pause, round(1000 * (now - started))))
        self._last_read, self._reading, self.problem = now, None, None
        self._git_news &= waiting or not git_news
        if found:
            self.status, marks = found
            self.workbench.decorations.replace(self.repository.host, self.repository.root, marks)
            self.changed.emit()
        self.refreshed.emit()
        if git_news:
            self.git_changed.emit()

    def _fail(self, error: Exception) -> None:
        self._reading, self.status, self.problem = None, None, error
        self.workbench.decorations.replace(self.repository.host, self.repository.root, {})
        self.changed.emit()

    def _soon(self, git_news: bool) -> None:
        self._git_news |= git_news
        if not (self._closed or self._pause.isActive()):
            rested = time.monotonic() - self._last_read > 2 * LONGEST_PAUSE_MS / 1000
            self._pause.start(SHORTEST_PAUSE_MS if rested or git_news else self._pause.interval())

    def _read_when_free(self) -> None:
        if self._reading:
            self._pause.start()
        else:
            self._read()

    def _watch(self) -> None:
        repository, host = self.repository, self.repository.host
        # A home folder kept in git holds far too much to watch; commands still refresh it.
        folders = [] if repository.root == host.home else [repository.root]
        if not (folders and is_inside(host.paths, repository.common_dir, repository.root)):
            folders.append(repository.common_dir)
        for folder in folders:
            try:
                self._watches.append(host.watch(folder, self._on_paths, recursive=True))
            except OSError as error:
                log.warning("Changes in %s are not watched: %s", folder, describe(error))
        self._fully_watched = repository.root in folders and len(self._watches) == len(folders)
        while self._closed and self._watches:
            self._watches.pop().close()

    def _on_paths(self, paths: set[str]) -> None:
        """Note changed paths, on the watcher's thread."""
        style, git_folder = self.repository.host.paths, self.repository.common_dir
        news = git_news = False
        for path in paths:
            if not is_inside(style, path, git_folder):
                news = True
                git_news |= path == self.repository.root
            elif not path.endswith(".lock"):
                name = style.relpath(path, git_folder).replace(style.sep, "/")
                git_news |= not _NO_NEWS.match(name)
        if news or git_news:
            self.workbench.tasks.post(partial(self._soon, git_news), self)
