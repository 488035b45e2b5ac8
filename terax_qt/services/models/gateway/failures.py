"""Turns a failed request into a message with its cause, and says when to try again."""

import contextlib
import email.utils
import json
import random
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from terax_qt.services.models.gateway.guard import Exchange
from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import ErrorKind, ModelError

MAX_WAIT_SECONDS = 120
MAX_DETAIL = 400
# Providers' own codes, which say more than the status does.
_CODES: dict[str, ErrorKind] = {
    **dict.fromkeys(("context_length_exceeded", "exceed_context_size_error"), "context"),
    **dict.fromkeys(("invalid_api_key", "authentication_error", "api_key_invalid"), "key"),
    **dict.fromkeys(("insufficient_quota", "billing_error"), "other"),
    **dict.fromkeys(("rate_limit_error", "resource_exhausted"), "rate"),
    **dict.fromkeys(("overloaded_error", "server_error", "api_error", "unavailable"), "outage"),
}
_STATUSES: dict[int, ErrorKind] = {
    401: "key",
    404: "setup",
    408: "outage",
    413: "context",
    429: "rate",
}
# Only for a status that has several causes.
_TOO_LONG = re.compile(
    r"context.{0,12}(length|window|size|overflow)|(prompt|input) is too long|maximum prompt length"
    r"|input token count.*exceeds|reduce the length of the messages",
    re.I,
)
_BAD_KEY = re.compile(r"(invalid|incorrect).{0,6}api.key|api.key.{0,8}(not valid|invalid)", re.I)
_NO_CREDIT = re.compile(r"insufficient.(quota|balance|credits)|credit balance", re.I)
_DROPPED = ("RemoteProtocolError", "ReadError", "WriteError", "ConnectionResetError")
_LIBRARY_PREFIX = re.compile(r"^(?:(?:litellm\.)?\w*(?:Error|Exception)\w*(?::| -) *)+")
_HEADINGS: dict[ErrorKind, str] = {
    "key": "{} did not accept the key",
    "rate": "{} is limiting requests",
    "context": "The chat is too long for this model",
    "setup": "{} has no such model or address",
}


class Complaint(NamedTuple):
    """The error that a provider's response holds."""

    message: str
    codes: tuple[str, ...] = ()


def complaint_in(exchange: Exchange) -> Complaint | None:
    """Read the body, or the last event of a stream."""
    text = exchange.body.decode(errors="replace").strip()
    events = (line.removeprefix("data:") for line in reversed(text.splitlines()[-4:]))
    for candidate in (text, *events):
        with contextlib.suppress(
            ValueError, RecursionError, AttributeError, LookupError, TypeError
        ):
            body = json.loads(candidate)
            body = body[0] if isinstance(body, list) else body
            error = body.get("error") or body.get("response", {}).get("error")
            if isinstance(error, str):
                return Complaint(error)
            if error or exchange.status >= 400:
                fields = error or body
                said = fields.get("message") or fields.get("detail") or candidate
                beneath = (fields.get("metadata") or {}).get("raw", "")  # OpenRouter's provider's
                codes = (str(fields.get(name)).lower() for name in ("code", "type", "status"))
                return Complaint(f"{said} {beneath}", tuple(codes))
    return Complaint(text) if exchange.status >= 400 and text else None


def explain(provider: Provider, exchange: Exchange, error: Exception) -> ModelError:
    title, status = provider.title, exchange.status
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
    if not (complaint := complaint_in(exchange)) and status < 400:
        cause = _detail(str(error))
        return ModelError(
            f"The answer from {title} broke off or could not be read: {cause}", "outage"
        )
    complaint = complaint or Complaint(str(error))
    kind = _kind(status, complaint)
    usual = f"{{}} answered with status {status}" if status >= 400 else "{} reported an error"
    heading = _HEADINGS.get(kind, usual).format(title)
    return ModelError(f"{heading}: {_detail(complaint.message)}", kind)


def _kind(status: int, complaint: Complaint) -> ErrorKind:
    message, codes = complaint
    if status < 400:  # an error inside a stream may name a status of its own
        status = next((int(code) for code in codes if re.fullmatch(r"[45]\d\d", code)), 500)
        status = 400 if "invalid_request_error" in codes else status
    if status == 402 or _NO_CREDIT.search(message):
        return "other"
    kind = next(filter(None, map(_CODES.get, codes)), None) or _STATUSES.get(status)
    if kind and not (kind == "outage" and status == 500):  # local servers say 500 to anything
        return kind
    if _TOO_LONG.search(message):
        return "context"
    if _BAD_KEY.search(message):
        return "key"
    if status in (400, 415, 422) or (status == 500 and "image" in message.lower()):
        return "rejected"
    return "outage" if status >= 500 and status != 501 else "other"


def retry_delay(exchange: Exchange, problem: ModelError, attempt: int) -> float | None:
    """Return how long to wait before a retry.

    None when trying again would not help, or the provider asks for too long a wait.
    """
    was_dropped = any(type(cause).__name__ in _DROPPED for cause in _chain(exchange.failure))
    if problem.kind not in ("rate", "outage") and not was_dropped:
        return None
    delay = _asked_delay(exchange)
    if delay is None:
        delay = min(2.0**attempt, 30) * random.uniform(0.75, 1.25)
    return delay if delay <= MAX_WAIT_SECONDS else None


def _asked_delay(exchange: Exchange) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", value := exchange.headers.get(name, "").strip()):
            return float(value) * unit
    if date := email.utils.parsedate_tz(exchange.headers.get("retry-after", "")):
        return max(0, email.utils.mktime_tz(date) - time.time())
    in_body = re.search(rb'"retryDelay": *"(\d{1,9}(?:\.\d+)?)s"', exchange.body)  # Gemini's way
    return float(in_body[1]) if in_body else None


def _detail(text: str) -> str:
    text = _LIBRARY_PREFIX.sub("", text[:8000].partition("Original exception:")[0])
    if "<html" in text.lower() or "</html" in text.lower():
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
