"""One streamed answer through litellm, tried again while the provider is busy."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable
from typing import Any

import httpx

from terax_qt.services.models import wire
from terax_qt.services.models.gateway import engine, failures, guard, messages
from terax_qt.services.models.gateway.answer import ReplyBuilder
from terax_qt.services.models.gateway.catalog import Catalog, price_entry
from terax_qt.services.models.types import ModelError, Retrying, StreamEvent, Usage

# A local model may take minutes to load and to read a long prompt.
TIMEOUT = httpx.Timeout(600, connect=15)


async def complete(
    request: wire.Complete, key: str, catalog: Catalog, send: Callable[[StreamEvent], None]
) -> None:
    provider, model = request.target.endpoint.provider, request.target.model
    options = _options(request, key)
    if provider.id == "ollama":
        # Ollama silently drops the start of a prompt that overflows its small default window.
        options["num_ctx"] = (await catalog.describe(request.target, key)).context_window
    litellm = await engine.load()
    for attempt in itertools.count():
        answer = ReplyBuilder()
        with guard.talking_to(provider.url) as exchange:
            try:
                await _stream(litellm, options, answer, send)
                if not answer.started and "html" in exchange.headers.get("content-type", ""):
                    raise ModelError(f"{provider.url} sent a web page. Check the URL.", "setup")
                break
            except ModelError:
                raise
            except Exception as error:
                problem = failures.explain(provider, exchange, error)
                delay = failures.retry_delay(exchange, error, attempt)
            finally:
                # Hanging up is what makes a provider stop generating, and billing.
                for response in exchange.responses:
                    with contextlib.suppress(Exception):
                        await response.aclose()
        if delay is None or answer.started or attempt >= request.retries:
            raise problem
        send(Retrying(delay, str(problem).replace(key, "…") if key else str(problem)))
        await asyncio.sleep(delay)
    usage = await _usage(request.target, answer.usage)
    send(answer.reply(f"{provider.id}/{model}", request.messages, usage))


async def _stream(
    litellm: Any, options: dict[str, Any], answer: ReplyBuilder, send: Callable[[StreamEvent], None]
) -> None:
    stream = await litellm.acompletion(**options)
    async for chunk in stream:
        for event in answer.add(chunk):
            send(event)


def _options(request: wire.Complete, key: str) -> dict[str, Any]:
    provider, model = request.target.endpoint.provider, request.target.model
    options: dict[str, Any] = {
        "model": f"{provider.route}/{model}",
        "api_base": provider.url,
        # The OpenAI client refuses to run without a key, even for a server that wants none.
        "api_key": key or (None if provider.id == "ollama" else "none"),
        "messages": messages.convert(request.messages, provider, model),
        "stream": True,
        "stream_options": {"include_usage": True},
        "timeout": TIMEOUT,
        "max_retries": 0,
    }
    if request.tools:
        options["tools"] = [*map(messages.convert_tool, request.tools)]
    if request.max_tokens:
        options["max_tokens"] = request.max_tokens
    if request.reasoning != "default":
        options["reasoning_effort"] = request.reasoning
    return options


async def _usage(target: wire.ModelTarget, reported: Any) -> Usage:
    if reported is None:
        return Usage()
    provider = target.endpoint.provider
    cost = getattr(reported, "cost", None) if provider.id == "openrouter" else None
    if cost is None and await price_entry(provider, target.model):
        with contextlib.suppress(Exception):  # a price that cannot be worked out is unknown
            cost = sum(
                (await engine.load()).cost_per_token(
                    target.model, custom_llm_provider=provider.route, usage_object=reported
                )
            )
    cached = getattr(reported.prompt_tokens_details, "cached_tokens", 0) or 0
    return Usage(reported.prompt_tokens or 0, reported.completion_tokens or 0, cached, cost)
