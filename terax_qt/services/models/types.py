"""What goes to a model and what comes back, the same for every provider."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError

Finish = Literal["stop", "tool_calls", "length", "refusal", "malformed"]
# "rejected": the provider will not take something in the request. "refused": we will not send it.
ErrorKind = Literal[
    "setup", "key", "unreachable", "outage", "rate", "context", "rejected", "refused", "other"
]


class ToolCall(Struct, frozen=True):
    """A model's request to run a tool."""

    id: str
    name: str
    arguments: str  # as the model wrote it, so not always valid JSON


class Image(Struct, frozen=True):
    """A picture in a message."""

    media_type: str
    data: bytes


class Message(Struct, frozen=True, omit_defaults=True):
    """One message of a conversation."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    images: tuple[Image, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    reasoning: str = ""
    # Signatures that the provider wants back with this message. Only the gateway reads them.
    replay: dict[str, Any] = {}


class ToolSpec(Struct, frozen=True):
    """A tool as it is described to the model."""

    name: str
    description: str
    parameters: dict[str, Any]


class Usage(Struct, frozen=True):
    """The tokens and cost of one request."""

    input_tokens: int = 0  # the cached ones included
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: float | None = None  # US dollars; None where the price is unknown


class ModelInfo(Struct, frozen=True):
    """A model's context window and abilities."""

    context_window: int
    images: bool = True
    local: bool = False
    tools: bool = True  # whether it takes them natively; else they go in its prompt
    thinks: bool = True


class TextDelta(Struct, frozen=True, tag=True):
    """More of the answer."""

    text: str


class ReasoningDelta(Struct, frozen=True, tag=True):
    """More of the reasoning."""

    text: str


class ToolCallStarted(Struct, frozen=True, tag=True):
    """The model has begun to write a tool call."""

    name: str


class Retrying(Struct, frozen=True, tag=True):
    """The request failed, and will be sent again after a delay. What it had streamed is void."""

    seconds: float
    reason: str


class Reply(Struct, frozen=True, tag=True):
    """The last event of a stream: the whole answer."""

    message: Message
    usage: Usage = Usage()
    finish: Finish = "stop"


StreamEvent = TextDelta | ReasoningDelta | ToolCallStarted | Retrying | Reply


class ModelError(TeraxError):
    """A request to a model failed."""

    def __init__(self, message: str, kind: ErrorKind = "other") -> None:
        super().__init__(message)
        self.kind: ErrorKind = kind


class Model(Protocol):
    """A model that can be asked for replies.

    Methods block, may be called on any thread, and raise `ModelError` or `Cancelled`.
    """

    @property
    def name(self) -> str: ...

    def info(self, cancel: Cancel) -> ModelInfo: ...

    def stream(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        cancel: Cancel,
        max_tokens: int | None = None,
    ) -> Iterator[StreamEvent]: ...
