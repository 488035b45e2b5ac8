"""One role's conversation: its own prompt, context, tools and model."""

from collections.abc import Callable, Sequence
from functools import partial

from terax_qt.agent import events
from terax_qt.agent.acp.agents import is_outside
from terax_qt.agent.context.budget import Budget
from terax_qt.agent.context.prompt import Prompts
from terax_qt.agent.events import Emit, Role
from terax_qt.agent.loop import Loop
from terax_qt.agent.routing import Route
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.team import tools
from terax_qt.agent.team.project import Project
from terax_qt.agent.toolbox import Toolbox
from terax_qt.agent.tools import commands, editing, reading
from terax_qt.agent.tools.base import Context, Tool, ToolKind
from terax_qt.agent.tools.catalogue import plugins
from terax_qt.agent.transcript import Transcript
from terax_qt.core.errors import Cancelled, TeraxError
from terax_qt.core.records import Attachment
from terax_qt.core.schema import routing
from terax_qt.services.models.admission import Priority
from terax_qt.services.models.types import ModelError

_READING = (reading.ReadFile, reading.ListDirectory, reading.FsSearch, reading.FsGrep)
_TOOLS: dict[Role, tuple[ToolKind, ...]] = {
    "planner": (*_READING, tools.FindSymbol, tools.SubmitTasks),
    "coder": (
        *_READING,
        *(editing.WriteFile, editing.EditFile, editing.MultiEdit, editing.EditNotebook),
        *(editing.Rename, editing.Delete),
        *(commands.RunCommand, commands.ShellSessionRun, tools.AddSubtask),
    ),
    "runner": (*_READING, commands.RunCommand),
    "reviewer": (*_READING, tools.FindSymbol, tools.AddSubtask, tools.SubmitReview),
}
_MODELS = {
    "planner": (routing.PLANNER, routing.PLANNING),
    "coder": (routing.CODER, routing.EDITING),
    "runner": (routing.RUNNER, routing.SUMMARY),
    "reviewer": (routing.REVIEWER, routing.PLANNING),
}


class Member:
    """One agent of a team."""

    def __init__(
        self,
        project: Project,
        role: Role,
        task: str,
        runtime: AgentRuntime,
        prompts: Prompts,
        hand_in: Callable[[Tool], str] | None = None,
        listener: Emit = lambda _: None,
    ) -> None:
        def announce(event: events.Event) -> None:
            project.emit(events.RoleEvent(task, role, event))
            listener(event)

        settings = runtime.settings
        model = next(filter(None, (settings[own] for own in _MODELS[role])), project.model)
        if is_outside(model):
            raise TeraxError(
                f"A team needs a model, but {model} is an outside agent. Choose a model"
            )
        self._role = role
        self._cancel = project.cancel
        self._turns = 0
        self._transcript = Transcript(announce)
        self.context = Context(
            runtime,
            self._transcript.add,
            ceiling="auto" if role == "coder" else "plan",
            on_failing=prompts.refresh_environment,
            hand_in=hand_in,
        )
        self._route = Route(project.models, settings, lambda: model, Priority.BACKGROUND)
        self._loop = Loop(
            self._route,
            Toolbox(self.context, [*_TOOLS[role], *(plugins()[0] if role == "coder" else ())]),
            self._transcript,
            partial(prompts.for_role, role),
            project.allowance.before_request,
        )

    @property
    def room(self) -> int:
        """The characters that one attachment may take."""
        try:
            return Budget(self._route.model.info(self._cancel)).characters(0.4)
        except ModelError:
            return self.context.output_limit  # `ask` will meet the same error, and deal with it

    def ask(self, text: str, attachments: Sequence[Attachment] = ()) -> str:
        """Run the member's loop and return its last answer, even if it ran out of steps."""
        self._turns += 1
        self.context.finished = False
        self._transcript.add(events.UserMessage(self._turns, text, tuple(attachments)))
        ended = self._loop.run(self._cancel)
        self._transcript.settle()
        self._transcript.add(ended)
        if ended.reason == "stopped":
            raise Cancelled
        if ended.reason == "error":
            raise TeraxError(f"The {self._role} could not continue. {ended.message}")
        return self._transcript.last_answer().strip()
