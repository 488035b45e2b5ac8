"""Words each frame of a run: one line for the list, and all of it for reading. No Qt."""

import json
from pathlib import PureWindowsPath
from typing import NamedTuple

import msgspec

from terax_qt.agent import events
from terax_qt.agent.replay import Frame, RecordedRun, SentRequest
from terax_qt.agent.team import graph
from terax_qt.shell.execution.output import head_and_tail
from terax_qt.shell.safety import visible
from terax_qt.ui.theme import Tone

MAX_PART = 60_000


class ReplayStep(NamedTuple):
    """One row in the list of a run's steps."""

    frame: int
    seconds: float
    who: str
    icon: str
    tone: Tone
    line: str


def steps_of(run: RecordedRun) -> list[ReplayStep]:
    """Fragments of a stream are left out: the answer after them has their text."""
    steps, start = [], run.frames[0].at
    for index, frame in enumerate(run.frames):
        if not isinstance(frame.event, events.TextDelta | events.ReasoningDelta):
            icon, tone, line = _headline(frame.event)
            line = visible(" ".join(line[:200].split()))
            steps.append(
                ReplayStep(index, max(0, frame.at - start), _who(frame, run), icon, tone, line)
            )
    return steps


def task_of(frame: Frame) -> str:
    event = frame.event
    return (
        event.task if isinstance(event, events.TaskChanged | events.CheckFinished) else frame.task
    )


def detail(run: RecordedRun, index: int) -> str:
    event = run.frames[index].event
    match event:
        case events.StepStarted():
            parts = _request(run.request(index))
        case events.UserMessage(_, text, attachments, context):
            attached = (*context, *attachments)
            parts = [text, *(f"── {a.label}\n{a.content * (a.kind != 'image')}" for a in attached)]
        case events.AssistantMessage(text, reasoning, calls):
            parts = [reasoning and f"── reasoning\n{reasoning}", text]
            parts += [_call(call.name, call.arguments) for call in calls]
        case events.ToolStarted(_, name, _, arguments):
            parts = [_call(name, arguments)]
        case events.ToolFinished(_, status, output):
            parts = [f"── {status}\n{output}"]
        case events.CheckFinished(output=output):
            parts = [_headline(event)[2], output]
        case events.Prompted(text, tools):
            parts = [f"Tools: {', '.join(tools)}", text]
        case events.TeamPlanned(tasks):
            parts = [graph.describe(tasks)]
        case _:
            fields = msgspec.to_builtins(event).items()
            parts = ["\n".join(f"{name}: {value}" for name, value in fields if value != "")]
    shown = (head_and_tail(part.replace("\r\n", "\n"), MAX_PART) for part in parts if part)
    return visible("\n\n".join(shown))


def _who(frame: Frame, run: RecordedRun) -> str:
    if isinstance(frame.event, events.CheckFinished):
        return f"runner {frame.event.task}".strip()
    if frame.actor:
        return f"{frame.actor} {frame.task * run.is_team}".strip()
    if isinstance(frame.event, events.UserMessage):
        return "you"
    return "team" if run.is_team else "agent"


def _headline(event: events.Event) -> tuple[str, Tone, str]:
    match event:
        case events.UserMessage(_, text):
            return "chat-circle", "muted", text
        case events.Prompted(_, tools):
            return "article", "muted", f"System prompt, with {len(tools)} tools"
        case events.StepStarted(step, model):
            return "arrow-up-right", "accent", f"Request {step} to {model}"
        case events.AssistantMessage(text, _, calls):
            return (
                "sparkle",
                "muted",
                text.strip() or f"Calls {', '.join(c.name for c in calls) or 'nothing'}",
            )
        case events.Usage(tokens_in, tokens_out):
            return "gauge", "muted", f"{tokens_in:,} tokens in, {tokens_out:,} out"
        case events.ToolStarted(_, name, summary):
            return "wrench", "muted", f"{name} {summary}"
        case events.ToolFinished(_, "ok", output):
            return "check", "success", output or "ok"
        case events.ToolFinished(_, status, output):
            return "x", "error" if status == "error" else "warning", f"{status}: {output}"
        case events.FilesChanged(paths):
            names = (PureWindowsPath(path).name for path in paths)  # splits at / too
            return "git-diff", "muted", f"Changed {', '.join(names)}"
        case events.Notice(text):
            return "info", "warning", text
        case events.TeamPlanned(tasks, cause):
            return (
                "tree-structure",
                "accent",
                f"{cause.capitalize()}: {', '.join(t.id for t in tasks)}",
            )
        case events.TaskChanged(id, state, _, note):
            tones: dict[str, Tone] = {"done": "success", "failed": "error"}
            return "flag", tones.get(state, "accent"), f"{id} is {state}. {note}"
        case events.CheckFinished(_, command, code):
            result = "Timed out" if code is None else f"Exit code {code}"
            return "terminal", "success" if code == 0 else "error", f"{result}: {command}"
        case events.TeamPaused(paused):
            return "pause", "muted", "Paused" if paused else "Resumed"
        case events.TurnEnded(reason, message):
            return "stop", "muted" if reason == "done" else "warning", f"Ended: {reason}. {message}"
    return "info", "muted", str(event.__struct_config__.tag).replace("_", " ").capitalize()


def _request(request: SentRequest) -> list[str]:
    parts = [f"To {request.model}\nTools: {', '.join(request.tools) or 'none'}"]
    for message in request.messages:
        parts.append(f"── {message.role}\n{message.text}".rstrip())
        parts += [_call(call.name, call.arguments) for call in message.tool_calls]
    return parts


def _call(name: str, arguments: str) -> str:
    try:
        pairs = json.loads(arguments).items()
    except (ValueError, AttributeError, RecursionError):
        return f"── {name}\n{arguments}"
    lines = (
        f"{k}: {v if isinstance(v, str) else json.dumps(v, ensure_ascii=False)}" for k, v in pairs
    )
    return "\n".join([f"── {name}", *lines])
