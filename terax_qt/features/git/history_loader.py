"""Keeps a commit list filled: streams the log into it, and swaps in a new one when refs move."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.features.git.commit_list import CommitList
from terax_qt.features.git.sources import Source
from terax_qt.services.git.details import former_names
from terax_qt.services.git.history import History, HistoryQuery
from terax_qt.services.git.repository import Repository

GROWTH_MS = 100


class HistoryLoader(QObject):
    """Loads a repository's commits on a worker."""

    changed = Signal()  # the number of rows, `loading` or `problem`

    def __init__(self, source: Source, commits: CommitList) -> None:
        super().__init__(commits)
        self.query = HistoryQuery()
        self.names: set[str] = set()  # all that the query's file was ever called
        self.started = False
        self.problem: Exception | None = None
        self._source, self._commits = source, commits
        self._history = commits.history
        self._refs: bytes | None = None
        self._task: Cancel | None = None
        self._wanted = ""  # the commit to select again, once it has arrived
        self._searched = 0
        self._top = 0
        self._top_commit = ""  # which stays at the top, whatever comes above it
        self._reveals = False
        self._growth = QTimer(self, interval=GROWTH_MS)
        self._growth.timeout.connect(self._grow)

    @property
    def loading(self) -> bool:
        return self._task is not None

    def load(self, query: HistoryQuery) -> None:
        tracker, commits = self._source.tracker, self._commits
        same, self.query = query == self.query, query
        if not tracker:
            return
        self.started = True
        if self._task:
            self._task.cancel()
        self._top = commits.verticalScrollBar().value() if same else 0
        self._top_commit = commits.history.commit(self._top).id if self._top else ""
        if not self._reveals:
            is_chosen = same and commits.current > 0
            self._wanted = commits.history.commit(commits.current).id if is_chosen else ""
        self._history, self._searched, self.problem = History(query), 0, None
        work = partial(self._read, tracker.repository, self._history)
        self._task = self._source.workbench.tasks.run(work, self._finish, self._finish, owner=self)
        self.changed.emit()

    def go_to(self, commit_id: str, query: HistoryQuery) -> None:
        self._wanted, self._reveals = commit_id, True
        self._commits.selectionModel().clear()
        if query != self.query:
            self.load(query)
        elif self.started:
            self._searched = 0
            self._grow()

    def reload_if_moved(self) -> None:
        if not self.started:
            self.load(self.query)
        elif tracker := self._source.tracker:

            def compare(refs: bytes) -> None:
                if refs != self._refs and not (self._refs is None and self.loading):
                    self.load(self.query)

            self._source.workbench.tasks.run(
                lambda _: _refs(tracker.repository), compare, lambda _: None, owner=self
            )

    def _read(self, repository: Repository, history: History, cancel: Cancel) -> None:
        """Stream the log into the list, on a worker."""
        self._refs = _refs(repository)
        file = history.query.file
        self.names = former_names(repository, file) if file else set()
        announced = False

        def on_growth() -> None:
            nonlocal announced
            if not announced:
                announced = True
                self._source.workbench.tasks.post(self._start_growing, self)

        history.load(repository, cancel, on_growth)

    def _start_growing(self) -> None:
        if self.loading:
            self._growth.start()
            self._grow()

    def _finish(self, problem: Exception | None) -> None:
        self._task, self.problem = None, problem
        self._growth.stop()
        self._grow()

    def _grow(self) -> None:
        history, commits = self._history, self._commits
        count = len(history)
        if commits.history is history:
            commits.grow_to(count)
        elif (top := self._new_top(count)) is not None:
            commits.show_history(history)
            commits.updateGeometries()
            commits.verticalScrollBar().setValue(top)
        if commits.history is history and commits.current < 0 and commits.count:
            found = history.find(self._wanted, self._searched) if self._wanted else 0
            self._searched = commits.count
            if found is not None and found >= commits.count:
                commits.grow_to(len(history))
            if found is not None or not self.loading:
                top = commits.verticalScrollBar().value()
                commits.select(found or 0)
                if not self._reveals:
                    commits.verticalScrollBar().setValue(top)
                self._reveals = False
        self.changed.emit()

    def _new_top(self, count: int) -> int | None:
        """The row for the top of the new list, once it and a screen after it have arrived."""
        if not self._top:
            return 0 if count or not self.loading else None
        top = self._history.find(self._top_commit, max(0, self._top - 10_000))
        if not self.loading:
            return self._top if top is None else top
        return top if top is not None and count > top + 100 else None


def _refs(repository: Repository) -> bytes:
    head = (repository.state_file("HEAD") or "").encode(errors="replace")
    return head + repository.git.read("show-ref", "--head", ok=(0, 1))
