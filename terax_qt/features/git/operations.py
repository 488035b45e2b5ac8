"""Runs what changes a repository, one thing at a time: trust, progress, questions and failure."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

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
from terax_qt.ui.steps import Step
from terax_qt.ui.trust_question import ask_trust
from terax_qt.ui.workbench import Workbench

T = TypeVar("T")
_NETWORK: tuple[object, ...] = (remotes.fetch, remotes.push)


class Operations(QObject):
    """Queues and runs the git commands that change a repository."""

    changed = Signal()  # `progress`
    ran = Signal()  # git is done, so the repository may have changed

    def __init__(self, workbench: Workbench, repository: Repository, parent: QObject) -> None:
        super().__init__(parent)
        self.pending = 0
        self._workbench, self._repository = workbench, repository
        self._running: dict[Cancel, str] = {}
        self._question: dialogs.Dialog | None = None

    @property
    def progress(self) -> str:
        """The progress of the running operation, or an empty string."""
        return next(iter(self._running.values()), "")

    def cancel(self) -> None:
        for cancel in list(self._running):
            cancel.cancel()

    async def run(self, work: Callable[[Job], T], title: str = "") -> T:
        """Run `work` after the writes before it, asking for trust if git would need that.

        With a `title` it shows progress and can be cancelled. Without one, it always finishes.
        """
        repository = self._repository
        try:
            return await self._attempt(work, title)
        except Untrusted as error:
            ask = partial(ask_trust, self._workbench, repository.host, repository.root, str(error))
        await Step[None](lambda done, fail: ask(partial(done, None), partial(fail, Cancelled())))
        return await self._attempt(work, title)

    async def _attempt(self, work: Callable[[Job], T], title: str) -> T:
        repository, tasks, cancel = self._repository, self._workbench.tasks, Cancel()
        local_work_done = threading.Event()

        def say(line: str) -> None:
            if cancel in self._running:
                self._running[cancel] = f"{title}: {line}"
                self.changed.emit()

        def attempt(quitting: Cancel) -> tuple[T] | None:
            if work in _NETWORK:
                local_work_done.wait()  # a push right after a commit is meant to include it
            repository.git.trusted = self._workbench.trust.covers(repository.host, repository.root)
            job = Job(repository, cancel, tasks.forwarder(say, self), partial(self._ask, cancel))
            with contextlib.suppress(Cancelled), quitting.interrupting(cancel.cancel):
                return (work(job),)
            return None

        self.pending += 1
        if title:
            self._running[cancel] = f"{title}…"
            self.changed.emit()
        # A slow network must not hold up staging or a commit.
        lane: tuple[str, ...] = ("git write", repository.host.name, repository.root)
        if work in _NETWORK:
            tasks.run(lambda _: local_work_done.set(), lane=lane, must_finish=True)
            lane += ("network",)
        begin = partial(tasks.run, attempt, lane=lane, must_finish=not title)
        try:
            outcome = await Step[tuple[T] | None](begin)
        except Exception:  # not `finally`, which would also run when a quit drops the coroutine
            self._end(cancel)
            raise
        self._end(cancel)
        if outcome is None:
            raise Cancelled
        return outcome[0]

    def report(self, error: Exception) -> None:
        output = error.output.strip() if isinstance(error, GitError) else ""
        text = printable(describe(error))

        def show_output() -> None:
            dialogs.ask(self._workbench.window, "Git's output", text, detail=output)

        self._workbench.toast(text, "error", ("Details", show_output) if "\n" in output else None)

    def _end(self, cancel: Cancel) -> None:
        self.pending -= 1
        if self._running.pop(cancel, None):
            if self._question and shiboken6.isValid(self._question):
                self._question.reject()
            self.changed.emit()
        self.ran.emit()

    def _ask(self, cancel: Cancel, question: str) -> str | None:
        """Put git's question to the user and wait, on a worker, for an answer or a cancellation."""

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
