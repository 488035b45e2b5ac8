"""Runs acceptance checks. Only their exit codes decide; no model has a say."""

from collections.abc import Iterable

from terax_qt.agent.events import CheckFinished, Task
from terax_qt.agent.runtime import AgentRuntime, Denied
from terax_qt.agent.team.project import Project
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import team as options
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.execution.output import head_and_tail

_OUTPUT_CHARACTERS = 6000


def run_checks(project: Project, runtime: AgentRuntime, tasks: Iterable[Task], id: str = "") -> str:
    """The first failure, described; empty when all pass."""
    cancel, seconds = project.cancel, project.settings[options.CHECK_SECONDS]
    for command in dict.fromkeys(command for task in tasks for command in task.checks):
        project.allowance.wait_while_paused()
        need, planned = runtime.commands.need(command), project.state.approved
        try:
            decision = runtime.authorise(need, "auto", "", cancel, command in planned)
        except Denied as denial:
            raise TeraxError(f"The check {command!r} could not run. {denial}".strip()) from None
        outcome = runtime.commands.run(need, decision, seconds, cancel)
        output = outcome.output.replace(runtime.workspace.root + runtime.host.paths.sep, "")
        output = head_and_tail(redact(output.rstrip()), _OUTPUT_CHARACTERS)
        project.emit(CheckFinished(id, command, outcome.exit_code, output))
        if outcome.exit_code is None:
            return f"$ {command}\n{output}\n[Timed out after {seconds} s]"
        if outcome.exit_code:
            return f"$ {command}\n{output}\n[Exit code {outcome.exit_code}]"
    return ""
