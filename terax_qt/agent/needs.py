"""What a tool call asks to do, in the terms that the policy judges."""

from typing import Literal, NamedTuple

from terax_qt.agent.workspace import Place
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.shell.coding_agents import Assignment
from terax_qt.shell.execution.user_shell import UserCall


class Read(NamedTuple):
    """The call would read a file or folder."""

    place: Place


class Write(NamedTuple):
    """The call would write text that can be shown as a diff."""

    place: Place


class Rearrange(NamedTuple):
    """The call would create, rename or delete a path. `verb` heads the question."""

    verb: str
    places: tuple[Place, ...]


class Command(NamedTuple):
    """The call would run a shell command."""

    text: str
    cwd: str
    outside_sandbox: bool = False
    shell_changes: tuple[str, ...] = ()  # functions, aliases and PATH in a persistent shell
    environment: ShellEnvironment | None = None  # None where another program runs it
    user_call: UserCall | None = None  # when it needs the user's shell, aliases or functions


class Typing(NamedTuple):
    """The call would type into the user's own terminal, where no sandbox applies."""

    text: str
    cwd: str
    shell: str
    reader: str = ""  # another coding agent, if it is for that one's pane


class Delegation(NamedTuple):
    """The call would start another coding agent, which then acts under its own permissions."""

    assignment: Assignment
    worktree: bool

    @property
    def command(self) -> Command:
        agent, folder, task, _ = self.assignment
        return Command(agent.spelled_out(task), folder, True)


class Visit(NamedTuple):
    """The call would open a web page."""

    url: str
    is_dev_server: bool


class Fetch(NamedTuple):
    """The call would download a web page."""

    url: str
    domain: str

    @property
    def rule(self) -> str:
        return f"fetch_page {self.domain}"


class Foreign(NamedTuple):
    """A tool whose effects we cannot see, such as one from an MCP server."""

    name: str
    arguments: str
    verdict: Literal["safe", "ask", "confirm"] = "ask"  # only what the user installed rates itself
    allowed: bool = False  # by the user's own list


Need = Read | Write | Rearrange | Command | Typing | Delegation | Visit | Fetch | Foreign
