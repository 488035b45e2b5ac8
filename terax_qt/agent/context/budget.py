"""Shares out a model's context window. Counts are estimates, corrected by what it reports."""

import json
from collections.abc import Sequence

from terax_qt.agent import events
from terax_qt.services.models.types import Message, ModelError, ModelInfo, ToolSpec, Usage

LEAN_WINDOW = 16_384
BYTES_PER_TOKEN = 4
_IMAGE_TOKENS = 1000
_FULL = 0.8
_MIN_OUTPUT_CHARACTERS, _MAX_OUTPUT_CHARACTERS = 400, 30_000
STEP_SHARE = 0.35  # of the window, for all the results of one step


def estimate(messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> int:
    """Estimate tokens from UTF-8 bytes, which suits Chinese as well as English and code."""
    texts = [spec.description + json.dumps(spec.parameters) for spec in tools]
    for message in messages:
        texts += [message.text, message.reasoning, *(call.arguments for call in message.tool_calls)]
    images = sum(len(message.images) for message in messages)
    size = sum(len(text.encode(errors="replace")) for text in texts)
    return size // BYTES_PER_TOKEN + 4 * len(messages) + images * _IMAGE_TOKENS


class Budget:
    """Tracks how much of the context window is left for each part of a request."""

    def __init__(self, info: ModelInfo, lean: str = "auto") -> None:
        self.window = info.context_window
        self.images = info.images
        self.lean = lean == "on" or (lean == "auto" and self.window <= LEAN_WINDOW)
        self._correction = 1.0

    def result_characters(self, calls: int) -> int:
        """The most that each result of a step with that many calls may take."""
        share = min(0.2, STEP_SHARE / max(calls, 1))
        return min(max(self.characters(share), _MIN_OUTPUT_CHARACTERS), _MAX_OUTPUT_CHARACTERS)

    def characters(self, share: float, calibrated: bool = True) -> int:
        return int(self.window * share * BYTES_PER_TOKEN / (self._correction if calibrated else 1))

    def halved(self) -> "Budget":
        return Budget(ModelInfo(self.window // 2, self.images))

    def is_tight(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> bool:
        return estimate(messages, tools) * self._correction > self.window * _FULL

    def require_room(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], name: str
    ) -> None:
        """Refuse a request that does not fit.

        Ollama would silently drop the start of the prompt.
        """
        if (tokens := estimate(messages, tools)) > self.window:
            raise ModelError(
                f"The request is about {tokens:,} tokens, but {name} has a context window of "
                f"{self.window:,}. Send less, or raise models.context"
            )

    def calibrate(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], actual: int
    ) -> None:
        # Never below the estimate: a server that caches may count only the new tokens.
        self._correction = min(max(actual / max(estimate(messages, tools), 1), 1.0), 2.0)

    def usage_event(self, usage: Usage) -> events.Usage:
        return events.Usage(
            usage.input_tokens, usage.output_tokens, usage.cached_tokens, usage.cost, self.window
        )
