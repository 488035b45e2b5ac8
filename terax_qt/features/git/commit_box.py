"""The commit message, and the buttons that draft and commit it."""

from collections.abc import Callable
from functools import partial

import shiboken6
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.features.git.change_commands import stage_everything
from terax_qt.features.git.sources import WindowSource
from terax_qt.features.git.task import task
from terax_qt.features.git.tracker import Tracker
from terax_qt.services.git import commit as commits
from terax_qt.services.git.errors import GitError
from terax_qt.services.git.job import Job
from terax_qt.services.git.names import printable
from terax_qt.services.git.repository import Repository
from terax_qt.services.git.status import read_status
from terax_qt.shell.safety.secret_paths import secret_reason
from terax_qt.ui import steps
from terax_qt.ui.widgets import STRETCH, Button, IconButton, Label, column, restyle, row

MIN_LINES, MAX_LINES = 2, 10
_DRAFT_TOKENS = 1024


def _draft_key(root: str) -> str:
    return f"commit message {root}"


class _NothingStaged(GitError):
    pass


def _require_staged(job: Job) -> None:
    """The panel's status lags behind a change that was staged a moment ago."""
    status = read_status(job.repository, job.cancel)
    if not (status.changes["staged"] or status.operation):
        if any(status.changes.values()):
            raise _NothingStaged("Nothing is staged")
        raise GitError("There is nothing to commit.")


