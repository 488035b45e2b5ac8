"""One coding agent in one terminal: typed at the first prompt, and followed until it ends."""

import itertools
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from terax_qt.core import wording
from terax_qt.core.errors import TeraxError
from terax_qt.features.terminal import states
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.shell.coding_agents import Assignment
from terax_qt.ui.widgets import STRETCH, ElidedLabel, Glyph, Label, Surface, restyle, row
from terax_qt.vt.blocks.block import Block

# A startup file that ends in `exec fish` never lets a prompt be reported.
PROMPT_PATIENCE_MS = 5000
_numbers = itertools.count(1)


class AgentRun(QObject):
    """Types the agent's command into the shell, and knows whether it still runs."""

    def __init__(
        self, model: TerminalModel, assignment: Assignment, report: Callable[[Exception], None]
    ) -> None:
        super().__init__(model)
        self.assignment, self._model, self._report = assignment, model, report
        self.number = next(_numbers)
        self.name = model.name = f"{assignment.agent.name} {self.number}"
        self._typed = bool(model.plan.kept)
        self._block: Block | None = None
        model.tracker.started.connect(self._claim)
        model.prompt_drawn.connect(self._type)
        model.started.connect(self._on_shell_started)

    @property
    def starting(self) -> bool:
        return not self._typed or (self._model.tracker.heard and not self._block)

    @property
    def running(self) -> bool:
        if self._model.tracker.heard:
            return bool(self._block and self._block.running)
        return self._typed and self._model.job() is not None

    def _claim(self, block: Block) -> None:
        """Take the first command after our typing for the agent. On the reader thread."""
        if self._typed and not self._block:
            self._block, interactive = block, self.assignment.agent.interactive
            self._model.activity.begin(True, "idle" if interactive else "working")

    def _on_shell_started(self) -> None:
        QTimer.singleShot(PROMPT_PATIENCE_MS * self._model.launcher.integrated, self, self._type)

    def _type(self) -> None:
        if self._typed:
            return
        self._typed, model = True, self._model
        try:
            line = self.assignment.agent.line(model.shell, self.assignment.task)
        except TeraxError as error:
            self._report(error)
            return
        model.activity.begin(is_agent=True)
        model.session.write(f"{line}\r".encode(errors="replace"))


class AgentStrip(Surface):
    """The strip above an agent's terminal, with its name, state and branch."""

    def __init__(self, model: TerminalModel, branch: str) -> None:
        super().__init__("panel", line="bottom")
        self._activity = model.activity
        self._sign, self._state = Glyph("robot", scale=1.1), Label("", "muted", "small")
        self._message = ElidedLabel("", "muted", "small")
        name, where = Label(model.name, size="small"), ElidedLabel(branch, "muted", "small")
        parts = (self._sign, name, self._state, self._message, STRETCH, where)
        self.setLayout(row(*parts, margins=(10, 4, 12, 4), spacing=8))
        model.changed.connect(self._show)

    def _show(self) -> None:
        status = self._activity.status
        look = states.LOOKS[status.state]
        self._sign.set_icon(look.icon, look.tone)
        self._state.setText(look.words)
        restyle(self._state, tone=look.tone)
        self._message.setText(wording.one_line(status.message, 200))
