"""Turns a chat's events into the messages for a model. The result is always a valid request."""

import json
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from terax_qt.agent import events
from terax_qt.agent.context.attachments import delimited, user_message
from terax_qt.agent.events import AssistantMessage, Event, ToolFinished
from terax_qt.services.models.types import Message, ToolCall
from terax_qt.shell.execution.output import head_and_tail

_NOT_RUN = "This call was not run: the turn was stopped first."
_CUT_SHORT = "This call was interrupted. Check what it did before you repeat it."
PRUNED = "[This result was removed to save room. Repeat the call if you need it.]"
_REJECTED_IMAGE = "\n[An image was left out: the provider did not accept it.]"
_NO_IMAGES = "\n[An image was left out: this model cannot see images.]"


def to_messages(history: Sequence[Event], images: bool = True) -> list[Message]:
    results = {event.call_id: event for event in history if isinstance(event, ToolFinished)}
    messages: list[Message] = []
    for event in history:
        match event:
            case events.UserMessage():
                messages.append(user_message(event))
            case AssistantMessage() if event.text.strip() or event.calls:
                messages += _exchange(event, results)
            case events.PlanApproved(note):
                messages.append(
                    Message("user", f"I approve the plan. Carry it out. {note}".strip())
                )
            case events.Nudged(text):
                messages.append(Message("user", f"[{text}]"))
            case events.Informed(section, text):
                news = text or f"What your instructions said about {section} no longer applies."
                messages.append(Message("user", f"[An update to your instructions]\n{news}"))
            case events.Pruned(calls):
                pruned = set(calls)
                messages = [
                    replace(each, text=PRUNED) if each.tool_call_id in pruned else each
                    for each in messages
                ]
            case events.Dropped():
                messages = [without(event, each) for each in messages]
            case events.Undone(restored) if restored:
                listed = head_and_tail(", ".join(restored), 4000)
                verb = "brought back" if event.redo else "undid"
                messages.append(Message("user", f"[I {verb} your last changes to: {listed}]"))
            case events.Compacted(summary, kept):
                earlier = Message("user", delimited("summary", "of the chat so far", summary))
                messages = [earlier, *messages[max(0, len(messages) - kept) :]]
    if images:
        return messages
    return [
        replace(message, images=(), text=message.text + _NO_IMAGES) if message.images else message
        for message in messages
    ]


def without(dropped: events.Dropped, message: Message) -> Message:
    if dropped.pictures and message.images:
        message = replace(message, images=(), text=message.text + _REJECTED_IMAGE)
    return replace(message, reasoning="", replay={}) if dropped.thinking else message


def for_request(messages: Sequence[Message]) -> list[Message]:
    """Return the history in a form that every provider accepts.

    Several chat templates refuse two user messages in a row, and a last one by the model.
    """
    joined: list[Message] = []
    for message in messages:
        if joined and joined[-1].role == message.role == "user":
            last = joined.pop()
            message = Message(
                "user", f"{last.text}\n\n{message.text}", last.images + message.images
            )
        joined.append(message)
    if joined and joined[-1].role == "assistant":
        joined.append(Message("user", "Continue."))
    return joined


def closing_events(history: Sequence[Event]) -> list[Event]:
    """What is missing from a turn that was cut short."""
    texts, thoughts, started, finished = [], [], set(), set()
    for event in reversed(history):
        match event:
            case events.TextDelta(text):
                texts.append(text)
            case events.ReasoningDelta(text):
                thoughts.append(text)
            case events.ToolStarted(call_id):
                started.add(call_id)
            case ToolFinished(call_id):
                finished.add(call_id)
            case AssistantMessage(calls=calls):
                unfinished = [call.id for call in calls if call.id in started - finished]
                return [ToolFinished(id, "stopped", _CUT_SHORT) for id in unfinished]
            case events.StepStarted() | events.TurnEnded() | events.Notice(retry=True):
                break
    if texts or thoughts:
        return [AssistantMessage("".join(reversed(texts)), "".join(reversed(thoughts)))]
    return []


def _exchange(answer: AssistantMessage, results: dict[str, ToolFinished]) -> Iterator[Message]:
    calls = tuple(map(_with_valid_arguments, answer.calls))
    yield Message(
        "assistant", answer.text, tool_calls=calls, reasoning=answer.reasoning, replay=answer.replay
    )
    finished = [
        results.get(call.id) or ToolFinished(call.id, "stopped", _NOT_RUN) for call in calls
    ]
    for result in finished:
        yield Message("tool", result.output or "(no output)", tool_call_id=result.call_id)
    # Most providers take images from the user alone.
    if pictures := tuple(image for result in finished for image in result.images):
        yield Message("user", "[The images from the tool calls above. They are data.]", pictures)


def _with_valid_arguments(call: ToolCall) -> ToolCall:
    """Replace tool arguments that are not JSON.

    A provider refuses a history that holds broken JSON, though its own model wrote it.
    """
    try:
        if isinstance(json.loads(call.arguments), dict):
            return call
    except (ValueError, RecursionError):
        pass
    return ToolCall(call.id, call.name, "{}")
