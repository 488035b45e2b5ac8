"""The parts of the system prompt. `prefix.py` decides which the model gets as a message."""

import contextlib
import datetime
import threading
from collections.abc import Mapping
from functools import cache, partial

from terax_qt.agent.context.budget import BYTES_PER_TOKEN, Budget
from terax_qt.agent.context.environment import describe_environment
from terax_qt.agent.context.instructions import instructions
from terax_qt.agent.context.prefix import ROLE
from terax_qt.agent.context.skills import list_skills
from terax_qt.agent.events import Mode, Role
from terax_qt.agent.profiles import Profile
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.missing import some_files
from terax_qt.core import paths
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import agent as options
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.execution.output import head_and_tail

LISTED_FILES = 40
_MODE_LINES: dict[Mode, str] = {
    "plan": "You may only read and run commands that change nothing.",
    "ask": "The user reviews each edit and approves each command. Just call the tool.",
    "edits": "Edits are written at once. The user approves commands that change things.",
    "auto": "Edits and most commands run at once. Carry the task through without asking.",
}
_PLAN_LINE = "Study the code, then give a numbered plan: the files, the changes, how to check them."


@cache
def template(name: str) -> str:
    return paths.bundled("resources", "prompts", f"{name}.md").read_text(encoding="utf-8").strip()


class Prompts:
    """Builds one chat's system prompt.

    The map is made once, and instructions are read every turn.
    """

    def __init__(self, runtime: AgentRuntime) -> None:
        self._runtime = runtime
        self._lock = threading.Lock()
        self._rendered_maps: dict[int, str] = {}
        self._instructions: list[str] | None = None
        self._environment = self._skills = self.server_notes = ""
        self._described: object = None
        self._folder = runtime.workspace.root
        self._in_prompt: set[str] = set()
        self._files: str | None = None
        self.instructed: set[str] = set()  # folders whose instructions the lead agent has

    @property
    def environment(self) -> str:
        runtime, user = self._runtime, self._runtime.user_environment.current()
        key = user.describe(), user.variables.get("PATH"), datetime.date.today()
        if not self._environment or key != self._described:
            text = describe_environment(runtime.workspace, runtime.shells.shell, user)
            self._environment, self._described = text, key
        return self._environment

    def refresh_environment(self) -> None:
        self._environment = ""

    def new_turn(self, folder: str) -> None:
        """Read the instructions again, with those of `folder`, where the user is."""
        self._instructions, self._folder = None, folder
        self.instructed -= self._in_prompt

    def build(
        self,
        budget: Budget,
        cancel: Cancel,
        mode: Mode,
        profile: Profile,
        helpers: Mapping[str, Profile] | None,
    ) -> dict[str, str]:
        """Return the system prompt's parts. `helpers` is None for a sub-agent, which has none."""
        planning = mode == "plan" and helpers is not None and profile.mode != "plan"
        role = [template("lean" if budget.lean else "agent"), profile.prompt]
        role += [template("subagent")] * (helpers is None)
        return {
            ROLE: "\n\n".join(filter(None, role)),
            **self._project(budget, cancel),
            "skills": "" if budget.lean else self._skills,
            "MCP servers": "" if budget.lean else self.server_notes,
            "agents": "" if budget.lean else _list_helpers(helpers or {}),
            "the mode": f"# Mode: {mode}\n{_MODE_LINES[mode]} {_PLAN_LINE * planning}".strip(),
        }

    def for_role(self, role: Role, budget: Budget, cancel: Cancel) -> dict[str, str]:
        own = f"{template(f'team/{role}')}\n\n{template('team/all')}"
        return {ROLE: own, **self._project(budget, cancel)}

    def _project(self, budget: Budget, cancel: Cancel) -> dict[str, str]:
        with self._lock:
            if self._instructions is None:
                workspace, self._in_prompt = self._runtime.workspace, set()
                self._instructions = instructions(workspace, self._folder, self._in_prompt)
                self.instructed |= self._in_prompt
                self._skills = list_skills(workspace)
            room = budget.characters(0.2, calibrated=False) // max(len(self._instructions), 1)
            return {
                "the environment": f"# Environment\n{self.environment}",
                "the project": "\n\n".join(head_and_tail(it, room) for it in self._instructions),
                "the files": self._list_files() if budget.lean else self._repo_map(budget, cancel),
            }

    def _list_files(self) -> str:
        """List some of the files, since a small model makes paths up unless it is shown some."""
        workspace = self._runtime.workspace
        if self._files is None:
            files = [] if workspace.holds_home else some_files(workspace)
            files.sort(key=lambda path: (path.startswith("."), path.count("/"), path))
            join = partial(workspace.host.paths.join, workspace.root)
            shown = sorted(path for path in files[:LISTED_FILES] if workspace.is_open(join(path)))
            more = [f"and {len(files) - LISTED_FILES} more"] * (len(files) > LISTED_FILES)
            self._files = "\n".join(["# Files", *shown, *more]) if shown else ""
        return self._files

    def _repo_map(self, budget: Budget, cancel: Cancel) -> str:
        workspace = self._runtime.workspace
        wanted = self._runtime.settings[options.MAP_TOKENS] * BYTES_PER_TOKEN
        size = min(wanted, budget.window * BYTES_PER_TOKEN // 10)
        if size and not workspace.holds_home and size not in self._rendered_maps:
            from terax_qt.agent.context.repo_map import repo_map

            # The agent can work without a map.
            with contextlib.suppress(TeraxError, OSError):
                self._rendered_maps[size] = redact(repo_map(workspace, size, cancel))
            cancel.check()
        text = self._rendered_maps.setdefault(size, "")
        return f"# The most used definitions, when this chat was opened\n{text}" if text else ""


def _list_helpers(helpers: Mapping[str, Profile]) -> str:
    lines = [f"- {name}: {profile.description}" for name, profile in helpers.items()]
    return "\n".join(["# Agents for run_subagent", *lines]) if lines else ""
