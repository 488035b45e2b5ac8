"""Builds the loop for a chat's own agent and for its sub-agents."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from terax_qt.agent import events
from terax_qt.agent.context.budget import Budget
from terax_qt.agent.context.prompt import Prompts
from terax_qt.agent.loop import Loop
from terax_qt.agent.policy import stricter
from terax_qt.agent.profiles import Profile
from terax_qt.agent.routing import Models, Route
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.toolbox import Toolbox
from terax_qt.agent.tools.base import Call, Context, Result, ToolKind
from terax_qt.agent.tools.catalogue import all_tools
from terax_qt.agent.transcript import Transcript
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import routing
from terax_qt.services.models.admission import Priority


class LoopBuilder:
    """Puts together the model, prompt and tools of an agent loop."""

    def __init__(self, runtime: AgentRuntime, models: Models) -> None:
        self.prompts = Prompts(runtime)
        self.tools: Sequence[ToolKind] = all_tools()
        self._runtime = runtime
        self._models = models

    def route(self, profile: Profile, model: str, priority: Priority = Priority.CHAT) -> Route:
        """Choose the agent's model.

        `model` is the one to use unless the profile or the mode has its own.
        """
        runtime = self._runtime
        # An untrusted repository must not move a chat from a local model to a cloud.
        own = profile.model if not profile.from_project or runtime.trusted else ""

        def wanted() -> str:
            planning = runtime.settings[routing.PLANNING] if runtime.mode == "plan" else ""
            return own or planning or model

        return Route(self._models, runtime.settings, wanted, priority)

    def lead(
        self,
        profile: Profile,
        helpers: Mapping[str, Profile],
        model: str,
        transcript: Transcript,
        before_step: Callable[[], object],
    ) -> Loop:
        route = self.route(profile, model)
        delegate = partial(self._delegate, profile, helpers, route)
        context = Context(self._runtime, transcript.add, delegate=delegate)
        context.instructed = self.prompts.instructed
        may_delegate = profile.tools is None or "run_subagent" in profile.tools
        offered = helpers if may_delegate else {}
        return self._loop(profile, offered, route, transcript, context, before_step)

    def _loop(
        self,
        profile: Profile,
        helpers: Mapping[str, Profile] | None,
        route: Route,
        transcript: Transcript,
        context: Context,
        before_step: Callable[[], object] = lambda: None,
    ) -> Loop:
        kinds = [k for k in self.tools if profile.tools is None or k.name in profile.tools]
        context.ceiling, context.on_failing = profile.mode, self.prompts.refresh_environment
        context.fetch_page = getattr(self._models, "fetch_page", None)
        toolbox = Toolbox(context, kinds)

        def prompt(budget: Budget, cancel: Cancel) -> dict[str, str]:
            return self.prompts.build(budget, cancel, toolbox.mode, profile, helpers)

        return Loop(route, toolbox, transcript, prompt, before_step)

    def _delegate(
        self,
        parent: Profile,
        helpers: Mapping[str, Profile],
        parents_route: Route,
        name: str,
        task: str,
        call: Call,
    ) -> Result:
        if (profile := helpers.get(name.lower())) is None:
            raise TeraxError(f"There is no agent {name!r}. The agents are: {', '.join(helpers)}")
        inherited = parent.tools if parent.tools is not None else {k.name for k in self.tools}
        wanted = inherited if profile.tools is None else profile.tools
        profile = profile._replace(
            mode=stricter(profile.mode, parent.mode), tools=frozenset(wanted & inherited)
        )
        emit = call.context.emit
        transcript = Transcript(lambda event: emit(events.SubagentEvent(call.id, name, event)))
        route = self.route(profile, parents_route.model.name, Priority.BACKGROUND)
        transcript.add(events.UserMessage(1, task))
        context = Context(self._runtime, transcript.add)
        ended = self._loop(profile, None, route, transcript, context).run(call.cancel)
        transcript.settle()
        transcript.add(ended)
        call.cancel.check()
        report = transcript.last_answer()
        if ended.reason == "done":
            return Result(report or "It ended without a report.")
        return Result(f"It did not finish. {ended.message}\n{report}", "error")
