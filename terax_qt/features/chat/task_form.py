"""The form that gives a task its own branch, worktree and space."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from terax_qt.agent.acp import agents as outside
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import agent as options
from terax_qt.features.chat.links import PANEL, Links
from terax_qt.features.chat.panel import ChatPanel
from terax_qt.services.git.errors import Untrusted
from terax_qt.services.git.task_record import TaskRecord
from terax_qt.shell import coding_agents
from terax_qt.shell.worktrees.creating import Worktrees, setup_key
from terax_qt.ui.dialogs import Choice, Dialog
from terax_qt.ui.trust_question import ask_trust
from terax_qt.ui.widgets import restyle
from terax_qt.ui.workbench import Window

_Worker = str | coding_agents.CodingAgent  # a chat's model, or a program for a pane


def new_task(window: Window, links: Links) -> None:
    workbench, host, folder = window.workbench, window.host, window.root

    def look(_: Cancel) -> tuple[Worktrees, list[str]]:
        settings = workbench.settings
        return Worktrees(host, folder, settings, workbench.trust), outside.installed(host, settings)

    workbench.tasks.run(look, lambda found: TaskForm(window, links, *found), owner=window)


class TaskForm(Dialog):
    """Asks what the task is and who does it, then starts it."""

    def __init__(
        self, window: Window, links: Links, worktrees: Worktrees, models: list[str]
    ) -> None:
        self._window, self._links, self._host = window, links, window.host
        self._workbench = workbench = window.workbench
        self._worktrees = worktrees
        self._workers: dict[str, _Worker] = {"The agent": ""}
        self._workers |= {f"{model}, in the chat": model for model in models}
        in_panes = coding_agents.known(workbench.settings)
        self._workers |= {f"{agent.name}, in a terminal": agent for agent in in_panes}
        self._making = Cancel()
        self.task = QPlainTextEdit(tabChangesFocus=True, placeholderText="What should be done?")
        self.task.setFixedHeight(workbench.themes.px(96))
        self.branch = QLineEdit(placeholderText="Named after the task")
        self.agent = QComboBox()
        self.agent.addItems([*self._workers])
        self.setup = QLineEdit(
            worktrees.setup, placeholderText="None: use this checkout's dependencies"
        )
        body = QWidget()
        form = QFormLayout(body)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Task", self.task)
        form.addRow("Agent", self.agent)
        form.addRow("Branch", self.branch)
        form.addRow("Setup command", self.setup)
        start = Choice("Start", self._start, closes=False)
        super().__init__(
            window, "New task in a worktree", "", (start,), body, lambda: self._making.cancel()
        )
        self.task.setFocus()

    def _start(self) -> None:
        worktrees = self._worktrees
        settings, name = self._workbench.settings, self.branch.text().strip()
        text, worker = self.task.toPlainText().strip(), self._workers[self.agent.currentText()]
        if worktrees.setup != (setup := self.setup.text().strip()):
            worktrees.setup = setup
            every = settings[options.WORKTREE_SETUP] | {
                setup_key(self._host, worktrees.origin): setup
            }
            settings.set(options.WORKTREE_SETUP, {key: it for key, it in every.items() if it})

        shell = self._window.shell
        user = shell.environment() if shell and shell.host is self._host else None
        virtualenv = user.variables.get("VIRTUAL_ENV", "") if user else ""

        def make(cancel: Cancel) -> TaskRecord:
            if not (coding_agents.checked_task(text) or name):
                raise TeraxError("Describe the task, or name its branch.")
            return worktrees.create(name or worktrees.free_name(text), text, cancel, virtualenv)

        self._say("Running the setup command…" if setup else "Making the worktree…", busy=True)
        self._making = self._workbench.tasks.run(
            make, partial(self._open, worker, text), self._refuse, owner=self
        )

    def _open(self, worker: _Worker, text: str, task: TaskRecord) -> None:
        window, workbench = self._window, self._workbench
        self.accept()
        workbench.make_active(window)
        workbench.open_folder(self._host, task.root)
        window.space.name = task.branch
        window.refresh()
        if isinstance(worker, str):
            panel = window.show_panel(PANEL)
            assert isinstance(panel, ChatPanel)
            view = panel.chats.open(model=worker)
            if text:
                view.ask(text, [])
        else:
            panes = self._links.coding_agents_for(window, window.space, Cancel())
            work = coding_agents.Assignment(worker, task.root, text, task.branch)
            workbench.tasks.run(partial(panes.start, work, False))

    def _refuse(self, error: Exception) -> None:
        self._say(describe(error), busy=False)
        if isinstance(error, Untrusted):
            ask_trust(self._workbench, self._host, self._worktrees.origin, str(error), self._start)

    def _say(self, text: str, busy: bool) -> None:
        self.buttons["Start"].setEnabled(not busy)
        restyle(self.message, tone="muted" if busy else "error")
        self.message.setText(text)
        self.message.setVisible(bool(text))
