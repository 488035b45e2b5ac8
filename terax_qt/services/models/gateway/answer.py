"""Builds the reply from litellm's chunks, and says what each one adds."""

import re
from collections.abc import Iterator
from typing import Any

from terax_qt.services.models import wire
from terax_qt.services.models.gateway.fragments import CallJoiner
from terax_qt.services.models.gateway.messages import prefixes
from terax_qt.services.models.types import (
    Finish,
    Message,
    ModelError,
    ReasoningDelta,
    Reply,
    StreamEvent,
    TextDelta,
    ToolCallStarted,
    Usage,
)

# About twice what the most generous model may write in one answer.
MAX_CHARACTERS = 1_000_000
_REASON = rb'(?<!\\)"(?:finish_reason|finishReason|stop_reason|blockReason|reason)": *"(?:%b)"'
_REFUSAL = re.compile(
    _REASON % b"refusal|content_filter|SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII"
    + rb'|(?<!\\)"refusal": *"[^"]'
)
_MALFORMED = re.compile(_REASON % b"MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL")


class ReplyBuilder:
    """Collects a streamed reply."""

    def __init__(self) -> None:
        self.started = False
        self.usage: Any = None
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._calls = CallJoiner()
        self._cut_short = False
        self._size = 0  # characters, and one for each chunk, since those can be empty
        self._fields: dict[str, Any] = {}
        self._unsigned: list[str] = []

    def add(self, chunk: Any) -> Iterator[StreamEvent]:
        if self._size > MAX_CHARACTERS:
            limit = f"{MAX_CHARACTERS:,} characters"
            raise ModelError(f"The model's answer was longer than {limit}, so it was stopped.")
        self._size += 1
        self.usage = getattr(chunk, "usage", None) or self.usage
        for choice in chunk.choices[:1]:
            self._cut_short |= choice.finish_reason == "length"
            for event in self._read(choice.delta):
                self.started = True
                yield event

    def reply(self, model: str, request: wire.Complete, usage: Usage, ending: bytes) -> Reply:
        """`ending` is that of the raw stream, since litellm calls most reasons "stop"."""
        history = request.messages
        calls, extras = self._calls.finish(one.id for old in history for one in old.tool_calls)
        kept = {"fields": self._fields, "calls": extras}
        replay: dict[str, Any] = {name: value for name, value in kept.items() if value}
        reasoning = "".join(self._reasoning)
        if replay or reasoning:
            replay["model"] = model
        if "thinking_blocks" in self._fields:
            *_, replay["prefix"] = prefixes(history, request.tools)
        text = "".join(self._text)
        message = Message("assistant", text, (), tuple(calls), "", reasoning, replay)
        finish: Finish = "length" if self._cut_short else "tool_calls" if calls else "stop"
        if _REFUSAL.search(ending):
            finish = "refusal"
        elif _MALFORMED.search(ending):
            finish = "malformed"
        return Reply(message, usage, finish)

    def _read(self, delta: Any) -> Iterator[StreamEvent]:
        if thought := getattr(delta, "reasoning_content", None):
            self._reasoning.append(thought)
            self._size += len(thought)
            yield ReasoningDelta(thought)
        if delta.content:
            self._text.append(delta.content)
            self._size += len(delta.content)
            yield TextDelta(delta.content)
        for fragment in delta.tool_calls or ():
            self._size += len(getattr(fragment.function, "arguments", None) or "")
            if name := self._calls.add(fragment.model_dump()):
                yield ToolCallStarted(name)
        for block in getattr(delta, "thinking_blocks", None) or ():
            self._keep_thinking(block)
        specific = getattr(delta, "provider_specific_fields", None) or {}
        if signatures := specific.get("thought_signatures"):
            self._fields["provider_specific_fields"] = {"thought_signatures": signatures}
        if details := getattr(delta, "reasoning_details", None):
            self._fields.setdefault("reasoning_details", []).extend(details)
        if items := getattr(delta, "reasoning_items", None):
            self._fields["reasoning_items"] = items

    def _keep_thinking(self, block: dict[str, Any]) -> None:
        """Anthropic streams a block's text first, and then the signature that closes it."""
        if block.get("type") == "thinking":
            if not block.get("signature"):
                self._unsigned.append(block.get("thinking") or "")
                return
            thinking = "".join(self._unsigned) or block.get("thinking") or ""
            block = {"type": "thinking", "thinking": thinking, "signature": block["signature"]}
            self._unsigned = []
        self._fields.setdefault("thinking_blocks", []).append(block)
