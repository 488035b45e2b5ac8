"""How a team's state is worded, alike in the chat, the graph and the replay. No Qt."""

from terax_qt.agent.events import TaskState
from terax_qt.agent.team.state import Node, TeamState
from terax_qt.shell.safety import visible
from terax_qt.ui.theme import Tone

LOOKS: dict[TaskState, tuple[str, Tone, str]] = {
    "pending": ("circle", "muted", "Waiting"),
    "coding": ("pencil-simple", "accent", "Coding"),
    "checking": ("terminal", "accent", "Checking"),
    "reviewing": ("eye", "accent", "In review"),
    "done": ("check-circle", "success", "Done"),
    "failed": ("x-circle", "error", "Failed"),
    "dropped": ("minus-circle", "muted", "Dropped"),
}


def one_line(text: str) -> str:
    return visible(" ".join(text[:300].split()))


def standing(node: Node) -> str:
    return LOOKS[node.state][2] + (f", try {node.attempt}" if node.attempt > 1 else "")


def progress(state: TeamState) -> str:
    done = f"{len(state.in_state('done'))} of {len(state.tasks)} done" if state.tasks else ""
    if state.ended:
        phase = "Verified" if state.verified else "A check fails"
    elif state.paused:
        phase = "Paused"
    else:
        phase = "Stopped" if not state.running else "" if state.tasks else "Planning"
    return " · ".join(filter(None, [phase, done]))


def report(state: TeamState, id: str) -> str:
    """Describe one task's work, or with none, the planner's and the final checks'."""
    if not (node := state.nodes.get(id)):
        planner = " · ".join(filter(None, ["Planner", state.planner.model, str(state.planner)]))
        return visible("\n".join([state.goal[:2000], "", planner, *state.log]))
    task = node.task
    facts = " · ".join(filter(None, [standing(node), node.spent.model, str(node.spent)]))
    checks = "\n".join(f"$ {command}" for command in task.checks)
    parts = [f"{task.id}: {task.title}\n{facts}", task.details, checks, node.note]
    return visible("\n\n".join(filter(None, map(str.strip, [*parts, "\n".join(node.log)]))))
