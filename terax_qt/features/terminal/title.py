"""The name on a terminal's tab: a program's own title, else the command, else the folder."""

from __future__ import annotations

from typing import TYPE_CHECKING

from terax_qt.features.terminal import wording
from terax_qt.hosts.base import shorten
from terax_qt.hosts.shell_environment import shell_name
from terax_qt.shell.integration import SCRIPTS
from terax_qt.vt.blocks.activity import without_sign
from terax_qt.vt.blocks.block import Block

if TYPE_CHECKING:
    from terax_qt.features.terminal.terminal import Terminal

# A quicker command would only make the tab flicker.
SETTLE_SECONDS = 0.5


class Title:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._stated = ""
        self._stated_by: Block | None = None
        terminal.session.title_changed.connect(self._on_title)

    def text(self) -> str:
        terminal = self._terminal
        percent = terminal.attention.percent
        return f"{percent}% {self._name()}" if percent >= 0 else self._name()

    def _name(self) -> str:
        terminal, author = self._terminal, self._stated_by
        host = terminal.pane.host
        short = shorten(host, terminal.folder)
        folder = host.paths.basename(short) or short
        # A title outlives only a command that did nothing else, and a stock prompt's
        # "user@machine: ~/folder" says no more than the folder.
        left_over = author and not author.running and author.elapsed > SETTLE_SECONDS
        stock = terminal.tracker.cwd and not author and self._stated.rstrip().endswith(folder)
        if self._stated and not (left_over or stock):
            return wording.one_line(without_sign(self._stated), 200)
        if terminal.agent:
            return terminal.agent.name
        running = terminal.command()
        if running and running.elapsed >= SETTLE_SECONDS and not running.off_record:
            return wording.one_line(running.command, 40)
        program = shell_name(terminal.plan.argv[0]) if terminal.plan.argv else ""
        return terminal.plan.profile or (folder if program in ("", *SCRIPTS) else program)

    def _on_title(self, title: str) -> None:
        """On the reader thread, so that it knows which command set it."""
        self._stated, self._stated_by = title, self._terminal.tracker.running
