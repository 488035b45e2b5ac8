"""What the agent can see and do in a window. Every call blocks, and comes from an agent thread."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.records import CommandRecord
from terax_qt.hosts.base import Host
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.shell.coding_agents import Assignment

if TYPE_CHECKING:
    from terax_qt.shell.execution.launcher import Follower


class TerminalState(NamedTuple):
    """A terminal's folder, shell, latest commands and screen."""

    cwd: str
    shell: str
    blocks: Sequence[CommandRecord]  # the last `commands`, oldest first
    screen: str


class PinnedTerminal(NamedTuple):
    """The environment and last command of the pane that a message came from."""

    environment: Callable[[], ShellEnvironment | None]  # as of its last prompt, whenever asked
    folder: str
    command: str = ""  # its last, and where that ran
    cwd: str = ""


class Preview(Protocol):
    """The web preview, as the agent's tools use it."""

    def open(self, url: str) -> None: ...
    def url(self) -> str | None: ...
    def is_dev_server(self, url: str) -> bool: ...
    def console(self) -> str: ...
    def text(self) -> str: ...

    def follow(self, host: Host, pid: int, label: str) -> "Follower":
        """Watch a background command for dev servers."""

    def screenshot(self) -> bytes:
        """A PNG image."""


class CodingAgentPane(NamedTuple):
    """A pane in which another coding agent runs."""

    number: int
    name: str
    folder: str
    shell: str
    state: str  # "starting", or a state of `vt.blocks.activity`
    asking: bool
    running: bool
    text: str

    def check_listening(self) -> None:
        if self.asking:
            raise TeraxError(f"{self.name} is asking a question, which only the user may answer")
        if not self.running:
            raise TeraxError(f"{self.name} is not running, so its shell would get the text")


class CodingAgents(Protocol):
    """Lists, starts and types to the coding agents in panes."""

    def panes(self) -> list[CodingAgentPane]: ...

    def start(self, assignment: Assignment, worktree: bool, cancel: Cancel) -> int:
        """Returns the number of its pane."""

    def send(self, number: int, text: str, cancel: Cancel) -> None: ...


class Editors(Protocol):
    """The unsaved text and diagnostics of the open files."""

    def unsaved_text(self, path: str) -> str | None:
        """The editor's text for a file with unsaved changes."""

    def diagnostics(self, path: str) -> list[str]:
        """What a language server finds in the file as it is on disk now."""


class AgentWindow(Editors, Protocol):
    """The window, as the agent's tools use it."""

    @property
    def coding_agents(self) -> CodingAgents | None: ...
    @property
    def preview(self) -> Preview | None: ...

    def terminal(self, commands: int = 1) -> TerminalState | None:
        """The pane last used, or None when there is none or it is private."""

    def pin_terminal(self) -> PinnedTerminal | None:
        """The same pane, to be followed after the user has moved on to another."""

    def user_acted_at(self) -> float:
        """The monotonic time at which the user last saved a file or typed in a terminal."""

    def suggest_command(self, command: str) -> None:
        """Put it on the shell's line without running it."""

    def type_in_terminal(self, text: str) -> None:
        """Type a command into the pane that `terminal` describes, as the user would."""