class CommitBox(QWidget):
    """Edits a commit message and commits it."""

    def __init__(self, source: WindowSource) -> None:
        super().__init__()
        self._source = source
        self._root = ""
        self._offered = ""  # the text that was put there for the user, who may have changed it
        self._drafting: Cancel | None = None
        keys = QKeySequence("Ctrl+Return").toString(QKeySequence.SequenceFormat.NativeText)
        self.message = QPlainTextEdit(
            placeholderText=f"Message ({keys.replace('Return', 'Enter')})"
        )
        self.message.setAccessibleName("Commit message")
        self.message.setTabChangesFocus(True)
        self.message.installEventFilter(self)
        self.amend = QCheckBox("Amend")
        self.draft_button = IconButton(
            "sparkle", "Draft a message from the staged changes", self.draft
        )
        self.commit_button = Button("Commit", self.commit, look="primary")
        self.problem = Label("", "error", "small", wrap=True, selectable=True)
        self.output = QPlainTextEdit(readOnly=True)
        self.output.setAccessibleName("Git's output")
        self.output.setMaximumHeight(source.workbench.themes.px(140))
        restyle(self.output, mono=True)
        buttons = row(self.amend, STRETCH, self.draft_button, self.commit_button)
        self.setLayout(
            column(
                self.message, buttons, self.problem, self.output, margins=(8, 0, 8, 8), spacing=6
            )
        )
        self.setFocusProxy(self.message)
        self.message.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.message.textChanged.connect(self._remember)
        self.amend.toggled.connect(self._on_amend)
        source.changed.connect(self._follow)
        source.progressed.connect(self._follow)
        self._complain(None)
        self._follow()
        self._fit()

    def commit(self) -> None:
        tracker, message = self._source.tracker, self.message.toPlainText()
        if not tracker or not self.commit_button.isEnabled():
            return
        amend, status = self.amend.isChecked(), tracker.status
        self._complain(None)
        if not message.strip():
            self._complain(GitError("Write a commit message first."))
            self.message.setFocus()
        elif status and status.changes["conflicted"]:
            self._complain(GitError("Resolve and stage the conflicted files first."))
        else:
            task(self._commit)(tracker, message, amend)

    def draft(self) -> None:
        """Have a model draft the message, or stop it if it is already doing so."""
        if self._drafting:
            self._drafting.cancel()
            self._set_drafting(None)
        elif tracker := self._source.tracker:
            self._complain(None)
            work = partial(self._ask_model, tracker.repository)
            self._set_drafting(
                self._source.workbench.tasks.run(
                    work, self._drafted, self._draft_failed, owner=self
                )
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (
            isinstance(event, QKeyEvent)
            and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.commit()
        event.accept()
        return True

    async def _commit(self, tracker: Tracker, message: str, amend: bool) -> None:
        window, key = self._source.window, _draft_key(tracker.repository.root)
        space = window.space

        def work(prepare: Callable[[Job], object], job: Job) -> None:
            prepare(job)
            commits.commit(job, message, amend)

        try:
            try:
                check = (lambda _: None) if amend else _require_staged
                await tracker.operations.run(partial(work, check), "Committing")
            except _NothingStaged as error:
                question, yes = "Commit every change, untracked files too?", "Stage all and commit"
                await steps.confirm(window, str(error), question, yes, "primary")
                await tracker.operations.run(partial(work, stage_everything), "Committing")
        except (TeraxError, OSError) as error:
            if not shiboken6.isValid(self):
                raise
            self._complain(error)
            return
        if shiboken6.isValid(self):
            if space.kept.get(key) == message:
                window.keep(space, key, "")
            if self.message.toPlainText() == message:
                self.message.clear()
            self.amend.setChecked(False)

    def _ask_model(self, repository: Repository, cancel: Cancel) -> str:
        from terax_qt.shell.secrets.scan import learn_secrets

        staged = read_status(repository, cancel).changes["staged"]
        if not staged:
            raise GitError("Stage some changes first: the message is drafted from them.")
        readable = [
            c
            for c in staged
            if not any(secret_reason(name) for name in (c.name, c.old_name) if name)
        ]
        learn_secrets(repository.host, repository.root)
        prompt = commits.draft_prompt(repository, staged, readable)
        gateway = self._source.workbench.gateway
        reply = gateway.ask(
            prompt, commits.DRAFT_INSTRUCTIONS, max_tokens=_DRAFT_TOKENS, cancel=cancel
        )
        if draft := commits.clean_draft(reply):
            return draft
        raise GitError("The model gave no message. Try again.")

    def _drafted(self, draft: str) -> None:
        self._set_drafting(None)
        self.message.selectAll()  # as an edit, so that Undo brings back what was typed
        self.message.insertPlainText(draft)
        self.message.setFocus()

    def _draft_failed(self, error: Exception) -> None:
        self._set_drafting(None)
        self._complain(error)

    def _set_drafting(self, cancel: Cancel | None) -> None:
        self._drafting = cancel
        self.draft_button.set_icon("stop" if cancel else "sparkle")
        self.draft_button.set_label("Drafting…" if cancel else "")

    def _complain(self, error: Exception | None) -> None:
        output = error.output.strip() if isinstance(error, GitError) else ""
        self.problem.setText(printable(describe(error)) if error else "")
        self.problem.setVisible(error is not None)
        self.output.setPlainText(output)
        self.output.setVisible(bool(output))

    def _on_amend(self, amending: bool) -> None:
        tracker = self._source.tracker
        if not amending:
            self._offer("")
        elif tracker:
            self._source.workbench.tasks.run(
                lambda _: commits.last_message(tracker.repository),
                lambda last: self._offer(last if self.amend.isChecked() else ""),
                owner=self,
            )

    def _offer(self, text: str) -> None:
        if text != self._offered and self.message.toPlainText() in ("", self._offered):
            self.message.setPlainText(text)
        self._offered = text

    def _follow(self) -> None:
        tracker = self._source.tracker
        root, status = (tracker.repository.root, tracker.status) if tracker else ("", None)
        if root != self._root:
            self._root, self._offered = root, ""
            self.message.setPlainText(self._source.window.space.kept.get(_draft_key(root), ""))
            self.amend.setChecked(False)
            self._complain(None)
            if self._drafting:
                self.draft()
        self.amend.setEnabled(bool(status and status.commit))
        self.commit_button.setEnabled(
            bool(tracker and not tracker.operations.progress.startswith("Committing"))
        )
        if status and not self.amend.isChecked():
            self._offer(printable(status.operation.message) if status.operation else "")

    def _remember(self) -> None:
        window = self._source.window
        window.keep(window.space, _draft_key(self._root), self.message.toPlainText())

    def _fit(self) -> None:
        lines = max(MIN_LINES, min(round(self.message.document().size().height()), MAX_LINES))
        self.message.setFixedHeight(
            lines * self.fontMetrics().lineSpacing() + self._source.workbench.themes.px(22)
        )
