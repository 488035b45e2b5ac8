"""The two small bars that float over a terminal's blocks."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

from terax_qt.core import wording
from terax_qt.features.terminal.blocks.commands import BlockCommands
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.shell.failures import classify
from terax_qt.ui.widgets import (
    Button,
    ElidedLabel,
    IconButton,
    Label,
    Surface,
    restyle,
    row,
    tooltip,
)
from terax_qt.vt.blocks.block import Block
from terax_qt.vt.grid import Point

_MARGIN_PX = 4


class _Bar(Surface):
    def __init__(self, model: TerminalModel, view: TerminalView, commands: BlockCommands) -> None:
        super().__init__("card")
        self.setParent(view.parentWidget())
        self._model, self._view, self._commands = model, view, commands
        self._block: Block | None = None

    def _fill(self, *parts: QWidget) -> None:
        for part in parts:
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each also has an action, with keys
        self.setLayout(row(*parts, margins=(8, 1, 2, 1), spacing=2))

    def _doing(self, command: Callable[[Block], None]) -> Callable[[], None]:
        return lambda: self._commands.attempt(command, self._block)

    def _show_at(self, line: QRectF, top: float, max_width: float) -> None:
        """At the right end of `line`, which is in the view's coordinates."""
        view, size = self._view, self.sizeHint()
        width = min(size.width(), int(max_width))
        top = max(0, min(top, view.height() - size.height()))
        self.setGeometry(int(line.right()) - width, view.y() + int(top), width, size.height())
        self.show()


class HoverBar(_Bar):
    """The buttons on the block under the pointer."""

    def __init__(self, model: TerminalModel, view: TerminalView, commands: BlockCommands) -> None:
        super().__init__(model, view, commands)
        self.status = Label("", "muted", "small")
        self.status.setContentsMargins(0, 0, _MARGIN_PX, 0)
        self.buttons = {
            name: IconButton(icon, name, self._doing(command))
            for name, icon, command in (
                ("Copy command", "terminal", commands.copy_command),
                ("Copy output", "copy", commands.copy_output),
                ("Rerun", "arrow-clockwise", commands.rerun),
                ("Attach to the agent", "paperclip", commands.attach),
            )
        }
        self.explain = Button("", self._doing(commands.explain), icon="sparkle", look="flat")
        self._fill(self.status, *self.buttons.values(), self.explain)

    def place(self, block: Block | None, line: QRectF) -> None:
        self._block = block
        if not block:
            self.hide()
            return
        shared = not self._model.private
        self.status.setText(block.status)
        facts = (_hint(block), block.cwd, f"Started {wording.ago(block.started_at)}")
        self.status.setToolTip(tooltip("\n".join(filter(None, facts))))
        restyle(self.status, tone="error" if block.failed else "muted")
        self.buttons["Rerun"].setEnabled(self._model.tracker.at_prompt)
        self.buttons["Attach to the agent"].setVisible(shared)
        self.explain.set_label("Explain and fix" if block.failed else "Explain")
        self.explain.setVisible(shared)
        self._show_at(line, line.center().y() - self.sizeHint().height() / 2, line.width())

    def under_pointer(self) -> bool:
        return self.isVisible() and self.rect().contains(self.mapFromGlobal(QCursor.pos()))

    def leaveEvent(self, event: QEvent) -> None:
        self._view.pointer_left.emit()


class FailureBar(_Bar):
    """The hint beside the prompt that follows a failed command, shown until the next key."""

    def __init__(
        self, model: TerminalModel, view: TerminalView, commands: BlockCommands, keys: str
    ) -> None:
        super().__init__(model, view, commands)
        self.hint = ElidedLabel("", "muted", "small")
        self.hint.elide = Qt.TextElideMode.ElideRight
        self.fix = Button(
            "Explain and fix", self._doing(commands.explain), icon="sparkle", look="flat"
        )
        self.fix.setToolTip(tooltip(keys))
        self._fill(self.hint, self.fix)
        self.fix.setVisible(not model.private)

    def place(self, block: Block) -> None:
        view, frame = self._view, self._view.frame
        if block is not self._block:
            self._block = block
            self.hint.setText(_hint(block))
            self.hint.setToolTip(tooltip(self.hint.text()))
            self.hint.setVisible(bool(self.hint.text()))
        useless = self._model.private and not self.hint.text()
        if useless or frame.marks.layout.prompt is None or not frame.cursor:
            self.hide()
            return
        cursor = Point(frame.top + frame.cursor.y, frame.cursor.x)
        line = view.cell_rect(Point(cursor.row, 0), view.cols)
        room = line.right() - view.cell_rect(cursor, 3).right()
        below = line.bottom() + _MARGIN_PX + self.sizeHint().height() <= view.height()
        if below:
            self._show_at(line, line.bottom() + _MARGIN_PX, line.width())
        elif room >= self.fix.sizeHint().width():
            self._show_at(line, line.top(), room)
        else:
            self.hide()


def _hint(block: Block) -> str:
    failure = classify(block.command, block.exit_code, block.output) if block.failed else None
    return failure.hint if failure else ""
