"""Starts an outside agent so that the chat's mode binds it, or refuses to.

An agent that has a mode in which it asks is bound by our answers, and the sandbox only hides secret
files from it. Any other is bound by the sandbox alone: it must write and run things through us.
"""

from typing import NamedTuple

from terax_qt.agent.acp.agents import Agent
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import acp
from terax_qt.core.schema import agent as options
from terax_qt.hosts.base import Process
from terax_qt.services.models.providers import key_variables
from terax_qt.services.secrets.variables import is_secret_variable
from terax_qt.shell.sandbox.profiles import Mount

# Where programs keep their sessions, relative to the home folder.
_STATE_FOLDERS = (".{}", ".config/{}", ".local/share/{}", ".local/state/{}", ".cache", ".npm")
# With one of these variables set, the agent signs in to its provider by files in that folder.
_CLOUD_SIGN_INS = {
    "CLAUDE_CODE_USE_BEDROCK": ".aws",
    "CLAUDE_CODE_USE_VERTEX": ".config/gcloud",
    "GOOGLE_GENAI_USE_VERTEXAI": ".config/gcloud",
}


class Confinement(NamedTuple):
    """The sandbox that an outside agent runs in. The agent is restarted when it changes."""

    mounts: list[Mount] | None  # None where there is no sandbox
    hidden_dates: list[object]  # saving a hidden file by renaming over it lifts its cover


def confinement_for(agent: Agent, runtime: AgentRuntime) -> Confinement:
    mode, sandbox, host = runtime.mode, runtime.shells.sandbox, runtime.host
    if problem := sandbox.problem:
        if agent.modes or (mode == "auto" and runtime.settings[options.UNSANDBOXED_AUTO]):
            return Confinement(None, [])
        raise TeraxError(
            f"acp/{agent.name} cannot be used in {mode} mode: {problem}, and the agent might "
            "change things without asking. If it has a mode in which it asks first, set that "
            f"in {acp.ASKING_MODES.key}"
        )
    variables = runtime.user_environment.current().variables
    needed = [path for name, path in _CLOUD_SIGN_INS.items() if name in variables]
    writable = None
    if not agent.modes:
        names = {agent.name, host.paths.basename(agent.command[0])}
        writable = sorted({form.format(name) for form in _STATE_FOLDERS for name in names})
    may_write = mode != "plan" if agent.modes else mode == "auto"
    mounts = sandbox.planner.for_agent(may_write, writable, needed)
    hidden = filter(runtime.workspace.holds, (m.path for m in mounts if m.access == "hidden_file"))
    return Confinement(mounts, [host.stat(path) for path in hidden])


def start(agent: Agent, confinement: Confinement, runtime: AgentRuntime) -> Process:
    """Start the agent in the user's environment, without secrets other than its own sign-in."""
    host, workspace, user = (runtime.host, runtime.workspace, runtime.user_environment.current())
    name, *arguments = agent.command
    program = user.which(host, name)
    if not program or workspace.holds(program):
        program = name if host.paths.dirname(name) else host.which(name)
    if not program:
        raise TeraxError(f"{name} is not installed")
    secret = (name for name, value in user.variables.items() if is_secret_variable(name, value))
    keys = (*secret, *key_variables(user.variables))
    env = user.changes(host) | dict.fromkeys(it for it in keys if not it.startswith(agent.sign_in))
    argv = [program, *arguments]
    return runtime.shells.start_agent(argv, env | dict(agent.env), confinement.mounts)
