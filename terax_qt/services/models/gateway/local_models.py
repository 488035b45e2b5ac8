"""Chooses the context window of a model in Ollama or LM Studio, whose defaults are small."""

import contextlib
import os
import re
from typing import Any
from urllib.parse import urlsplit

import psutil

from terax_qt.services.models import wire
from terax_qt.services.models.gateway.rest import fetch
from terax_qt.services.models.types import ModelError, ModelInfo

LOOKUP_SECONDS, LOAD_SECONDS = 10, 600
SMALLEST, USUAL, LARGEST = 8192, 32_768, 65_536
LM_STUDIO_DEFAULT = 4096
MEMORY_SHARE = 0.6  # for the weights and the window together
_TYPICAL_BYTES_PER_TOKEN = 160_000


async def ollama(target: wire.ModelTarget, key: str) -> ModelInfo:
    provider = target.endpoint.provider
    url = f"{provider.url}/api/show"
    shown = await fetch(provider, key, url, LOOKUP_SECONDS, json={"model": target.model})
    facts: dict[str, Any] = shown.get("model_info") or {}

    def fact(name: str) -> int:
        value = facts.get(f"{facts.get('general.architecture')}.{name}") or 0
        return int(max(value) if isinstance(value, list) else value)

    in_modelfile = re.search(r"(?m)^num_ctx +(\d+)", shown.get("parameters") or "")
    stated = in_modelfile[1] if in_modelfile else os.environ.get("OLLAMA_CONTEXT_LENGTH", "")
    if not (window := target.ollama_context or int(stated if stated.isdecimal() else 0)):
        heads = fact("attention.head_count")
        width = fact("attention.key_length") or fact("embedding_length") // (heads or 1)
        # A key and a value, of two bytes a number, for each head of each layer.
        per_token = 4 * width * fact("block_count") * (fact("attention.head_count_kv") or heads)
        bits = re.search(r"\d+", (shown.get("details") or {}).get("quantization_level") or "")
        weights = (
            (facts.get("general.parameter_count") or 0) * (int(bits[0]) + 1 if bits else 5) // 8
        )
        window = _fitting(provider.url, weights, per_token)
    can = shown.get("capabilities", ["vision", "tools", "thinking"]).__contains__
    window = min(window, fact("context_length") or window)
    return ModelInfo(window, can("vision"), True, can("tools"), can("thinking"))


async def lm_studio(target: wire.ModelTarget, key: str) -> ModelInfo | None:
    """Load a model that is not loaded, since a request would load it with the default window."""
    provider, root = target.endpoint.provider, target.endpoint.provider.url.removesuffix("/v1")
    try:
        listed = await fetch(provider, key, f"{root}/api/v0/models", LOOKUP_SECONDS)
        entry = next(each for each in listed["data"] if each["id"] == target.model)
    except (ModelError, LookupError, TypeError, StopIteration):
        return None
    if not (window := entry.get("loaded_context_length")):
        window = LM_STUDIO_DEFAULT
        # These routes came with version 0.4.
        with contextlib.suppress(ModelError, LookupError, TypeError):
            models = (await fetch(provider, key, f"{root}/api/v1/models", LOOKUP_SECONDS))["models"]
            weights = sum(each["size_bytes"] for each in models if each["key"] == target.model)
            wanted = target.context_window or _fitting(provider.url, weights, 0)
            load = {
                "model": target.model,
                "context_length": min(wanted, entry["max_context_length"]),
            }
            await fetch(provider, key, f"{root}/api/v1/models/load", LOAD_SECONDS, json=load)
            window = load["context_length"]
    return ModelInfo(window, entry.get("type") != "llm", True)


def _fitting(url: str, weight_bytes: int, bytes_per_token: int) -> int:
    if urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1"):
        return USUAL  # that machine's memory is unknown
    memory = psutil.virtual_memory().total
    tokens = (memory * MEMORY_SHARE - weight_bytes) / (bytes_per_token or _TYPICAL_BYTES_PER_TOKEN)
    # A graphics card's memory is unknown too, and a window that overflows it is slow.
    most = LARGEST if memory > 60e9 else USUAL
    return min(max(int(tokens) // 4096 * 4096, SMALLEST), most)
