"""What an outside agent asks of us, put to the same policy as our own agent's calls. It blocks."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from acp import schema

from terax_qt.agent.acp.agents import Agent
from terax_qt.agent.acp.recorder import OutsideCall
from terax_qt.agent.approval import ProposedChange
from terax_qt.agent.changes import ChangeSet
from terax_qt.agent.events import Emit, Status
from terax_qt.agent.needs import Command, Foreign, Need, Read, Rearrange, Write
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import AgentRuntime, Denied
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.services.diff import Diff
from terax_qt.services.files import keep_line_endings, read_text, replace_text, split_lines
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.execution.background import BackgroundShell


class _Outcome(NamedTuple):
    status: Status
    report: str


class Access:
    """Puts an outside agent's requests to the policy, during one prompt."""

    def __init__(self, agent: Agent, runtime: AgentRuntime, emit: Emit, cancel: Cancel) -> None:
        self._agent = agent
        # The protocol's "no" carries no words, so these follow as a message.
        self.notes: list[str] = []
        self._runtime = runtime
        self._locate = runtime.workspace.locate
        self._emit = emit
        self._cancel = cancel
        # Agents ask for permission and then act through us. The user is asked only the first time.
        self._granted_commands: list[str] = []
        self._granted_texts: dict[str, str] = {}

    def read(self, path: str, line: int | None, limit: int | None) -> str:
        place, window = self._locate(path), self._runtime.window
        self._authorise(Read(place))
        text = window.unsaved_text(place.path) if window else None
        if (
            text is None
            and self._agent.reads_missing_files
            and not self._runtime.host.stat(place.path)
        ):
            return ""
        if text is None:
            file = read_text(self._runtime.host, place.path)
            text, self._runtime.seen[place.path] = file.text, file.info
        first = max(line or 1, 1) - 1
        return "".join(split_lines(redact(text))[first : first + limit if limit else None])

    def write(self, path: str, content: str) -> None:
        place = self._locate(path)
        decision = self._authorise(Write(place))
        old = self._current(place.path)
        text = keep_line_endings(old, content) if old else content
        granted = self._granted_texts.pop(place.path, None) == text
        outcome = self._commit(place.path, text, Decision("run") if granted else decision)
        if outcome.status != "ok" or self._current(place.path) != text:
            raise Denied(outcome.report)

    def spawn(
        self, program: str, words: Sequence[str], env: Mapping[str, str], cwd: str | None
    ) -> BackgroundShell:
        """Start a command for the agent.

        Without `words`, agents pass a whole shell line as the program.
        """
        line = shlex.join([program, *words]) if words else program
        root = self._runtime.workspace.root
        steps = [f"cd {shlex.quote(cwd)} || exit"] if cwd and cwd != root else []
        steps += [f"export {shlex.quote(f'{name}={value}')}" for name, value in env.items()]
        commands = self._runtime.commands
        need = commands.need("\n".join([*steps, line]))
        if line in self._granted_commands:
            self._granted_commands.remove(line)
            return commands.spawn(need, Decision("run", approved=True))
        return commands.spawn(need, self._authorise(need))

    def permit(self, call: OutsideCall) -> None:
        """Ask the policy about a tool that the agent runs itself.

        Raises `TeraxError` if refused.
        """
        diffs = [each for each in call.content if isinstance(each, schema.FileEditToolCallContent)]
        places = tuple(self._locate(each.path) for each in call.locations)
        if line := call.command:
            root = self._runtime.workspace.root
            self._authorise(Command(line, root, outside_sandbox=True), call.id)
            self._granted_commands.append(line)
        elif call.kind == "edit" and diffs:
            self._permit_edits(diffs, call.id)
        elif call.kind in ("read", "search") and places:
            for place in places:
                self._authorise(Read(place), call.id)
        elif call.kind in ("edit", "delete", "move") and places:
            self._authorise(Rearrange(call.kind.title(), places), call.id)
        else:
            self._authorise(Foreign(call.title or call.kind, call.arguments), call.id)

    def _permit_edits(self, diffs: Sequence[schema.FileEditToolCallContent], call_id: str) -> None:
        changes: dict[str, ProposedChange] = {}
        needs_review = False
        for diff in diffs:
            place = self._locate(diff.path)
            decision = self._authorise(Write(place), call_id)
            needs_review |= decision.action == "review"
            earlier = changes.get(place.path)
            old = earlier.old if earlier else self._current(place.path)
            new = _applied(diff, earlier.new if earlier else old)
            changes[place.path] = ProposedChange(place.path, old, new, "; ".join(decision.reasons))
        proposed = {path: change.new for path, change in changes.items()}
        if needs_review:
            review = self._runtime.review([*changes.values()], self._cancel)
            self.notes += filter(None, [review.note])
            if review.texts != proposed:
                self._apply_in_part(changes, review.texts)
                raise Denied("Denied: the change was not accepted as a whole.")
        self._granted_texts |= proposed

    def _apply_in_part(
        self, changes: Mapping[str, ProposedChange], accepted: Mapping[str, str]
    ) -> None:
        """The agent can only be told yes or no, so we write the accepted hunks ourselves."""
        for path, text in accepted.items():
            if text != changes[path].old:
                report = self._commit(path, text, Decision("run")).report
                left = Diff(text, changes[path].new).unified()
                self.notes.append(
                    f"I applied part of your change myself. {report}"
                    + f" I rejected these hunks; do not propose them again:\n{left}" * bool(left)
                )

    def _commit(self, path: str, text: str, decision: Decision) -> _Outcome:
        changes, outcomes = ChangeSet(self._runtime), []
        changes.stage("", path, lambda _: text, decision, replaces_all=True)
        changes.commit(self._cancel, lambda _, *outcome: outcomes.append(_Outcome(*outcome)))
        changes.announce(self._emit)
        return outcomes[0]

    def _current(self, path: str) -> str | None:
        host = self._runtime.host
        return read_text(host, path).text if host.stat(path) else None

    def _authorise(self, need: Need, call_id: str = "") -> Decision:
        try:
            return self._runtime.authorise(need, "auto", call_id, self._cancel)
        except Denied as denial:
            self.notes += filter(None, [denial.note])
            raise


def _applied(diff: schema.FileEditToolCallContent, text: str | None) -> str:
    """Agents send either the whole file or only the stretch that changes."""
    if not text:
        return diff.new_text
    if not diff.old_text or diff.old_text == text:
        return keep_line_endings(text, diff.new_text)
    try:
        return replace_text(text, diff.old_text, diff.new_text, True).text
    except TeraxError as error:
        raise TeraxError(f"The change to {diff.path} cannot be shown: {error}") from None
