"""What can be done with a block. The hover bar, the context menu and the actions share it."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication

from terax_qt.core import wording
from terax_qt.core.errors import TeraxError
from terax_qt.core.records import Attachment
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.blocks.block import OMITTED, Block

_HEAD_CHARS, _TAIL_CHARS = 4000, 12_000


class BlockCommands:
    """Copies, reruns and attaches the blocks of one terminal."""

    def __init__(self, model: TerminalModel, view: TerminalView, workbench: Workbench) -> None:
        self._model, self._view, self._workbench = model, view, workbench

    def attempt(self, command: Callable[[Block], None], block: Block | None) -> None:
        """Run one of the other methods for a button or menu entry, and show its error."""
        try:
            if block:
                command(block)
        except TeraxError as error:
            self._workbench.report(error)

    def copy_command(self, block: Block) -> None:
        self._copy(block.command, "command")

    def copy_output(self, block: Block) -> None:
        self._copy(self._model.tracker.output(block), "output")

    def rerun(self, block: Block) -> None:
        model = self._model
        if block.machine != model.tracker.machine:
            raise TeraxError("That command ran on a different machine from this prompt.")
        if not model.tracker.at_prompt:
            raise TeraxError("This terminal is busy. Wait for its prompt, or stop the command.")
        model.clear_line()
        model.session.paste(" " * block.off_record + block.command)
        self._view.replay("\r")
        self._view.setFocus()
        model.note_input()

    def attach(self, block: Block) -> None:
        self._workbench.requests.attach.emit(self._attachment(block))

    def explain(self, block: Block) -> None:
        fix = "Explain why this command failed, and fix it."
        question = fix if block.failed else "Explain this output."
        self._workbench.requests.ask_agent.emit(question, [self._attachment(block)])

    def _copy(self, text: str, name: str) -> None:
        if not text:
            raise TeraxError(f"There is no {name} to copy.")
        QGuiApplication.clipboard().setText(text)
        self._workbench.toast(f"Copied the {name}", "success")

    def _attachment(self, block: Block) -> Attachment:
        if self._model.private:
            raise TeraxError("The agent cannot see a private terminal.")
        command, cwd, exit_code, output = self._model.record(block)
        if len(output) > _HEAD_CHARS + _TAIL_CHARS:
            output = f"{output[:_HEAD_CHARS]}\n{OMITTED}\n{output[-_TAIL_CHARS:]}"
        ending = "Still running" if block.running else f"Exit code: {exit_code}"
        text = f"Command: {command}\nFolder: {cwd}\n{ending}\nOutput:\n{output}"
        return Attachment("terminal", wording.one_line(command, 40), text)
