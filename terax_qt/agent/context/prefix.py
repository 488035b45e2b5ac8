"""Keeps the start of a chat's requests the same, so that caches and signed thinking stay valid.

What changes, such as the mode, the date or a late server's tools, goes into an appended message.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from terax_qt.agent import events
from terax_qt.agent.transcript import Transcript
from terax_qt.services.models.types import ToolSpec

MAX_TOOLS = 128  # OpenAI refuses more
ROLE = "your role"  # another one is another agent, which starts afresh
_OWN_TOOLS, _MORE_TOOLS = "own tools", "more tools"


class Prefix(NamedTuple):
    """The system prompt and the tools of a request."""

    system: str
    tools: list[ToolSpec]
    is_new: bool


def settle_prefix(
    transcript: Transcript,
    sections: Mapping[str, str],
    own: Sequence[ToolSpec],
    from_servers: Sequence[ToolSpec],
) -> Prefix:
    """Return the prefix in force, after recording what has changed since."""
    base, told = _in_force(transcript.events)
    own_names = _digest(" ".join(spec.name for spec in own))
    fixed = {ROLE: _digest(sections[ROLE]), _OWN_TOOLS: own_names}
    if not base or fixed.items() - base.sections.items():
        tools = [*own, *from_servers][:MAX_TOOLS]
        sections = {**sections, _MORE_TOOLS: _listed(from_servers, tools)}
        digests = {name: _digest(text) for name, text in sections.items()} | fixed
        system = "\n\n".join(filter(None, sections.values()))
        transcript.offered = {spec.name: spec for spec in tools}
        transcript.add(events.Prompted(system, tuple(transcript.offered), digests))
        return Prefix(system, tools, True)
    known = transcript.offered = {it.name: it for it in (*own, *from_servers)} | transcript.offered
    tools = [known[name] for name in base.tools if name in known]
    for name, text in {**sections, _MORE_TOOLS: _listed(from_servers, tools)}.items():
        if told.get(name, _digest("")) != _digest(text):
            transcript.add(events.Informed(name, text))
    return Prefix(base.text, tools, False)


def _in_force(history: Sequence[events.Event]) -> tuple[events.Prompted | None, dict[str, str]]:
    """The system prompt, unless the history has been rewritten since, and each part's digest."""
    later: dict[str, str] = {}
    for event in reversed(history):
        if isinstance(event, events.Prompted):
            return event, event.sections | later
        if isinstance(event, events.Compacted):
            break
        if isinstance(event, events.Informed):
            later.setdefault(event.section, _digest(event.text))
    return None, {}


def _listed(from_servers: Sequence[ToolSpec], offered: Sequence[ToolSpec]) -> str:
    names = {spec.name for spec in offered}
    others = (spec for spec in from_servers if spec.name not in names)
    lines = [f"- {spec.name}: {' '.join(spec.description[:100].split())}" for spec in others]
    return "\n".join(["# Tools for call_mcp_tool", *lines]) if lines else ""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
