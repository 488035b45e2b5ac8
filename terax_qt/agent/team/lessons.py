"""Makes a lesson of a verified run, and finds lessons for later work."""

from collections.abc import Sequence

from terax_qt.agent.context.environment import describe_environment
from terax_qt.agent.events import Event, LessonKept, LessonOffered, Undone, UserMessage
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.team.state import TeamState
from terax_qt.core.records import Attachment
from terax_qt.core.schema import team as options
from terax_qt.services.secrets.redact import redact
from terax_qt.services.store.lessons import Lesson, Lessons
from terax_qt.shell.execution.output import head_and_tail

_PART_CHARACTERS = 1500


def offer_for(state: TeamState, files: Sequence[str], runtime: AgentRuntime) -> LessonOffered:
    user = runtime.user_environment.current()
    picture = describe_environment(runtime.workspace, runtime.shells.shell, user).splitlines()
    fixes = [f"{node.task.title}: {node.note}" for node in state.in_state("done")]
    parts = (
        f"{state.goal}\n{state.first_failure}",
        "; ".join(line for line in picture if line.startswith(("Sys", "Proj", "Inst"))),
        "\n".join([*fixes, f"Files: {', '.join(files)}"]),
        "\n".join(dict.fromkeys(command for task in state.tasks for command in task.checks)),
    )
    return LessonOffered(*(head_and_tail(redact(part.strip()), _PART_CHARACTERS) for part in parts))


def open_offer(history: Sequence[Event], root: str) -> Lesson | None:
    """Find the lesson on offer. It stands until it is taken, undone, or the chat moves on."""
    for event in reversed(history):
        if isinstance(event, LessonOffered):
            return Lesson(event.problem, event.environment, event.fix, event.checks, root)
        if isinstance(event, LessonKept | Undone | UserMessage):
            break
    return None


def related(runtime: AgentRuntime, problem: str) -> list[Attachment]:
    if not runtime.settings[options.LESSONS]:
        return []
    found = Lessons(runtime.database).related(problem)
    return [Attachment("snippet", "a lesson from earlier work", one.text()) for one in found]
