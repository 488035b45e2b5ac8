"""Makes room in a long chat: by removing old results, or else with a summary."""

from collections.abc import Sequence

from terax_qt.agent import events
from terax_qt.agent.context.budget import STEP_SHARE, Budget, estimate
from terax_qt.agent.context.prompt import template
from terax_qt.agent.routing import Route
from terax_qt.agent.transcript import Transcript
from terax_qt.core.cancel import Cancel
from terax_qt.services.models.types import Message, Model, ModelError, Reply
from terax_qt.shell.execution.output import head_and_tail

_KEPT_SHARE = 0.25
_PRUNED_SHARE, _SHORT_RESULT = 0.2, 400
_UNSEEN_SHARE = STEP_SHARE + 0.15
_READ_SHARE = 0.55
_MAX_SUMMARY_TOKENS = 4000


def prune(transcript: Transcript, budget: Budget) -> None:
    """Remove older tool results, if that frees enough to be worth a new prefix."""
    messages = transcript.messages()
    newest = max((i for i, each in enumerate(messages) if each.role == "assistant"), default=0)
    older, size = [], estimate(messages[newest:])
    for message in reversed(messages[:newest]):
        size += estimate([message])
        if size > budget.window * _KEPT_SHARE and message.role == "tool":
            older += [message] * (len(message.text) > _SHORT_RESULT)
    if estimate(older) >= budget.window * _PRUNED_SHARE:
        transcript.add(events.Pruned(tuple(message.tool_call_id for message in older)))


def compact(
    route: Route, transcript: Transcript, budget: Budget, cancel: Cancel, keep_recent: bool = True
) -> bool:
    """Replace older messages with a summary. Return False when there is nothing to summarise."""
    messages = transcript.messages()
    kept = _recent_count(messages, budget) if keep_recent else 0
    older = messages[: len(messages) - kept]
    if not any(message.role == "assistant" for message in older):
        return False
    model = route.summariser
    try:
        reply = _summarise(model, older, budget, cancel)
    except ModelError as error:
        if model.name == route.model.name or not route.gives_way(model, error):
            raise
        reply = _summarise(route.model, older, budget, cancel)
    transcript.add(budget.usage_event(reply.usage))
    summary = reply.message.text.strip() + _verbatim(transcript.events, budget)
    transcript.add(events.Compacted(summary, kept))
    return True


def _summarise(model: Model, older: Sequence[Message], budget: Budget, cancel: Cancel) -> Reply:
    own = Budget(model.info(cancel))
    smaller = own if own.window < budget.window else budget
    request = [
        Message("system", template("compact")),
        Message("user", _as_text(older, smaller.characters(_READ_SHARE))),
    ]
    limit = min(smaller.window // 5, _MAX_SUMMARY_TOKENS)
    replies = [p for p in model.stream(request, (), cancel, limit) if isinstance(p, Reply)]
    if not (replies and replies[-1].message.text.strip()):
        raise ModelError(f"{model.name} wrote no summary, so the chat was not compacted")
    return replies[-1]


def _recent_count(messages: Sequence[Message], budget: Budget) -> int:
    """Count the messages to keep: an unanswered one, or else the last step if it is small."""
    for count, message in enumerate(reversed(messages), 1):
        if message.role == "user" and count == 1 and not _follows_tools(messages):
            return 1
        if message.role == "assistant":
            # Results that the model has not seen yet are of no use in a summary.
            if count > 1 and estimate(messages[-count:]) <= budget.window * _UNSEEN_SHARE:
                return count
            fits = estimate(messages[-count:]) <= budget.window * _KEPT_SHARE
            has_earlier = any(other.role == "assistant" for other in messages[:-count])
            return count if fits and has_earlier else 0
    return 0


def _follows_tools(messages: Sequence[Message]) -> bool:
    return bool(messages[-1].images) and len(messages) > 1 and messages[-2].role == "tool"


def _as_text(messages: Sequence[Message], room: int) -> str:
    """Write the messages as text. To fit, tool results are cut before anyone's words."""
    results = sum(message.role == "tool" for message in messages)
    each = max(room // (2 * results or 1), 300)
    lines = []
    for message in messages:
        text = head_and_tail(message.text, each) if message.role == "tool" else message.text
        lines.append(f"{message.role.upper()}: {text}")
        lines += [f"CALL {c.name} {head_and_tail(c.arguments, each)}" for c in message.tool_calls]
    return head_and_tail("\n".join(lines), room)


def _verbatim(history: Sequence[events.Event], budget: Budget) -> str:
    """Collect what is kept word for word, because it must not depend on the summary's quality."""
    request, todos = "", ""
    for event in history:
        if isinstance(event, events.UserMessage):
            request = head_and_tail(event.text, budget.characters(0.05))
        elif isinstance(event, events.TodosChanged):
            todos = "\n".join(f"- [{todo.status}] {todo.content}" for todo in event.todos)
    sections = {"The user's latest message": request, "To-do list": todos}
    return "".join(f"\n\n## {title}\n{text}" for title, text in sections.items() if text)
