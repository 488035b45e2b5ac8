"""Other coding agents, which run in a pane's shell like any command: how to start each."""

import json
import re
import shlex
from typing import NamedTuple
from urllib.parse import quote

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import shell as shell_settings
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host, is_inside
from terax_qt.services.store.trust import Trust

MAX_PANES = 4
MAX_TASK_CHARS = 20_000
TASK_VARIABLE = "TERAX_QT_TASK"
_TASK_WORDS = {"pwsh": f"$env:{TASK_VARIABLE}", "nu": f"$env.{TASK_VARIABLE}"}
_OPENCODE_CONFIG = "OPENCODE_CONFIG_CONTENT"


class CodingAgent(NamedTuple):
    """The command line of one coding agent."""

    name: str
    command: str  # a line for the shell
    task_flag: str = ""
    interactive: bool = True  # False: a plain command, which works for as long as it runs

    def line(self, shell: str, task: str) -> str:
        """Return the line to type.

        The task travels in a variable, so that no shell reads it as syntax.
        """
        if task and shell == "cmd":
            raise TeraxError("cmd cannot be handed a task safely. Use PowerShell as the shell.")
        return self._with(task and _TASK_WORDS.get(shell, f'"${TASK_VARIABLE}"'))

    def spelled_out(self, task: str) -> str:
        """What `line` amounts to, for people and the command checker."""
        return self._with(task and shlex.quote(task))

    def _with(self, word: str) -> str:
        return " ".join(filter(None, (self.command, word and self.task_flag, word)))


class Assignment(NamedTuple):
    """One agent's place and work."""

    agent: CodingAgent
    folder: str
    task: str = ""
    branch: str = ""  # of its own worktree

    def environment(self, host: Host) -> dict[str, str]:
        """Return the variables that carry the task. Blocks."""
        # The space keeps `--yolo` from being read as an option, and `logout` as a subcommand.
        misread = self.task.startswith("-") or len(self.task.split()) == 1
        env = {TASK_VARIABLE: " " * misread + self.task} if self.task else {}
        if "opencode" in self.agent.command and _OPENCODE_CONFIG not in host.environment():
            path = host.bundled("shell", "opencode.js").replace("\\", "/").lstrip("/")
            env[_OPENCODE_CONFIG] = json.dumps({"plugin": [f"file:///{quote(path, '/:')}"]})
        return env


BUILT_IN = (
    CodingAgent("Claude Code", "claude"),
    CodingAgent("Codex", "codex"),
    CodingAgent("Gemini CLI", "gemini", "-i"),
    CodingAgent("OpenCode", "opencode", "--prompt"),
)


def known(settings: Settings) -> list[CodingAgent]:
    agents = {agent.name.casefold(): agent for agent in BUILT_IN}
    for name, entry in settings[shell_settings.CODING_AGENTS].items():
        agents[name.casefold()] = CodingAgent(name, entry["command"], entry.get("task_flag", ""))
    return [agent for agent in agents.values() if agent.command.strip()]


def named(settings: Settings, name: str) -> CodingAgent:
    """Find a coding agent by its name or its program's."""
    agents = known(settings)
    for agent in agents:
        if name.strip().casefold() in (agent.name.casefold(), agent.command.split()[0]):
            return agent
    names = ", ".join(agent.name for agent in agents)
    raise TeraxError(f"There is no coding agent {name!r}. The choices are: {names}")


def checked_task(text: str) -> str:
    task = text.replace("\r\n", "\n").strip()
    if len(task) > MAX_TASK_CHARS:
        raise TeraxError(f"A task may have {MAX_TASK_CHARS:,} characters. Put more in a file.")
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f]", task):
        raise TeraxError("A task cannot hold control characters.")
    return task


def in_worktrees(
    host: Host, assignment: Assignment, count: int, settings: Settings, trust: Trust, cancel: Cancel
) -> list[Assignment]:
    """Give each assignment a worktree on a new branch from HEAD. Blocks."""
    from terax_qt.shell.worktrees.creating import Worktrees

    worktrees, made = Worktrees(host, assignment.folder, settings, trust), []
    within = host.paths.relpath(host.resolve(assignment.folder), worktrees.origin)
    for _ in range(count):
        name = worktrees.free_name(assignment.agent.name, numbered=True)
        task = worktrees.create(name, assignment.task, cancel)
        folder = host.paths.normpath(host.paths.join(task.root, within))
        is_there = is_inside(host.paths, folder, task.root) and host.stat(folder)
        made.append(assignment._replace(folder=folder if is_there else task.root, branch=name))
    return made
