"""One streamed answer through litellm, tried again while the provider is busy."""

import asyncio
import contextlib
import itertools
import re
from collections.abc import Callable
from typing import Any

import httpx

from terax_qt.services.models import wire
from terax_qt.services.models.gateway import engine, failures, guard, messages, text_tools
from terax_qt.services.models.gateway.answer import ReplyBuilder
from terax_qt.services.models.gateway.catalog import Catalog, price_entry
from terax_qt.services.models.types import ModelError, ModelInfo, Retrying, StreamEvent, Usage

# A local model may take minutes to load and to read a long prompt.
TIMEOUT = httpx.Timeout(600, connect=15)
_NO_TOOLS = re.compile(
    r"does not support tools|tools param requires --jinja|enable-auto-tool-choice"
    r"|No endpoints found that support tool use"
)


async def complete(
    request: wire.Complete, key: str, catalog: Catalog, send: Callable[[StreamEvent], None]
) -> None:
    provider, model = request.target.endpoint.provider, request.target.model
    litellm = await engine.load()
    for attempt in itertools.count():
        answer, options = ReplyBuilder(), await _options(request, key, catalog)
        with guard.talking_to(provider.url) as exchange:
            try:
                await _stream(litellm, options, answer, send)
                if not answer.started and "html" in exchange.headers.get("content-type", ""):
                    raise ModelError(f"{provider.url} sent a web page. Check the URL.", "setup")
                if failures.complaint_in(exchange):
                    raise ValueError("an error inside the stream")
                break
            except ModelError:
                raise
            except Exception as error:
                problem = failures.explain(provider, exchange, error)
                delay = failures.retry_delay(exchange, problem, attempt)
            finally:
                # Hanging up is what makes a provider stop generating, and billing.
                for response in exchange.responses:
                    with contextlib.suppress(Exception):
                        await response.aclose()
        if "tools" in options and _NO_TOOLS.search(str(problem)):
            catalog.without_tools.add(request.target)
            continue
        # Those who limit the answer show it as it comes, and cannot take any of it back.
        if delay is None or (answer.started and request.max_tokens) or attempt >= request.retries:
            raise problem
        send(Retrying(delay, str(problem).replace(key, "…") if key else str(problem)))
        await asyncio.sleep(delay)
    usage = await _usage(request.target, answer.usage)
    send(answer.reply(f"{provider.id}/{model}", request, usage, exchange.body))


async def _stream(
    litellm: Any, options: dict[str, Any], answer: ReplyBuilder, send: Callable[[StreamEvent], None]
) -> None:
    stream = await litellm.acompletion(**options)
    async for chunk in stream:
        for event in answer.add(chunk):
            send(event)


async def _options(request: wire.Complete, key: str, catalog: Catalog) -> dict[str, Any]:
    provider, model = request.target.endpoint.provider, request.target.model
    is_sized = provider.id in ("ollama", "lmstudio")
    info = await catalog.describe(request.target, key) if is_sized else ModelInfo(0)
    history, tools = request.messages, request.tools
    if not info.tools or request.target in catalog.without_tools:
        history, tools = text_tools.in_text(history, tools), []
    options: dict[str, Any] = {
        "model": f"{provider.route}/{model}",
        "api_base": provider.url,
        # The OpenAI client refuses to run without a key, even for a server that wants none.
        "api_key": key or (None if provider.id == "ollama" else "none"),
        "messages": messages.convert(history, tools, provider, model),
        "stream": True,
        "stream_options": {"include_usage": True},
        "timeout": TIMEOUT,
        "max_retries": 0,
    }
    if provider.id == "ollama":
        # Ollama silently drops the start of a prompt that overflows its small default window.
        options["num_ctx"] = info.context_window
    if tools:
        options["tools"] = [*map(messages.convert_tool, tools)]
    if request.max_tokens:
        options["max_tokens"] = request.max_tokens
    elif provider.id == "anthropic":  # with thinking, litellm would leave the answer 4,096 tokens
        limit = (await price_entry(provider, model)).get("max_output_tokens", 32_000)
        options["max_tokens"] = min(limit, 64_000)
    if request.reasoning != "default" and provider.route == "custom_openai":
        options["extra_body"] = {"reasoning_effort": request.reasoning}  # else litellm drops it
    elif request.reasoning != "default" and info.thinks:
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
