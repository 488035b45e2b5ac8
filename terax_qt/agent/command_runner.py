"""Runs commands in the user's environment: the one way from a tool to a shell. It blocks."""

import contextlib
import re
from collections.abc import Callable
from functools import cached_property

from terax_qt.agent.checkpoints import Checkpoints
from terax_qt.agent.needs import Command
from terax_qt.agent.policy import Decision
from terax_qt.agent.window import AgentWindow, PinnedTerminal
from terax_qt.agent.workspace import Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.hosts.base import EnvChanges
from terax_qt.hosts.login_shell import inherited_environment, started_without_a_shell
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.services.models.providers import key_variables
from terax_qt.services.project_environment import recent_login_environment
from terax_qt.services.secrets.variables import is_secret_variable, learn_variables
from terax_qt.shell.execution.background import BackgroundShell
from terax_qt.shell.execution.launcher import Follower, OnOutput, RunOptions, check_command
from terax_qt.shell.execution.output import Outcome
from terax_qt.shell.execution.session import ShellSession
from terax_qt.shell.execution.shells import Shells
from terax_qt.shell.execution.user_shell import plan_user_call
from terax_qt.shell.failures import classify
from terax_qt.shell.safety import check
from terax_qt.shell.sandbox.explain import explain_failure

# What models put around a command that they run again.
_CHANGE_OF_FOLDER = re.compile(r"cd [^;&|\n]+(?:&&|;) *")
_TRIMMING = re.compile(r"(?: +2>&1)?(?: *\| *(?:tail|head)(?: +-?\w+){0,2})? *")


class UserEnvironment:
    """The user's shell environment, from the terminal that the latest request came from."""

    def __init__(self, workspace: Workspace, window: AgentWindow | None) -> None:
        self._workspace, self._window = workspace, window
        self.folder = ""  # of that terminal
        self._terminal: PinnedTerminal | None = None
        self._latest: tuple[ShellEnvironment, ShellEnvironment] | None = None  # as found, as used
        self._folders: dict[str, str] = {}  # of the user's commands that a model was shown

    def note_request(self) -> None:
        self._terminal = terminal = self._window.pin_terminal() if self._window else None
        self.folder = self._workspace.host.resolve(terminal.folder) if terminal else ""
        if terminal and terminal.command and self._workspace.host.paths.isabs(terminal.cwd):
            self._folders[terminal.command.strip()] = terminal.cwd

    def current(self) -> ShellEnvironment:
        host = self._workspace.host
        found = self._terminal.environment() if self._terminal else None
        found = found or self._inherited or recent_login_environment(host, self._workspace.root)
        if not (latest := self._latest) or found is not latest[0]:
            learn_variables(found.variables)
            changes = (
                task.variables(host, found.variables) if (task := self._workspace.task) else {}
            )
            latest = self._latest = found, found._replace(variables={**found.variables, **changes})
        return latest[1]

    @cached_property
    def _inherited(self) -> ShellEnvironment | None:
        """Return our own environment, which is the user's when we run without a window."""
        host = self._workspace.host
        if self._window or host.name != "local" or started_without_a_shell():
            return None
        return inherited_environment(host, "the shell that started Terax Qt")

    def rerun_folder(self, text: str) -> str | None:
        """Where the user ran `text`, if it is their own command. Empty if it names its folder."""
        moves = _CHANGE_OF_FOLDER.match(text := text.strip())
        for command, folder in self._folders.items():
            for start in {0, moves.end() if moves else 0}:
                rest = text[start + len(command) :]
                if text.startswith(command, start) and _TRIMMING.fullmatch(rest):
                    return "" if start else folder
        return None


