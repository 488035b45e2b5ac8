"""Our messages in the OpenAI form that litellm takes."""

import base64
import hashlib
import itertools
import json
from collections.abc import Iterator
from typing import Any

import msgspec

from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import Image, Message, ToolCall, ToolSpec

Json = dict[str, Any]
# These reject a message that carries `reasoning_content`, or have signed blocks in its place.
_NO_PLAIN_REASONING = {"openai", "groq", "cerebras", "mistral", "xai", "anthropic", "gemini"}
_CACHED = {"type": "ephemeral"}


def convert(
    messages: list[Message], tools: list[ToolSpec], provider: Provider, model: str
) -> list[Json]:
    name, converted = f"{provider.id}/{model}", list[Json]()
    is_signed = any("prefix" in message.replay for message in messages)
    digests = prefixes(messages, tools) if is_signed else itertools.repeat("")
    for message, prefix in zip(messages, digests, strict=False):
        if message.role == "assistant" and not (message.text or message.tool_calls):
            continue
        follows_tool = converted and converted[-1]["role"] == "tool"
        if provider.id == "mistral" and message.role == "user" and follows_tool:
            converted.append({"role": "assistant", "content": "Noted."})  # it insists on turns
        # Anthropic signs thinking together with all that came before it.
        is_own = (
            message.replay.get("model") == name and message.replay.get("prefix", prefix) == prefix
        )
        converted.append(_convert(message, provider, is_own))
    if provider.id == "mistral":
        _shorten_ids(converted)
    if provider.id == "anthropic" or name.startswith("openrouter/anthropic/"):
        _mark_for_caching(converted)
    return converted


def prefixes(messages: list[Message], tools: list[ToolSpec]) -> Iterator[str]:
    """A digest of all that is before each message, and then one of everything."""
    digest = hashlib.sha256(msgspec.msgpack.encode(tools))
    for message in messages:
        yield digest.hexdigest()[:16]
        digest.update(msgspec.msgpack.encode((message.text, message.images, message.tool_calls)))
    yield digest.hexdigest()[:16]


def convert_tool(tool: ToolSpec) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _convert(message: Message, provider: Provider, own: bool) -> Json:
    """Signatures and reasoning go back only to the model that made them."""
    converted: Json = {"role": message.role, "content": message.text}
    if message.images:
        words = [{"type": "text", "text": message.text}] if message.text else []
        converted["content"] = [*words, *map(_image, message.images)]
    if message.role == "tool":
        converted["tool_call_id"] = message.tool_call_id
        converted["content"] = converted["content"] or "(no output)"
    replay = message.replay if own else {}
    if message.tool_calls:
        extras = replay.get("calls", {})
        converted["tool_calls"] = [
            _call(one) | extras.get(one.id, {}) for one in message.tool_calls
        ]
        if provider.id == "gemini":  # an empty text would become a part of its own
            converted["content"] = message.text or None
    if own and message.reasoning and provider.id not in _NO_PLAIN_REASONING:
        converted["reasoning_content"] = message.reasoning
    fields: Json = replay.get("fields", {})
    return converted | fields


def _image(image: Image) -> Json:
    url = f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _call(call: ToolCall) -> Json:
    # Providers parse earlier calls again, and one malformed call would fail every later request.
    try:
        valid = isinstance(json.loads(call.arguments), dict)
    except (ValueError, RecursionError):
        valid = False
    function = {"name": call.name, "arguments": call.arguments if valid else "{}"}
    return {"id": call.id, "type": "function", "function": function}


def _shorten_ids(messages: list[Json]) -> None:
    """Rewrite tool call ids.

    Mistral takes only nine letters or digits, and a chat may have begun with another model.
    """

    def short(id: str) -> str:
        return id if len(id) == 9 and id.isalnum() else hashlib.sha256(id.encode()).hexdigest()[:9]

    for message in messages:
        for call in message.get("tool_calls", ()):
            call["id"] = short(call["id"])
        if "tool_call_id" in message:
            message["tool_call_id"] = short(message["tool_call_id"])


def _mark_for_caching(messages: list[Json]) -> None:
    """Mark where a provider may cache the prompt.

    The system prompt outlives a chat's compaction; the last message covers all before it.
    """
    system = [message for message in messages if message["role"] == "system"][:1]
    for message in (*system, *messages[-1:]):
        if message["role"] == "tool":
            message["cache_control"] = _CACHED
        elif content := message["content"]:
            parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
            message["content"] = [*parts[:-1], parts[-1] | {"cache_control": _CACHED}]
