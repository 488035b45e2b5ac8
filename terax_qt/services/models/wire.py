"""The messages on the gateway's pipes: MessagePack, each after its length."""

from typing import IO, Any, Literal

import msgspec
from msgspec import Struct

from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import ErrorKind, Message, StreamEvent, ToolSpec


class Endpoint(Struct, frozen=True):
    """A provider, and the key to use with it."""

    provider: Provider
    key: str = ""  # one that the client holds in memory; else the gateway looks it up


class ModelTarget(Struct, frozen=True):
    """A model at an endpoint."""

    endpoint: Endpoint
    model: str
    context_window: int | None
    ollama_context: int  # 0: as the model and the memory allow


class KeyStatus(Struct, frozen=True):
    """Whether the keychain works, and where each provider's key comes from."""

    keychain: str | None
    sources: dict[str, Literal["keychain", "environment", "memory"]]  # by provider id


class Complete(Struct, tag=True):
    """Asks for a model's reply."""

    target: ModelTarget
    messages: list[Message]
    tools: list[ToolSpec]
    max_tokens: int | None
    reasoning: str
    retries: int


class Describe(Struct, tag=True):
    """Asks for a model's limits."""

    target: ModelTarget


class ListModels(Struct, tag=True):
    """Asks for an endpoint's models."""

    endpoint: Endpoint
    timeout: float


class StoreKey(Struct, tag=True):
    """Asks to store a key.

    An empty key deletes the stored one. The result says whether there is a keychain.
    """

    endpoint: Endpoint


class FindKeys(Struct, tag=True):
    """Asks which endpoints have a key."""

    endpoints: list[Endpoint]


class Transcribe(Struct, tag=True):
    """Asks for the words in a recording."""

    endpoint: Endpoint
    model: str
    wav: bytes
    language: str


class FetchPage(Struct, tag=True):
    """Asks for a web page as Markdown."""

    url: str


class WarmUp(Struct, tag=True):
    """Asks the gateway to load its libraries ahead of use."""


class Abort(Struct, tag=True):
    """Cancels the request with the same id."""


class Done(Struct, tag=True):
    """A request's result."""

    result: Any = None


class Failed(Struct, tag=True):
    """A request's error."""

    message: str
    kind: ErrorKind


Request = (
    Complete | Describe | ListModels | StoreKey | FindKeys | Transcribe | FetchPage | WarmUp | Abort
)
Response = StreamEvent | Done | Failed

requests = msgspec.msgpack.Decoder(tuple[int, Request])
responses = msgspec.msgpack.Decoder(tuple[int, Response])


def frame(number: int, body: Request | Response) -> bytes:
    try:
        data = msgspec.msgpack.encode((number, body))
    except UnicodeEncodeError:
        data = msgspec.msgpack.encode((number, _encodable(msgspec.to_builtins(body, **_AS_IS))))
    return len(data).to_bytes(4, "big") + data


def read_frame(pipe: IO[bytes]) -> bytes | None:
    """Read one message, or return None once the other side has gone."""
    size = int.from_bytes(pipe.read(4), "big")
    data = pipe.read(size)
    return data if size and len(data) == size else None


_AS_IS: dict[str, Any] = {"builtin_types": (bytes,)}


def _encodable(value: Any) -> Any:
    """Replace lone surrogates, which come from file names that are not UTF-8."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {name: _encodable(member) for name, member in value.items()}
    return [*map(_encodable, value)] if isinstance(value, list | tuple) else value
