"""The agent loop: ask the model, run the tools that it calls, and ask again until it is done."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from terax_qt.agent import events, progress
from terax_qt.agent.context.budget import Budget
from terax_qt.agent.context.compaction import compact, prune
from terax_qt.agent.context.prefix import settle_prefix
from terax_qt.agent.events import Notice, TurnEnded
from terax_qt.agent.history import for_request, without
from terax_qt.agent.routing import Route
from terax_qt.agent.text_calls import recover_calls
from terax_qt.agent.toolbox import Toolbox
from terax_qt.agent.transcript import Transcript
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import Cancelled, TeraxError, describe
from terax_qt.core.schema import agent as options
from terax_qt.services.models import types as wire
from terax_qt.services.models.types import Message, Model, ModelError, Reply, ToolCall, ToolSpec

_REJECTED = "{} rejected the {} in this chat. The chat continues without that content."
_MALFORMED = (
    "Your last tool call was malformed and did not run. Make it again, with valid arguments."
)
_log = logging.getLogger(__name__)


class _Fault(NamedTuple):
    notice: str  # for the user
    nudge: str  # for the model


class Loop:
    """The agent loop: ask the model, run its tool calls, and repeat until it is done.

    `prompt` gives the system prompt's parts. `before_step` may add the user's queued messages.
    """

    def __init__(
        self,
        route: Route,
        toolbox: Toolbox,
        transcript: Transcript,
        prompt: Callable[[Budget, Cancel], Mapping[str, str]],
        before_step: Callable[[], object] = lambda: None,
    ) -> None:
        self._route = route
        self._toolbox = toolbox
        self._transcript = transcript
        self._prompt = prompt
        self._before_step = before_step
        self._settings = toolbox.context.runtime.settings
        self._budgets: dict[str, Budget] = {}

    def run(self, cancel: Cancel, unanswered: Sequence[ToolCall] = ()) -> TurnEnded:
        """Run one turn and return how it ended, for the caller to record. Never raises."""
        try:
            self._toolbox.run_again(unanswered, cancel)
            return self._take_steps(cancel)
        except Cancelled:
            return TurnEnded("stopped")
        except Exception as error:
            if not isinstance(error, TeraxError | OSError):
                _log.exception("The agent loop failed")
            return TurnEnded("error", describe(error))

    def _take_steps(self, cancel: Cancel) -> TurnEnded:
        limit, repeats, bad_answers = self._settings[options.MAX_STEPS], progress.Repeats(), 0
        for step in range(1, limit + 1):
            self._before_step()
            cancel.check()
            calls, fault = self._ask_any_model(step, cancel)
            self._toolbox.run(calls, cancel)
            if self._toolbox.context.finished or not (calls or fault):
                return TurnEnded("done")
            bad_answers = bad_answers + 1 if fault else 0
            if fault:
                if bad_answers == progress.BAD_ANSWER_LIMIT:
                    return TurnEnded("error", f"{fault.notice} It had {bad_answers} tries.")
                self._transcript.add(Notice(f"{fault.notice} Asking it to continue."))
                self._transcript.add(events.Nudged(fault.nudge))
            if calls and (stuck := repeats.add(calls, self._transcript.results(calls))):
                return TurnEnded("repeating", f"Paused: {stuck}.")
        return TurnEnded("step_limit", f"Paused at the step limit, agent.max_steps = {limit}.")

    def _ask_any_model(self, step: int, cancel: Cancel) -> tuple[Sequence[ToolCall], _Fault | None]:
        while True:
            model = self._route.model
            try:
                budget = self._budget(model, cancel)
                return self._record(self._ask(step, model, budget, cancel), budget)
            except ModelError as error:
                if not self._route.gives_way(model, error):
                    raise
                self._transcript.settle()
                switch = f"{error} Going on with {self._route.model.name}."
                self._transcript.add(Notice(switch, retry=True))

    def _budget(self, model: Model, cancel: Cancel) -> Budget:
        if model.name not in self._budgets:
            self._budgets[model.name] = Budget(model.info(cancel), self._settings[options.LEAN])
        return self._budgets[model.name]

    def _ask(self, step: int, model: Model, budget: Budget, cancel: Cancel) -> Reply:
        def request() -> tuple[list[Message], list[ToolSpec]]:
            own, from_servers = self._toolbox.offered(budget.lean, model.name)
            prefix = settle_prefix(
                self._transcript, self._prompt(budget, cancel), own, from_servers
            )
            if prefix.is_new and budget.lean and self._toolbox.context.delegate:
                self._say_why_lean(model, budget)
            history = for_request(self._transcript.messages(budget.images))
            return [Message("system", prefix.system), *history], prefix.tools

        asked = request()
        if budget.is_tight(*asked):
            prune(self._transcript, budget)
            if budget.is_tight(*request()):
                compact(self._route, self._transcript, budget, cancel)
            asked = request()
        try:
            return self._stream(step, model, *asked, budget, cancel)
        except ModelError as error:
            # Our count of tokens is an estimate; the provider's word on it is final.
            is_long = error.kind == "context"
            if is_long and compact(self._route, self._transcript, budget.halved(), cancel):
                return self._stream(step, model, *request(), budget, cancel)
            for dropped in _suspects(error, asked[0]):
                try:
                    fewer = [without(dropped, message) for message in asked[0]]
                    return self._stream(step, model, fewer, asked[1], budget, cancel, dropped)
                except ModelError as again:
                    if again.kind not in ("rejected", "context"):
                        raise
            raise

    def _say_why_lean(self, model: Model, budget: Budget) -> None:
        chosen = self._settings[options.LEAN] == "on"
        why = (
            "agent.lean is on" if chosen else f"its context window is only {budget.window:,} tokens"
        )
        notice = Notice(
            f"{model.name} uses the lean tool set, without MCP tools or skills, because {why}."
        )
        if notice not in self._transcript.events:
            self._transcript.add(notice)

    def _stream(
        self,
        step: int,
        model: Model,
        messages: list[Message],
        tools: list[ToolSpec],
        budget: Budget,
        cancel: Cancel,
        dropped: events.Dropped | None = None,
    ) -> Reply:
        """`dropped` is recorded once the provider has taken the request without those parts."""
        budget.require_room(messages, tools, model.name)
        self._transcript.add(events.StepStarted(step, model.name))
        reply = None
        for piece in model.stream(messages, tools, cancel):
            if dropped and not isinstance(piece, wire.Retrying):
                parts = ["pictures"] * dropped.pictures + ["earlier thinking"] * dropped.thinking
                self._transcript.add(dropped)
                self._transcript.add(Notice(_REJECTED.format(model.name, " and ".join(parts))))
                dropped = None
            match piece:
                case wire.TextDelta(text):
                    self._transcript.add(events.TextDelta(text))
                case wire.ReasoningDelta(text):
                    self._transcript.add(events.ReasoningDelta(text))
                case wire.Retrying(seconds, reason):
                    notice = Notice(f"{reason} Trying again in {seconds:.0f} s.", retry=True)
                    self._transcript.add(notice)
                case Reply():
                    reply = piece
        if reply is None:
            raise ModelError(f"{model.name} ended its answer before it was complete", "outage")
        budget.calibrate(messages, tools, reply.usage.input_tokens)
        return reply

    def _record(self, reply: Reply, budget: Budget) -> tuple[Sequence[ToolCall], _Fault | None]:
        """Return the calls to run, and what is wrong with the answer."""
        message, fault = reply.message, None
        text, calls = message.text, message.tool_calls
        if reply.finish == "refusal":
            # It is left out of the history, where it would only be refused again.
            self._transcript.add(events.AssistantMessage(""))
            self._transcript.add(budget.usage_event(reply.usage))
            said = f" It had said: {text[:300]}" if text.strip() else ""
            raise TeraxError(
                f"The provider refused or withheld the answer. Try rephrasing your message.{said}"
            )
        if reply.finish == "malformed":
            fault, calls = _Fault("The model wrote a malformed tool call.", _MALFORMED), ()
        elif reply.finish == "length":
            fault = _Fault("The model's answer was cut off at its limit.", progress.CUT_IN_TEXT)
            if calls and not progress.is_complete(calls[-1]):
                fault = fault._replace(nudge=progress.CUT_IN_CALL.format(calls[-1].name))
                calls = calls[:-1]
        elif not calls:
            text, calls = recover_calls(text, self._toolbox.all_specs())
            if not (calls or text.strip()):
                fault = _Fault("The model's answer was empty.", progress.EMPTY)
        calls = self._transcript.with_unique_ids(calls)
        self._transcript.add(
            events.AssistantMessage(text, message.reasoning, calls, message.replay)
        )
        self._transcript.add(budget.usage_event(reply.usage))
        self._toolbox.context.output_limit = budget.result_characters(len(calls))
        return calls, fault


def _suspects(error: ModelError, messages: Sequence[Message]) -> list[events.Dropped]:
    """What to try leaving out of a rejected request, the likeliest first."""
    found = [events.Dropped(pictures=True)] * any(message.images for message in messages)
    if error.kind == "rejected" and any(message.replay for message in messages):
        is_named = re.search("thinking|signature|reasoning", str(error), re.IGNORECASE)
        found.insert(0 if is_named else 1, events.Dropped(thinking=True))
        found += [events.Dropped(True, True)] * (len(found) > 1)
    return found if error.kind in ("rejected", "context") else []
