"""Which models a provider has, and what each can take."""

import contextlib
import ipaddress
import re
import time
from typing import Any
from urllib.parse import urlsplit

import msgspec

from terax_qt.services.models import wire
from terax_qt.services.models.gateway import engine, local_models
from terax_qt.services.models.gateway.rest import fetch
from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import ModelError, ModelInfo

UNKNOWN_WINDOW = 32_768
UNKNOWN_HOSTED_WINDOW = 128_000
LOOKUP_SECONDS = 10
# A local server may reload its model with another window at any time.
FRESH_SECONDS = 60
_NOT_FOR_CHAT = re.compile(
    r"embed|whisper|\btts\b|dall-e|moderation|transcribe|realtime|gpt-image|rerank|^sora", re.I
)
_WINDOW_FIELDS = (
    "max_model_len",
    "context_length",
    "context_window",
    "max_context_length",
    "max_input_tokens",
    "inputTokenLimit",
)
_LIST_PATHS = {
    "ollama": "/api/tags",
    "anthropic": "/v1/models?limit=1000",
    "gemini": "/models?pageSize=1000",
}


class Catalog:
    """Lists providers' models and their limits."""

    def __init__(self) -> None:
        self._known: dict[wire.ModelTarget, tuple[float, ModelInfo]] = {}
        self.without_tools: set[wire.ModelTarget] = set()  # those whose server has said so

    async def names(self, provider: Provider, key: str, timeout: float) -> list[str]:
        if provider.id == "openrouter":  # its list is public, so would pass with any key
            await fetch(provider, key, f"{provider.url}/key", timeout)
        entries = await _entries(provider, key, timeout)
        return [name for name, entry in entries.items() if _is_for_chat(name, entry)]

    async def describe(self, target: wire.ModelTarget, key: str) -> ModelInfo:
        since, info = self._known.get(target, (0.0, None))
        local = info is not None and info.local
        if info is None or (local and time.monotonic() - since > FRESH_SECONDS):
            info = await _look_up(target, key)
            if target.context_window:
                info = msgspec.structs.replace(info, context_window=target.context_window)
            self._known[target] = time.monotonic(), info
        return info


async def price_entry(provider: Provider, model: str) -> dict[str, Any]:
    """The model's row in the table that ships with litellm; empty for an endpoint of one's own."""
    if not provider.needs_key:
        return {}
    table = (await engine.load()).model_cost
    return dict(table.get(f"{provider.route}/{model}") or table.get(model) or {})


async def _entries(provider: Provider, key: str, timeout: float) -> dict[str, dict[str, Any]]:
    url = provider.url + _LIST_PATHS.get(provider.id, "/models")
    body = await fetch(provider, key, url, timeout)
    try:
        rows = body if isinstance(body, list) else body["data" if "data" in body else "models"]
        entries = {str(row.get("id") or row["name"]): row for row in rows or ()}
    except (KeyError, TypeError, AttributeError):
        raise ModelError(f"{url} did not answer with a list of models.", "setup") from None
    if provider.id == "gemini":
        return {name.removeprefix("models/"): entry for name, entry in entries.items()}
    return entries


def _is_for_chat(name: str, entry: dict[str, Any]) -> bool:
    methods = entry.get("supportedGenerationMethods", ["generateContent"])
    return "generateContent" in methods and not _NOT_FOR_CHAT.search(name)


async def _look_up(target: wire.ModelTarget, key: str) -> ModelInfo:
    provider = target.endpoint.provider
    if provider.id == "ollama":
        return await local_models.ollama(target, key)
    if provider.id == "lmstudio" and (info := await local_models.lm_studio(target, key)):
        return info
    return ModelInfo(*await _other(target, key), _is_local(provider))


async def _other(target: wire.ModelTarget, key: str) -> tuple[int, bool]:
    provider = target.endpoint.provider
    row = await price_entry(provider, target.model)
    if row.get("max_input_tokens"):
        return int(row["max_input_tokens"]), bool(row.get("supports_vision"))
    # Many servers lack these routes. One that is down says so on the request that follows.
    with contextlib.suppress(ModelError, KeyError, TypeError):
        root = provider.url.removesuffix("/v1")
        entry = await _entries(provider, key, LOOKUP_SECONDS)
        found = entry.get(target.model) or (next(iter(entry.values())) if len(entry) == 1 else {})
        if found.get("owned_by") == "llamacpp":
            props = await fetch(provider, key, f"{root}/props", LOOKUP_SECONDS)
            vision = props.get("modalities", {}).get("vision", True)
            return int(props["default_generation_settings"]["n_ctx"]), bool(vision)
        for field in _WINDOW_FIELDS:
            if isinstance(found.get(field), int) and found[field] > 0:
                return found[field], True
    return UNKNOWN_HOSTED_WINDOW if provider.needs_key else UNKNOWN_WINDOW, True


def _is_local(provider: Provider) -> bool:
    if provider.needs_key or provider.is_local_server:
        return provider.is_local_server
    host = urlsplit(provider.url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return host == "localhost" or host.endswith(".local")
