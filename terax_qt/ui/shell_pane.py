"""A terminal pane as the other features see it. Call it on the GUI thread."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Signal

from terax_qt.core.records import CommandRecord
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.ui.pane import Pane, State


class ShellPane(Pane):
    """A terminal, as other features see it.

    Its state may hold `folder`, `argv`, `private` and `grid` (columns and rows).
    """

    kind = "terminal"
    command_finished = Signal()

    def send_text(self, text: str) -> None:
        """Send text to the program as if it were typed."""
        raise NotImplementedError

    def insert_command(self, command: str) -> None:
        """Put it on the shell's line without running it."""
        raise NotImplementedError

    def blocks(self, last: int | None = None) -> list[CommandRecord]:
        """Return the commands and their output, oldest first. Any thread may ask."""
        raise NotImplementedError

    def state_reader(self) -> Callable[[], State]:
        """`save_state` in two steps. The second collects the scrollback, on any thread."""
        raise NotImplementedError

    def status(self) -> str:
        """What its program reports: idle, working, attention, finished or failed."""
        raise NotImplementedError

    def pid(self) -> int | None:
        """The shell's process id on its host, or None until it has started."""
        raise NotImplementedError

    def environment(self) -> ShellEnvironment | None:
        """The shell's environment at its last prompt, or None if private. Any thread may ask."""
        raise NotImplementedError

    def shell_name(self) -> str:
        """The shell's name, such as `bash` or `pwsh`."""
        raise NotImplementedError

    def tap_output(self, listener: Callable[[bytes], object]) -> Callable[[], None]:
        """Listen to the program's output.

        `listener` gets all raw output, on any thread. Returns the function that ends this.
        """
        raise NotImplementedError

    def cursor_rect(self) -> QRect:
        """The cursor's cell, in the pane's coordinates."""
        raise NotImplementedError

    def size_for_grid(self, columns: int, rows: int) -> QSize:
        raise NotImplementedError
