"""A chat as a Markdown document."""

import re
from collections.abc import Iterable, Iterator

from terax_qt.agent import events


def to_markdown(title: str, history: Iterable[events.Event]) -> str:
    return "\n\n".join([f"# {title}", *_paragraphs(history)]) + "\n"


def _paragraphs(history: Iterable[events.Event]) -> Iterator[str]:
    started: dict[str, events.ToolStarted] = {}
    for event in history:
        match event:
            case events.UserMessage(_, text, attachments, context):
                yield f"## You\n\n{text}"
                for item in (*context, *attachments):
                    shown = "" if item.kind == "image" else f"\n\n{fenced(item.content)}"
                    yield f"Attached {item.kind}: {item.label}{shown}"
                yield "## Agent"
            case events.AssistantMessage(text) if text.strip():
                yield text.strip()
            case events.ToolStarted(call_id):
                started[call_id] = event
            case events.ToolFinished(call_id, status, output) if call_id in started:
                call = started[call_id]
                yield from (f"**{call.name}** ({status})", fenced(call.arguments), fenced(output))
            case events.Compacted(summary):
                yield f"*The chat was compacted to this summary:*\n\n{fenced(summary)}"
            case events.Undone(restored):
                verb = "Redone" if event.redo else "Undone"
                yield f"*{verb}: {', '.join(restored) or 'nothing'}*"
            case events.TurnEnded(reason, message) if reason != "done":
                yield f"*{message or 'Stopped.'}*"


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"
