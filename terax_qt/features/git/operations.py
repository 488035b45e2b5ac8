"""Runs what changes a repository, one thing at a time: trust, progress, questions and failure."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, describe
from terax_qt.services.git import remotes
from terax_qt.services.git.errors import GitError, Untrusted
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import printable
from terax_qt.services.git.repository import Repository
from terax_qt.ui import dialogs
from terax_qt.ui.trust_question import ask_trust
from terax_qt.ui.workbench import Workbench

T = TypeVar("T")
_NETWORK: tuple[object, ...] = (remotes.fetch, remotes.push)


class Operations(QObject):
    changed = Signal()  # `progress`
    began = Signal()
    ran = Signal()  # git is done, so the repository may have changed
    ended = Signal()  # and so are the callbacks

    def __init__(self, workbench: Workbench, repository: Repository, parent: QObject) -> None:
        super().__init__(parent)
        self.pending = 0
        self._workbench, self._repository = workbench, repository
        self._running: dict[Cancel, str] = {}
        self._question: dialogs.Dialog | None = None

    @property
    def progress(self) -> str:
        """Of the long operation that runs now; empty when there is none."""
        return next(iter(self._running.values()), "")

    def cancel(self) -> None:
        for cancel in list(self._running):
            cancel.cancel()

    def run(
        self,
        work: Callable[[Job], T],
        then: Callable[[T], object] | None = None,
        title: str = "",
        on_error: Callable[[Exception], object] | None = None,
        owner: QObject | None = None,
    ) -> None:
        """With a `title` it shows progress and can be cancelled; without, it always finishes.

        The end of `owner` silences the callbacks, but does not stop the work.
        """
        repository, tasks, cancel = self._repository, self._workbench.tasks, Cancel()

        def say(line: str) -> None:
            if cancel in self._running:
                self._running[cancel] = f"{title}: {line}"
                self.changed.emit()

        job = Job(
            repository,
            cancel,
            lambda line: tasks.post(partial(say, line), self),
            partial(self._ask, cancel),
        )

        def attempt(quitting: Cancel) -> tuple[Any, Exception | None]:
            if work in _NETWORK:
                local_work_done.wait()  # a push right after a commit is meant to include it
            repository.git.trusted = self._workbench.trust.covers(repository.host, repository.root)
            try:
                with quitting.interrupting(cancel.cancel):
                    return work(job), None
            except (Cancelled, Untrusted) as stop:
                return None, stop

        def finish(outcome: tuple[Any, Exception | None]) -> None:
            result, error = outcome
            self._end(cancel)
            if isinstance(error, Untrusted):
                retry = partial(self._retry, work, then, title, on_error, owner)
                ask_trust(self._workbench, repository.host, repository.root, str(error), retry)
            elif not error and then and shiboken6.isValid(owner or self):
                then(result)
            self.ended.emit()

        def fail(error: Exception) -> None:
            self._end(cancel)
            if on_error and shiboken6.isValid(owner or self):
                on_error(error)
            else:
                self.report(error)
            self.ended.emit()

        self.began.emit()
        local_work_done = threading.Event()
        self.pending += 1
        if title:
            self._running[cancel] = f"{title}…"
            self.changed.emit()
        # A slow network must not hold up staging or a commit.
        lane: tuple[str, ...] = ("git write", repository.host.name, repository.root)
        if work in _NETWORK:
            tasks.run(lambda _: local_work_done.set(), lane=lane, must_finish=True)
            lane += ("network",)
        tasks.run(attempt, finish, fail, lane=lane, must_finish=not title)

    def report(self, error: Exception) -> None:
        output = error.output.strip() if isinstance(error, GitError) else ""
        text = printable(describe(error))

        def show_output() -> None:
            dialogs.ask(self._workbench.window, "Git's output", text, detail=output)

        self._workbench.toast(text, "error", ("Details", show_output) if "\n" in output else None)

    def _retry(self, *arguments: Any) -> None:
        if shiboken6.isValid(self):
            self.run(*arguments)

    def _end(self, cancel: Cancel) -> None:
        self.pending -= 1
        if self._running.pop(cancel, None):
            if self._question and shiboken6.isValid(self._question):
                self._question.reject()
            self.changed.emit()
        self.ran.emit()

    def _ask(self, cancel: Cancel, question: str) -> str | None:
        """On a worker, until the user answers or the operation is cancelled."""

        def show(answer: Callable[[str | None], None]) -> None:
            self._question = dialogs.prompt(
                self._workbench.window,
                "Git needs an answer",
                answer,
                text=question,
                secret=not (question.startswith("Username") or "(yes/no" in question),
                on_cancel=partial(answer, None),
            )

        with contextlib.suppress(Cancelled):
            return self._workbench.tasks.wait_for_answer(show, cancel)
        return None
