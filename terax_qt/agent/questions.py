"""Words a policy's `ask` for the user."""

from terax_qt.agent.approval import Kind, Request
from terax_qt.agent.checkpoints import FileChange
from terax_qt.agent.needs import (
    Command,
    Delegation,
    Fetch,
    Foreign,
    Need,
    Read,
    Rearrange,
    Typing,
    Visit,
    Write,
)
from terax_qt.agent.policy import Decision
from terax_qt.agent.workspace import Workspace
from terax_qt.services.diff import Diff
from terax_qt.shell.execution.output import head_and_tail
from terax_qt.shell.safety import confirmation_word, visible

MAX_DIFFS = 20


def question_for(need: Need, decision: Decision, workspace: Workspace, call_id: str) -> Request:
    kind, title, detail = _describe(need, workspace)
    environment = need.environment if isinstance(need, Command) else None
    return Request(
        call_id,
        kind,
        title,
        visible(detail),
        visible(need.cwd if isinstance(need, Command | Typing) else workspace.root),
        decision.verdict,
        tuple(map(visible, decision.reasons)),
        confirmation_word() if decision.action == "confirm" else "",
        decision.always,
        decision.confinement != "none",
        environment=visible(environment.describe()) if environment else "",
    )


def undo_question(changes: list[FileChange], workspace: Workspace) -> Request:
    """Show the changes that the user may have made themselves while the agent's command ran."""
    shown = []
    for path, before, after, _ in changes:
        shown.append(workspace.show(path))
        if len(changes) <= MAX_DIFFS:
            shown.append(head_and_tail(Diff(before or "", after or "").unified(), 2000))
    reason = "These files changed while the agent's commands ran, but you may have changed them"
    detail = "\n".join(map(visible, "\n".join(shown).splitlines()))
    return Request("", "path", "Undo these changes too?", detail, workspace.root, "", (reason,))


def _describe(need: Need, workspace: Workspace) -> tuple[Kind, str, str]:
    match need:
        case Read(place):
            return "path", "Read this?", workspace.show(place.path)
        case Write(place):
            return "path", "Write this?", workspace.show(place.path)
        case Rearrange(verb, places):
            return "path", f"{verb}?", " → ".join(workspace.show(place.path) for place in places)
        case Command(text):
            return "command", "Run this command?", text
        case Typing(text, _, _, ""):
            return "input", "Type this into your terminal?", text
        case Typing(text, _, _, reader):
            return "tool", f"Type this into {visible(reader)}?", text
        case Delegation(assignment, worktree):
            where = " in a new git worktree" * worktree
            return "command", f"Start {visible(assignment.agent.name)}{where}?", need.command.text
        case Visit(url):
            return "url", "Use this page?", url
        case Fetch(url, domain):
            return "url", f"Read pages from {visible(domain)}?", url
        case Foreign(name, arguments):
            return "tool", f"Call {visible(name)}?", arguments
