"""What the agents of one chat, or the calls of one MCP client, share. Safe on any thread."""

import copy
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from terax_qt.agent.allow_rules import AllowRules
from terax_qt.agent.approval import (
    Answer,
    Approver,
    ProposedChange,
    Question,
    Request,
    Review,
    Unattended,
)
from terax_qt.agent.checkpoints import Checkpoints, NoCheckpoints
from terax_qt.agent.command_runner import CommandRunner, UserEnvironment
from terax_qt.agent.edit_checks import LinesShown
from terax_qt.agent.events import Emit, Mode, ModeChanged
from terax_qt.agent.git_trust import git_risk
from terax_qt.agent.needs import Need
from terax_qt.agent.policy import Decision, PolicyInputs, decide, parse_mode, stricter
from terax_qt.agent.questions import question_for
from terax_qt.agent.window import AgentWindow, Editors
from terax_qt.agent.workspace import Workspace
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import agent as options
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import EnvChanges, FileInfo
from terax_qt.hosts.shell_environment import ShellEnvironment
from terax_qt.services.store.database import Database
from terax_qt.services.store.trust import Trust
from terax_qt.shell.execution.shells import Shells
from terax_qt.shell.safety import Rules, visible


class Denied(TeraxError):
    """The policy or the user refused the call. The message is for the model."""

    def __init__(self, message: str, note: str = "") -> None:
        super().__init__(f"{message} {note}".rstrip())
        self.note = note


class AgentRuntime:
    """Holds the workspace, mode, shells and checkpoints that tools work with."""

    def __init__(
        self,
        id: str,
        workspace: Workspace,
        settings: Settings,
        database: Database,
        approver: Approver,
        emit: Emit,
        window: AgentWindow | None = None,
    ) -> None:
        self.workspace = workspace
        self.host = workspace.host
        self.settings = settings
        self.database = database
        self.window = window
        self.editors: Editors | None = window
        self.shells = Shells(self.host, workspace.root, settings, workspace.lender)
        if window and (preview := window.preview):
            self.shells.follow = lambda pid, label: preview.follow(self.host, pid, label)
        self.user_environment = UserEnvironment(workspace, window)
        self.checkpoints = Checkpoints(database, self.host, id)
        self.commands = CommandRunner(
            workspace, self.shells, self.checkpoints, self.user_environment
        )
        # Each file as the agent last saw it, to notice when it would overwrite newer work.
        self.seen: dict[str, FileInfo | None] = {}
        self.shown = LinesShown()
        self.fetched: set[str] = set()  # the rules of the domains that were allowed in this chat
        self._allow_rules = AllowRules(database, self.host, workspace.lender or workspace.root)
        # Entered for as long as a question waits for the user.
        self.waiting: Callable[[Question], AbstractContextManager[object]] = nullcontext
        # From before their questions come up again, after a restart. Each serves once.
        self.given_answers: list[tuple[Request, Answer]] = []
        self.given_reviews: list[tuple[list[ProposedChange], Review]] = []
        self._approver = approver
        self._emit = emit
        self._asking = threading.Lock()
        self._original = self
        self._mode = parse_mode(settings[options.MODE])

    def for_copy(
        self, root: str, adjust: Callable[[ShellEnvironment], EnvChanges]
    ) -> "AgentRuntime":
        """Make the runtime for a working copy: its own files and shells, the same approver."""
        twin, origin = copy.copy(self), self.workspace.root
        twin.workspace = Workspace(self.host, root, origin)
        twin.shells = Shells(self.host, root, self.settings, origin)
        twin.checkpoints = NoCheckpoints(self.database, self.host, "")
        parts = (twin.workspace, twin.shells, twin.checkpoints, self.user_environment)
        twin.commands = CommandRunner(*parts, adjust)
        twin.window, twin.editors, twin.seen = None, None, {}
        return twin

    @property
    def mode(self) -> Mode:
        mode: Mode = self._original._mode
        return stricter(mode, "ask") if self.workspace.holds_home else mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self._mode = parse_mode(mode)

    @property
    def trusted(self) -> bool:
        return Trust(self.database).covers(self.host, self._original.workspace.root)

    @property
    def attended(self) -> bool:
        return not isinstance(self._approver, Unattended)

    @property
    def asking(self) -> bool:
        return self._asking.locked()

    def unsaved_text(self, path: str) -> str | None:
        return self.editors.unsaved_text(path) if self.editors else None

    def require_saved(self, path: str) -> None:
        if self.unsaved_text(path) is not None:
            raise TeraxError(f"{path} has unsaved changes in the editor, and must be saved first")

    def change_mode(self, mode: Mode) -> None:
        """Change the mode after an answer, and tell whoever shows the mode."""
        self.mode = mode
        self._emit(ModeChanged(self.mode))

    def decide(self, need: Need, mode: Mode) -> Decision:
        rules = self._allow_rules.list()
        inputs = PolicyInputs(
            mode,
            self.workspace,
            self.shells.sandbox,
            Rules.from_settings(self.settings).allowing(rules),
            self.shells.shell,
            self.settings[options.UNSANDBOXED_AUTO],
            lambda folder, boxed: None if self.trusted else git_risk(self.host, folder, boxed),
            {*rules, *self.fetched},
        )
        return decide(need, inputs)

    def authorise(
        self, need: Need, ceiling: Mode, call_id: str, cancel: Cancel, planned: bool = False
    ) -> Decision:
        """Decide, and ask where that is the decision. A `review` is left to the caller.

        A command that is `planned`, word for word in a plan that the user approved, is judged as in
        `auto`.
        """
        mode = stricter(self.mode, ceiling)
        decision = self.decide(need, "auto" if planned and mode != "plan" else mode)
        if decision.action == "refuse":
            raise Denied(f"Refused: {'; '.join(decision.reasons)}. Do not try another way to it.")
        if decision.action in ("ask", "confirm"):
            request = question_for(need, decision, self.workspace, call_id)
            answer = self.ask(request, cancel)
            if not request.is_granted_by(answer):
                raise Denied("Denied: this was not approved, so it was not done.", answer.note)
            self.keep_rules(request, answer)
            return decision._replace(approved=True)
        return decision._replace(approved=True) if planned else decision

    def keep_rules(self, request: Request, answer: Answer) -> None:
        """Store what "Always allow" grants, if that was the answer."""
        if answer.always:
            self._allow_rules.add(request.always)

    def ask(self, request: Request, cancel: Cancel) -> Answer:
        with self._asking:
            cancel.check()
            for earlier, answer in self.given_answers:
                if request.repeats(earlier):
                    self.given_answers.remove((earlier, answer))
                    return answer._replace(typed=request.word * earlier.is_granted_by(answer))
            with self.waiting(request):
                answer = self._approver.approve(request, cancel)
        cancel.check()
        return answer

    def review(self, changes: list[ProposedChange], cancel: Cancel) -> Review:
        with self._asking:
            cancel.check()
            if self.given_reviews and self.given_reviews[0][0] == changes:
                return self.given_reviews.pop()[1]
            with self.waiting(changes):
                review = self._approver.review(changes, cancel)
        cancel.check()
        if review.always and self.mode == "ask":
            self.change_mode("edits")
        return review

    def submit_plan(self, plan: str, call_id: str, cancel: Cancel) -> tuple[bool, str]:
        """Whether the user approved it, which ends plan mode, and what they said."""
        shown = "\n".join(map(visible, plan.splitlines()))
        answer = self.ask(Request(call_id, "plan", "Carry out this plan?", shown), cancel)
        if answer.approved:
            self.change_mode(answer.mode or "ask")
        return answer.approved, answer.note
