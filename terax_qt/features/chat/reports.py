"""Describes a chat for the overview of all agents."""

import re
from collections.abc import Callable
from functools import partial

from terax_qt.features.chat.transcript.timeline import AnswerEntry, Ending, Timeline, ToolUse
from terax_qt.features.chat.view import ChatView
from terax_qt.ui.agents import AgentReport, AgentState
from terax_qt.ui.space import Space


def describe(view: ChatView, space: Space, reveal: Callable[[], object]) -> AgentReport:
    session, card = view.session, view.questions.queue.card
    state, step = _progress(session.timeline, session.busy)
    return AgentReport(
        view,
        session.title or "New chat",
        space.host,
        session.chat.workspace.root if session.chat else space.root or "",
        "waiting" if card else state,
        card.accessibleName() if card else step,
        reveal,
        partial(view.ask, attached=[]),
        _last_check(session.timeline),
        session.timeline.cost,
        card,
    )


def _progress(timeline: Timeline, busy: bool) -> tuple[AgentState, str]:
    told = (
        it for it in reversed(timeline.entries) if isinstance(it, ToolUse | AnswerEntry | Ending)
    )
    match next(told, None):
        case ToolUse(started, "running"):
            return "working", f"{started.name} {started.summary}"
        case _ if busy:
            doing = (todo.content for todo in timeline.todos if todo.status == "in_progress")
            return "working", next(doing, "Thinking" if timeline.is_silent else "Writing")
        case Ending(reason, message, current=True):
            return "failed" if reason == "error" else "stopped", message
        case AnswerEntry(text):
            return "finished", _opening(text)
    return "finished", ""


def _opening(answer: str) -> str:
    """Its first lines of prose."""
    prose = re.sub(r"(?ms)^ *```.*?(?:```|\Z)", "", answer[:4000])
    lines = (line for line in prose.splitlines() if not line.lstrip().startswith("|"))
    return re.sub(r"\*\*|`|^#+ ", "", " ".join(filter(None, lines)))[:300]


def _last_check(timeline: Timeline) -> str:
    for entry in reversed(timeline.entries):
        if isinstance(entry, ToolUse) and entry.exit_code is not None:
            return f"{'Failed' if entry.exit_code else 'Passed'}: {entry.started.summary}"
    return ""
