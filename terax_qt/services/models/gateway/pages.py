"""Fetches a web page as Markdown, under the same address rules as a model's endpoint."""

import asyncio
import re

import httpx

from terax_qt import __version__
from terax_qt.core.errors import describe
from terax_qt.services.models.gateway import guard, rest
from terax_qt.services.models.types import ModelError

MAX_BYTES, SECONDS, MAX_REDIRECTS = 5_000_000, 30, 5
_HEADERS = {
    "Accept": "text/markdown, text/html, */*;q=0.5",
    "User-Agent": f"terax-qt/{__version__}",
}
_NOT_CONTENT = "script", "style", "noscript", "template", "svg", "nav", "head"


async def fetch(url: str) -> str:
    try:
        async with asyncio.timeout(SECONDS):
            response, data = await _follow(httpx.URL(url))
    except TimeoutError:
        raise ModelError(f"{url} did not arrive within {SECONDS} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        raise ModelError(f"{url} could not be fetched: {describe(error)}") from None
    kind = response.headers.get("content-type", "text/plain").lower()
    if "html" in kind:
        return await asyncio.to_thread(_markdown, data, response.charset_encoding)
    if not re.match(r"text/|.*(json|xml|javascript|yaml|toml)", kind):
        raise ModelError(f"{url} is {kind}, which is not text")
    return data.decode(response.encoding or "utf-8", "replace")


async def _follow(url: httpx.URL) -> tuple[httpx.Response, bytes]:
    """The user allowed one domain, so a redirect to another is only reported."""
    for _ in range(MAX_REDIRECTS):
        with guard.talking_to(str(url)) as exchange:
            try:
                response, data = await _get(url)
            except (httpx.HTTPError, OSError):
                if exchange.refusal:
                    raise ModelError(f"{url} was refused: {exchange.refusal}", "refused") from None
                raise
        if not response.next_request:
            if not response.is_success:
                raise ModelError(f"{url} answered {response.status_code} {response.reason_phrase}")
            return response, data
        target = response.next_request.url
        if target.host != url.host or target.port not in (None, url.port):
            raise ModelError(f"{url} redirects to {target}. Fetch that instead, if you need it")
        url = target
    raise ModelError(f"{url} redirects too often")


async def _get(url: httpx.URL) -> tuple[httpx.Response, bytes]:
    client, data = rest.client(), bytearray()
    async with client.stream(
        "GET", url, headers=_HEADERS, follow_redirects=False, timeout=SECONDS
    ) as response:
        async for piece in response.aiter_bytes():
            data += piece
            if len(data) > MAX_BYTES:
                raise ModelError(f"{url} is larger than {MAX_BYTES // 10**6} MB")
    client.cookies.clear()
    return response, bytes(data)


def _markdown(html: bytes, encoding: str | None) -> str:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser", from_encoding=encoding)
    for element in page(_NOT_CONTENT):
        element.decompose()
    converter = MarkdownConverter(heading_style="atx", escape_underscores=False)
    return re.sub(r"\n{3,}", "\n\n", converter.convert_soup(page)).strip()
