"""The launcher: which agent, how many, where, and with what task."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.features.terminal.coding_agents.start import open_panes
from terax_qt.hosts.base import absolute, shorten
from terax_qt.services.git.errors import Untrusted
from terax_qt.services.git.runner import top_level
from terax_qt.shell import coding_agents
from terax_qt.shell.coding_agents import MAX_PANES, Assignment, CodingAgent
from terax_qt.ui.dialogs import Choice, Dialog
from terax_qt.ui.trust_question import ask_trust
from terax_qt.ui.widgets import restyle
from terax_qt.ui.workbench import Window

ANY_COMMAND = "Any command"


class LauncherForm(Dialog):
    """The dialog that starts coding agents in panes."""

    def __init__(self, window: Window) -> None:
        self._window, self._host, self._root = window, window.host, window.root
        self._agents = {each.name: each for each in coding_agents.known(window.workbench.settings)}
        self.agent, self.count = QComboBox(), QComboBox()
        self.agent.addItems([*self._agents, ANY_COMMAND])
        self.count.addItems([str(number + 1) for number in range(MAX_PANES)])
        self.command = QLineEdit(placeholderText="As you would type it")
        self.folder = QLineEdit(shorten(self._host, self._root))
        self.task = QPlainTextEdit(tabChangesFocus=True)
        self.task.setPlaceholderText("Optional. Every pane gets the same task.")
        self.task.setFixedHeight(window.workbench.themes.px(84))
        self.worktrees = QCheckBox("Give each its own git worktree")
        body = QWidget()
        form = QFormLayout(body)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Agent", self.agent)
        form.addRow("Command", self.command)
        form.addRow("Task", self.task)
        form.addRow("Folder", self.folder)
        form.addRow("Panes", self.count)
        form.addRow("", self.worktrees)
        self.agent.currentTextChanged.connect(self._fill_command)
        self._fill_command(self.agent.currentText())
        start = Choice("Start", self._start, closes=False)
        super().__init__(window, "Start coding agents", "", (start,), body)
        self.agent.setFocus()

    def _fill_command(self, name: str) -> None:
        self.command.setText(self._agents[name].command if name in self._agents else "")

    def _start(self) -> None:
        workbench, host = self._window.workbench, self._host
        chosen, command = self._agents.get(self.agent.currentText()), self.command.text().strip()
        folder = absolute(host, self.folder.text().strip(), self._root)
        task, count = self.task.toPlainText(), self.count.currentIndex() + 1
        apart = self.worktrees.isChecked()

        def assign(cancel: Cancel) -> list[Assignment]:
            if not command:
                raise TeraxError("Name the command to run.")
            if not ((info := host.stat(folder)) and info.kind == "folder"):
                raise TeraxError(f"There is no folder {folder}")
            plain = CodingAgent(host.paths.basename(command.split()[0]), command, interactive=False)
            agent = chosen._replace(command=command) if chosen else plain
            assignment = Assignment(agent, folder, coding_agents.checked_task(task))
            if not apart:
                return [assignment] * count
            settings, trust = workbench.settings, workbench.trust
            return coding_agents.in_worktrees(host, assignment, count, settings, trust, cancel)

        self._say("Making worktrees…" if apart else "", busy=True)
        workbench.tasks.run(assign, self._open, partial(self._refuse, folder), owner=self)

    def _open(self, assignments: list[Assignment]) -> None:
        if self.isVisible():
            self.accept()
            open_panes(self._window, self._host, assignments)

    def _refuse(self, folder: str, error: Exception) -> None:
        workbench, host = self._window.workbench, self._host
        self._say(describe(error), busy=False)
        if isinstance(error, Untrusted):
            again = partial(workbench.tasks.post, self._start, self)
            workbench.tasks.run(
                lambda _: top_level(host, folder),
                lambda root: ask_trust(workbench, host, root, str(error), again),
                owner=self,
            )

    def _say(self, text: str, busy: bool) -> None:
        self.buttons["Start"].setEnabled(not busy)
        restyle(self.message, tone="muted" if busy else "error")
        self.message.setText(text)
        self.message.setVisible(bool(text))
