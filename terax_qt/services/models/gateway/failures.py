"""Turns a failed request into a message with its cause, and says when to try again."""

import email.utils
import random
import re
import time
from collections.abc import Iterator

from terax_qt.services.models.gateway.guard import Exchange
from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import ModelError

MAX_WAIT_SECONDS = 120
MAX_DETAIL = 400
_TRANSIENT = {408, 429, 500, 502, 503, 504, 529}
_TOO_LONG = re.compile(
    r"context.{0,12}(length|window|size)|prompt is too long|input token count.*exceeds", re.I
)
_BAD_KEY = re.compile(r"(invalid|incorrect).{0,6}api.key|api.key.{0,8}(not valid|invalid)", re.I)
_NO_CREDIT = re.compile(r"insufficient.(quota|balance|credits)|credit balance", re.I)
_QUOTED_MESSAGE = re.compile(r"""["'](?:message|error|detail)["']: ?(["'])((?:\\.|(?!\1).)+)\1""")
_LIBRARY_PREFIX = re.compile(r"^(?:(?:litellm\.)?\w*(?:Error|Exception)\w*(?::| -) *)+")


def explain(provider: Provider, exchange: Exchange, error: Exception) -> ModelError:
    title, status, detail = provider.title, exchange.status, _detail(str(error))
    if exchange.refusal:
        return ModelError(f"The request to {title} was refused: {exchange.refusal}.", "refused")
    if exchange.failure:
        hint = " Is it running?" if provider.is_local_server else ""
        cause = _root_cause(exchange.failure)
        return ModelError(
            f"Could not reach {title} at {provider.url}: {cause}.{hint}", "unreachable"
        )
    if 300 <= status < 400:
        place = exchange.headers.get("location", "another address")
        return ModelError(f"{title} redirects to {place}, which is not followed.", "refused")
    if status == 401 or _BAD_KEY.search(detail):
        return ModelError(f"{title} did not accept the key: {detail}", "key")
    if status == 429 and not _NO_CREDIT.search(str(error)):
        return ModelError(f"{title} is limiting requests: {detail}", "rate")
    if status == 413 or _TOO_LONG.search(detail):
        return ModelError(f"The chat is too long for this model: {detail}", "context")
    if status == 404:
        return ModelError(f"{title} has no such model or address: {detail}", "setup")
    if status >= 400:
        answer = f"{title} answered with status {status}: {detail}"
        return ModelError(answer, "outage" if status >= 500 else "other")
    return ModelError(f"The answer from {title} broke off or could not be read: {detail}", "outage")


def retry_delay(exchange: Exchange, error: Exception, attempt: int) -> float | None:
    """Return how long to wait before a retry.

    None when trying again would not help, or the provider asks for too long a wait.
    """
    # Anthropic may answer 200 and then report an overload as the stream's first event.
    busy = exchange.status in _TRANSIENT or (exchange.status == 200 and "Overloaded" in str(error))
    if not busy or _NO_CREDIT.search(str(error)):
        return None
    if _TOO_LONG.search(str(error)):
        return None
    delay = _asked_delay(exchange)
    if delay is None:
        delay = min(2.0**attempt, 30) * random.uniform(0.75, 1.25)
    return delay if delay <= MAX_WAIT_SECONDS else None


def _asked_delay(exchange: Exchange) -> float | None:
    value = exchange.headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d{1,9}(\.\d+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return max(0, email.utils.mktime_tz(date) - time.time()) if date else None


def _detail(text: str) -> str:
    text = text[:8000].partition("Original exception:")[0]
    quoted = _QUOTED_MESSAGE.search(text)
    text = quoted[2].replace("\\", "") if quoted else _LIBRARY_PREFIX.sub("", text)
    if "<html" in text.lower():
        return "it sent a web page, so check the URL"
    return " ".join(text.split())[:MAX_DETAIL] or "no reason given"


def _root_cause(error: BaseException) -> str:
    for cause in _chain(error):
        if isinstance(cause, ConnectionRefusedError):
            return "the connection was refused"
        if "Timeout" in type(cause).__name__:
            return "it did not answer in time"
    return _detail(str(error) or type(error).__name__).rstrip(".")


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else _next(error)


def _next(error: BaseException) -> BaseException | None:
    return error.__cause__ or error.__context__
