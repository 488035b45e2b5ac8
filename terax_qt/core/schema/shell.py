from typing import Required, TypedDict

from terax_qt.core.schema import Setting


class Profile(TypedDict, total=False):
    """A named way to start a terminal."""

    command: Required[list[str]]
    folder: str
    env: dict[str, str]


class CodingAgent(TypedDict, total=False):
    """A coding agent that the user has configured."""

    command: Required[str]
    task_flag: str


COMMAND = Setting[list[str]](
    "shell.command",
    [],
    'The program in a new terminal, and its arguments: `["zsh", "-l"]`. If empty, your login '
    "shell is used.",
    shape=list[str],
)
LOGIN = Setting(
    "shell.login",
    "auto",
    "Whether your login shell is started with `-l`; `auto` does so on macOS only.",
    choices=("auto", "always", "never"),
)
ENV = Setting[dict[str, str]](
    "shell.env", {}, "Environment variables for every terminal.", shape=dict[str, str]
)
PROFILES = Setting[dict[str, Profile]](
    "shell.profiles",
    {},
    "Named profiles for new tabs. Each has a `command`, and may have a `folder` and `env`.",
    shape=dict[str, Profile],
)
INTEGRATION = Setting(
    "shell.integration", True, "Have new shells report their commands, for blocks and the agent."
)
CONFIRM_CLOSE = Setting("shell.confirm_close", True, "Ask before closing a running job.")
KEEP_RUNNING = Setting(
    "shell.keep_running",
    True,
    "Keep new terminals running after a crash or a restart, and offer to when you quit.",
)
KEY_TEXT = Setting[dict[str, str]](
    "shell.key_text",
    {},
    'Keys that type text into a terminal: `"F5" = "make\\r"`.',
    shape=dict[str, str],
)
CODING_AGENTS = Setting[dict[str, CodingAgent]](
    "shell.coding_agents",
    {},
    "Extra coding agents for the launcher, by name. Each has a `command`, and may have a "
    "`task_flag`.",
    shape=dict[str, CodingAgent],
)
