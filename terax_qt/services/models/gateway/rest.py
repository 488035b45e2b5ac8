"""Plain requests to a provider, for what litellm does not cover."""

import functools
import os
from typing import Any

import httpx

from terax_qt.services.models.gateway import failures, guard
from terax_qt.services.models.providers import Provider


async def fetch(provider: Provider, key: str, url: str, timeout: float, **content: Any) -> Any:
    """The JSON that `url` answers with. It is a POST when there is `content`."""
    with guard.talking_to(provider.url) as exchange:
        try:
            response = await client().request(
                "POST" if content else "GET",
                url,
                headers=_headers(provider, key),
                timeout=timeout,
                **content,
            )
            if not response.is_success:
                raise ValueError(response.text)
            return response.json()
        except (httpx.HTTPError, OSError, ValueError) as error:
            raise failures.explain(provider, exchange, error) from None


def client() -> httpx.AsyncClient:
    return _client_for(os.environ.get("no_proxy", ""))


@functools.cache
def _client_for(_proxy_exemptions: str) -> httpx.AsyncClient:
    return httpx.AsyncClient(follow_redirects=True)


def _headers(provider: Provider, key: str) -> dict[str, str]:
    if provider.id == "anthropic":
        return {"x-api-key": key, "anthropic-version": "2023-06-01"}
    if provider.id == "gemini":
        return {"x-goog-api-key": key}
    return {"Authorization": f"Bearer {key}"} if key else {}
