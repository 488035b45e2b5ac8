"""The window as the agent sees it. The agent calls from its own threads."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from terax_qt.agent.window import PinnedTerminal, TerminalState
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.chat.links import Links
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

T = TypeVar("T")
MAX_BLOCKS = 8


class WindowBridge:
    """Implements `AgentWindow` for one space."""

    def __init__(self, window: Window, space: Space, links: Links) -> None:
        self._window, self._space = window, space
        self._workbench = window.workbench
        self._last: ShellPane | None = None
        self._described: ShellPane | None = None
        self._closed = Cancel()
        self.preview = links.preview_for(window)
        self.coding_agents = links.coding_agents_for(window, space, self._closed)

    def shell(self) -> ShellPane | None:
        """Return the terminal last in front, or None if it is private. On the GUI thread."""
        window = self._window
        if window.space is self._space:
            self._last = None if window.pane and window.pane.private else window.shell
        pane = self._last
        return pane if pane and self._usable(pane) else None

    def close(self) -> None:
        self._closed.cancel()

    def terminal(self, commands: int = 1) -> TerminalState | None:
        if not (found := self._on_gui_thread(self._describe)):
            return None
        pane, state = found
        return state._replace(blocks=pane.blocks(min(commands, MAX_BLOCKS)))

    def pin_terminal(self) -> PinnedTerminal | None:
        pane, folder = self._on_gui_thread(lambda: (pane := self.shell(), pane and pane.folder()))
        if not pane:
            return None
        last = next(iter(pane.blocks(1)), None)
        return PinnedTerminal(pane.environment, folder or "", *(last[:2] if last else ()))

    def user_acted_at(self) -> float:
        return self._workbench.user_acted_at

    def unsaved_text(self, path: str) -> str | None:
        return self._workbench.editors.unsaved_text(path, self._space.host)

    def diagnostics(self, path: str) -> list[str]:
        return self._workbench.editors.diagnostics(path, host=self._space.host)

    def suggest_command(self, command: str) -> None:
        self._on_gui_thread(partial(self.insert_command, command))

    def type_in_terminal(self, text: str) -> None:
        self._on_gui_thread(partial(self._type, text))

    def return_to_described(self) -> None:
        """Bring back the pane that the user allowed the agent to type into."""
        self._on_gui_thread(self._bring_back)

    def insert_command(self, command: str) -> None:
        """Put a command on the terminal's line without running it. On the GUI thread."""
        pane = self.shell()
        if pane is None:
            raise TeraxError("No terminal is open.")
        pane.insert_command(command)
        self._window.focus_pane(pane, keyboard=False)

    def _describe(self) -> tuple[ShellPane, TerminalState] | None:
        pane = self._described = self.shell()
        if pane is None:
            return None
        return pane, TerminalState(pane.folder() or "", pane.shell_name(), (), pane.text())

    def _type(self, text: str) -> None:
        self._bring_back().send_text(text)

    def _bring_back(self) -> ShellPane:
        pane = self._described
        if pane is None or not self._usable(pane):
            raise TeraxError("That terminal is no longer open.")
        self._window.focus_pane(pane, keyboard=False)
        return pane

    def _usable(self, pane: ShellPane) -> bool:
        here = self._window.panes(self._space)
        return pane in here and not pane.private and pane.host is self._space.host

    def _on_gui_thread(self, work: Callable[[], T]) -> T:
        return self._workbench.tasks.call(work, self._closed)
