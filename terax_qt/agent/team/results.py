"""The changes that a run's tasks have made, kept in the store until they reach the workspace."""

import threading
from collections.abc import Callable, Collection
from typing import NamedTuple

from terax_qt.services.diff.merge import Overlap, merge
from terax_qt.services.store.database import Database


class TaskFileChange(NamedTuple):
    """One file's content before and after a task."""

    before: bytes | None  # None: there was no file
    after: bytes | None
    executable: bool = False  # a new file that can be run


Changes = dict[str, TaskFileChange]  # by path from the root, with `/`


class Results:
    """The changes of a run's finished tasks. Safe on any thread."""

    def __init__(self, database: Database, chat: str, run: str, done: Collection[str]) -> None:
        self._database = database
        self._chat = chat
        self._run = run
        self._lock = threading.Lock()
        self._combined: Changes = {}
        for task, path, change in self._rows():
            if task in done:
                self._combine(path, change)

    @property
    def combined(self) -> Changes:
        """Merge the changes of all tasks that are done."""
        with self._lock:
            return dict(self._combined)

    def draft(self, task: str) -> Changes:
        return {path: change for owner, path, change in self._rows() if owner == task}

    def save(self, task: str, changes: Changes) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM team_changes WHERE run = ? AND task = ?", (self._run, task))
            rows = [(self._chat, self._run, task, path, *one) for path, one in changes.items()]
            db.executemany("INSERT INTO team_changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)

    def accept(self, task: str, changes: Changes, mark_done: Callable[[], object]) -> list[str]:
        """Add a task's changes to the others', or return the paths where they overlap."""
        with self._lock:
            rebased, overlapping = rebase(changes, self._combined)
            if not overlapping:
                self.save(task, rebased)
                mark_done()
                for path, change in rebased.items():
                    self._combine(path, change)
            return overlapping

    def clear(self) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM team_changes WHERE run = ?", (self._run,))

    def _combine(self, path: str, change: TaskFileChange) -> None:
        if first := self._combined.get(path):
            change = TaskFileChange(
                first.before, change.after, first.executable or change.executable
            )
        self._combined[path] = change

    def _rows(self) -> list[tuple[str, str, TaskFileChange]]:
        sql = "SELECT task, path, before, after, executable FROM team_changes WHERE run = ?"
        rows = self._database.query(f"{sql} ORDER BY id", (self._run,))
        return [
            (task, path, TaskFileChange(old, new, bool(runs)))
            for task, path, old, new, runs in rows
        ]


def rebase(changes: Changes, onto: Changes) -> tuple[Changes, list[str]]:
    """`changes` as they would be had they come after `onto`, and the paths where that fails."""
    rebased, overlapping = {}, []
    for path, change in changes.items():
        current = onto[path].after if path in onto else change.before
        try:
            after = merge(change.before, change.after, current)
            rebased[path] = TaskFileChange(current, after, change.executable)
        except Overlap:
            overlapping.append(path)
    return rebased, overlapping