class CommandRunner:
    """Describes a command to the policy, and runs it once allowed."""

    def __init__(
        self,
        workspace: Workspace,
        shells: Shells,
        checkpoints: Checkpoints,
        user: UserEnvironment,
        adjust: Callable[[ShellEnvironment], EnvChanges] = lambda _: {},
    ) -> None:
        """`adjust` gives further changes to the user's variables."""
        self._workspace, self._shells, self._user, self._adjust = workspace, shells, user, adjust
        self._checkpoints = checkpoints
        self._variables: dict[bool, tuple[ShellEnvironment, EnvChanges]] = {}  # by approval

    def need(
        self, text: str, outside_sandbox: bool = False, session: ShellSession | None = None
    ) -> Command:
        """What running `text` would take. Give it to the policy, then to `run` or `spawn`."""
        check_command(text)
        workspace, environment = self._workspace, self._user.current()
        folder = self._user.rerun_folder(text)
        cwd = workspace.host.resolve(folder) if folder and not workspace.origin else workspace.root
        shell, is_rerun = self._shells.shell, folder is not None
        return Command(
            text,
            session.cwd if session else cwd,
            outside_sandbox,
            tuple(session.meaning_changes()) if session else (),
            environment,
            plan_user_call(text, workspace.host, environment, shell, is_rerun),
        )

    def run(
        self,
        need: Command,
        decision: Decision,
        timeout: float,
        cancel: Cancel,
        on_output: OnOutput = len,
        session: ShellSession | None = None,
    ) -> Outcome:
        """Run an allowed command. The outcome's notes name the likely cause of a failure."""
        if session and decision.alters_shell:
            session.mark_altered()
        launch = self._launch(need, decision)
        with self._recording(decision):
            outcome = self._shells.run(_script(need), launch, session, timeout, cancel, on_output)
        notes = [*outcome.notes]
        if outcome.exit_code:
            notes += self._explain(need, decision, outcome)
        return outcome._replace(notes=tuple(notes))

    def spawn(
        self,
        need: Command,
        decision: Decision,
        session: ShellSession | None = None,
        follower: Follower | None = None,
    ) -> BackgroundShell:
        """Start a background command.

        With `session`, the command gets that shell's folder, variables and functions.
        """
        words = session.words_for(_script(need)) if session else self._shells.words(_script(need))
        # Or `grep` in a pipe would hold its lines back from whoever follows them.
        if follower and (stdbuf := self._workspace.host.which("stdbuf")):
            words = [stdbuf, "-oL", *words]
        with self._recording(decision, goes_on=True):
            return self._shells.spawn(need.text, words, self._launch(need, decision), follower)

    def _recording(
        self, decision: Decision, goes_on: bool = False
    ) -> contextlib.AbstractContextManager[None]:
        for path in decision.deletes:
            self._checkpoints.keep(path)
        if decision.only_reads:
            return contextlib.nullcontext()
        return self._checkpoints.watching(goes_on)

    def _launch(self, need: Command, decision: Decision) -> RunOptions:
        environment = need.environment or self._user.current()
        known = self._variables.get(decision.approved)
        if not known or known[0] is not environment:
            variables = environment.changes(self._workspace.host) | dict(self._adjust(environment))
            variables |= dict.fromkeys(_withheld(environment, decision))
            known = self._variables[decision.approved] = environment, variables
        added = need.user_call.variables if need.user_call else {}
        return RunOptions(need.cwd, decision.confinement, {**known[1], **added})

    def _explain(self, need: Command, decision: Decision, outcome: Outcome) -> list[str]:
        environment, output = need.environment or self._user.current(), outcome.output
        failure = classify(need.text, outcome.exit_code or 0, output)
        notes = []
        if decision.confinement != "none":
            parts = check(need.text, shell=self._shells.shell).parts
            notes += explain_failure(self._shells.sandbox, parts, output, failure)
        withheld = _withheld(environment, decision)
        if named := [name for name in withheld if name in output or name in need.text]:
            notes.append(
                f"Secret variables reach only commands that the user approves, so this one did not "
                f"get {', '.join(named)}. To ask the user, run it again with outside_sandbox=true."
            )
        return notes or ([failure.hint] if failure else [])


def _script(need: Command) -> str:
    return need.user_call.script if need.user_call else need.text


def _withheld(environment: ShellEnvironment, decision: Decision) -> list[str]:
    """Name the variables that a command does not get. These always include the app's own keys."""
    variables = environment.variables
    if decision.approved:
        return [name for name in key_variables(variables) if name.startswith("TERAX_QT_")]
    secret = (name for name, value in variables.items() if is_secret_variable(name, value))
    return sorted({*secret, *key_variables(variables)})
