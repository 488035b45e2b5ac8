"""A question that was open when the app ended: stored with the chat, and put to the user again.

The built-in agent's own tool calls are simply run again. For an outside agent, a sub-agent, a
plugin or a team, whose work in progress ended with the app, the question itself is asked again.
"""

import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import msgspec

from terax_qt.agent.acp.agents import is_outside
from terax_qt.agent.approval import ProposedChange, Question, Request, Review
from terax_qt.agent.changes import ChangeSet
from terax_qt.agent.events import (
    Emit,
    Mode,
    Nudged,
    PlanApproved,
    StepStarted,
    UserMessage,
    Waiting,
)
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.catalogue import plugins
from terax_qt.agent.transcript import StoredTranscript, Transcript
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError, describe
from terax_qt.services.models.types import ToolCall
from terax_qt.services.secrets.redact import redact

_RESTARTED = "The app was restarted while {} waited for the user. {} Go on with the task."


class Kept(NamedTuple):
    """What brings a chat's open question back: calls to run again, or else the question."""

    calls: Sequence[ToolCall] = ()
    question: Question | None = None
    mode: Mode | None = None  # in which it was asked


def keep(
    transcript: StoredTranscript, runtime: AgentRuntime, question: Question
) -> AbstractContextManager[None]:
    """Store a question for as long as it is open."""
    return transcript.waiting(Waiting(runtime.mode, encode(question)))


def find(transcript: StoredTranscript) -> Kept:
    if not (waiting := transcript.left_open):
        return Kept()
    if calls := _repeatable_calls(transcript):
        return Kept(calls, None, waiting.mode)
    question = decode(waiting.question)
    return Kept((), question, waiting.mode) if question else Kept()


def _repeatable_calls(transcript: StoredTranscript) -> list[ToolCall]:
    """The unanswered calls, if running them again only brings their question back."""
    steps = (event for event in reversed(transcript.events) if isinstance(event, StepStarted))
    if is_outside(next((step.model for step in steps), "")):
        return []
    calls = transcript.unanswered_calls()
    # A plugin may ask halfway through its work, which must not be done twice unasked.
    return [] if calls and calls[0].name in {kind.name for kind in plugins()[0]} else calls


def encode(question: Question) -> str:
    fields = (
        question._asdict()
        if isinstance(question, Request)
        else [change._asdict() for change in question]
    )
    return json.dumps(fields, default=msgspec.to_builtins)


def decode(text: str) -> Question | None:
    try:
        fields = json.loads(text)
        if isinstance(fields, dict):
            return msgspec.convert(list(Request(**fields)), Request)
        return [ProposedChange(**change) for change in fields]
    except (ValueError, TypeError):
        return None


def ask_for_team(question: Question, runtime: AgentRuntime, cancel: Cancel) -> None:
    """A resumed team comes to the same question by itself, and then finds the answer."""
    if isinstance(question, Request):
        runtime.given_answers.append((question, runtime.ask(question, cancel)))
    else:
        runtime.given_reviews.append((question, runtime.review(question, cancel)))


def ask_for_agent(
    question: Question, runtime: AgentRuntime, transcript: Transcript, cancel: Cancel
) -> bool:
    """Act on the answer, and tell the agent of it. Return whether the turn goes on."""
    if not isinstance(question, Request):
        review = runtime.review(question, cancel)
        report = _write_accepted(question, review, runtime, transcript.add, cancel)
        news = _RESTARTED.format("a review of changes", report)
    elif question.kind == "plan":
        approved, note = runtime.submit_plan(question.detail, "", cancel)
        if approved:
            transcript.add(PlanApproved(note))
        return approved
    else:
        report = _ask_and_remember(question, runtime, cancel)
        news = _RESTARTED.format(f'"{question.title} {question.detail}"', report)
    transcript.settle()
    # Before the first request, the question was the app's own, such as whether to trust a server.
    marks = (e for e in reversed(transcript.events) if isinstance(e, UserMessage | StepStarted))
    if isinstance(next(marks, None), StepStarted):
        transcript.add(Nudged(redact(news)))
    return True


def _ask_and_remember(request: Request, runtime: AgentRuntime, cancel: Cancel) -> str:
    answer = runtime.ask(request, cancel)
    runtime.given_answers.append((request, answer))
    if not request.is_granted_by(answer):
        return f"The user said no, so do not try it again. {answer.note}".strip()
    runtime.keep_rules(request, answer)
    if request.kind == "question":
        return f"The user answered: {answer.note}"
    return f"The user approved it. It has not been done, so do it now. {answer.note}".strip()


def _write_accepted(
    proposed: list[ProposedChange],
    review: Review,
    runtime: AgentRuntime,
    emit: Emit,
    cancel: Cancel,
) -> str:
    changes, reports = ChangeSet(runtime), []
    for change in proposed:

        def apply(current: str | None, change: ProposedChange = change) -> str:
            if current != change.old:
                raise TeraxError(f"{change.path} has changed in the meantime")
            return change.new

        try:
            changes.stage("", change.path, apply, Decision("review"), replaces_all=False)
        except (TeraxError, OSError) as error:
            reports.append(f"Not written: {describe(error)}.")
    changes.commit(cancel, lambda _id, _status, report: reports.append(report), review)
    changes.announce(emit)
    return "\n".join(reports)
