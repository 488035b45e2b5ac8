"""The outside agents that can be chosen, each as the model `acp/NAME`."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import acp
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host
from terax_qt.services.models.providers import BUILT_IN

PREFIX = "acp/"


class Agent(NamedTuple):
    """How to start one outside agent, and how its modes map to ours."""

    name: str
    command: list[str]
    # Its own mode for each of ours. In these it asks before it changes anything that ours would.
    modes: Mapping[str, str] = {}
    env: Mapping[str, str] = {}
    sign_in: tuple[str, ...] = ()  # how the names of the secret variables that it needs begin
    # It reads a file before it creates one, and fails on any error from that.
    reads_missing_files: bool = False


class Option(NamedTuple):
    """One of an outside agent's own settings, such as its model."""

    id: str
    name: str
    current: str
    choices: dict[str, str]  # each value's name


def _always(mode: str, **others: str) -> dict[str, str]:
    return dict.fromkeys(("plan", "ask", "edits", "auto"), mode) | others


# OpenCode's modes do not ask by themselves. This outranks a project's own opencode.json.
_ASKING = {"permission": dict.fromkeys(("edit", "bash", "webfetch", "external_directory"), "ask")}
_OPENCODE = {**_ASKING, "agent": dict.fromkeys(("build", "plan", "general", "explore"), _ASKING)}
_PRESETS = (
    Agent(
        "claude",
        ["claude-agent-acp"],
        _always("default"),  # in its own plan mode, it runs what its model calls without asking
        sign_in=("ANTHROPIC_", "CLAUDE_", "AWS_"),
    ),
    Agent(
        "codex",
        ["codex-acp"],
        _always("read-only", auto="workspace-write"),
        {},
        ("CODEX_", "OPENAI_"),
    ),
    Agent("gemini", ["gemini", "--acp"], _always("default"), {}, ("GEMINI_", "GOOGLE_"), True),
    Agent(
        "opencode",
        ["opencode", "acp"],
        _always("build", plan="plan"),
        {"OPENCODE_CONFIG_CONTENT": json.dumps(_OPENCODE)},
        ("OPENCODE_", "AWS_", *(it for each in BUILT_IN.values() for it in each.key_variables)),
    ),
)


def is_outside(model: str) -> bool:
    return model.strip().lower().startswith(PREFIX)


def agent_for(model: str, settings: Settings) -> Agent:
    known = _known(settings)
    if agent := known.get(model.strip().lower()):
        return agent
    raise TeraxError(
        f"There is no outside agent {model}. The known ones are: {', '.join(known)}. You can "
        "add others in acp.agents"
    )


def installed(host: Host, settings: Settings) -> list[str]:
    """List the outside agents that are installed. Blocks."""
    return [model for model, agent in _known(settings).items() if host.which(agent.command[0])]


def _known(settings: Settings) -> dict[str, Agent]:
    agents = {agent.name: agent for agent in _PRESETS}
    for name, command in settings[acp.AGENTS].items():
        own = Agent(name.lower(), command, sign_in=(f"{name.upper()}_",))
        agents[own.name] = (_preset_in(command) or own)._replace(name=own.name, command=command)
    for name, mode in settings[acp.ASKING_MODES].items():
        if agent := agents.get(name.lower()):
            agents[agent.name] = agent._replace(modes=_always(mode))
    return {PREFIX + name: agent for name, agent in agents.items() if agent.command}


def _preset_in(command: list[str]) -> Agent | None:
    """The known agent that a command starts, also by a path or through `npx`."""
    names = {re.sub(r".*[/\\]|@.*|\.(?:exe|cmd)$|-(?:ai|cli)\b", "", word) for word in command}
    return next((agent for agent in _PRESETS if agent.command[0] in names), None)
