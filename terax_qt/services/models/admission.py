"""Which requests may go to a provider, and in what order. Safe on any thread."""

import ipaddress
import itertools
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from urllib.parse import urlsplit

from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import Setting, routing
from terax_qt.core.settings import Settings
from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import ModelError

_MINUTE = 60.0
_RECHECK_SECONDS = 0.25


class Priority(IntEnum):
    """How soon a request is served."""

    CHAT = 0
    QUICK = 1  # completions, suggestions, commit messages
    BACKGROUND = 2  # sub-agents and teams


def require_allowed(settings: Settings, provider: Provider, model: str = "") -> None:
    # Ollama passes models with these names on to its own cloud.
    relayed = model.lower().endswith((":cloud", "-cloud"))
    if settings[routing.LOCAL_ONLY] and (relayed or not _is_nearby(provider.url)):
        what = model if relayed else provider.title
        raise ModelError(f"routing.local_only is on, and {what} is not local.", "refused")
    if settings[routing.LOCAL_ONLY] and _leaves_by_proxy(provider.url):
        raise ModelError(
            f"routing.local_only is on, and {provider.title} would be reached through a proxy that "
            "is not local. Add its host to NO_PROXY.",
            "refused",
        )


def _leaves_by_proxy(url: str) -> bool:
    import urllib.request

    parts, proxies = urlsplit(url), urllib.request.getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or parts.hostname in ("localhost", "127.0.0.1", "::1"):
        return False
    exceptions = {name.strip().lower() for name in proxies.get("no", "").split(",")}
    is_excepted = not exceptions.isdisjoint(("*", parts.hostname or "", parts.netloc.lower()))
    return not (is_excepted or _is_nearby(proxy if "://" in proxy else f"http://{proxy}"))


def _is_nearby(url: str) -> bool:
    """Whether the server is on this machine or its network.

    By the address as written: looking a name up would already tell someone.
    """
    name = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(name).is_global
    except ValueError:
        return name == "localhost" or name.endswith((".local", ".lan", ".internal", ".home.arpa"))


@dataclass
class _Line:
    running: int = 0
    waiting: list[tuple[Priority, int]] = field(default_factory=list)
    starts: deque[float] = field(default_factory=deque)  # within the last minute


class RequestQueue:
    """Limits how many requests run at once, and orders those that wait."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self._settings = settings
        self._clock = clock
        self._lines: defaultdict[str, _Line] = defaultdict(_Line)
        self._numbers = itertools.count()
        self._changed = threading.Condition()

    def waiting(self, provider: Provider) -> int:
        return len(self._lines[provider.id].waiting)

    @contextmanager
    def turn(self, provider: Provider, priority: Priority, cancel: Cancel) -> Iterator[None]:
        with self._changed:
            line, ticket = self._lines[provider.id], (priority, next(self._numbers))
            line.waiting.append(ticket)
            try:
                while ticket != min(line.waiting) or not self._has_room(provider, line):
                    self._changed.wait(_RECHECK_SECONDS)
                    cancel.check()
            finally:
                line.waiting.remove(ticket)
                self._changed.notify_all()
            line.running += 1
            line.starts.append(self._clock())
        try:
            yield
        finally:
            with self._changed:
                line.running -= 1
                self._changed.notify_all()

    def _has_room(self, provider: Provider, line: _Line) -> bool:
        while line.starts and line.starts[0] <= self._clock() - _MINUTE:
            line.starts.popleft()
        at_once = self._limit(routing.PARALLEL, provider) or (2 if provider.is_local_server else 8)
        per_minute = self._limit(routing.PER_MINUTE, provider)
        return line.running < at_once and not (per_minute and len(line.starts) >= per_minute)

    def _limit(self, setting: Setting[dict[str, int]], provider: Provider) -> int | None:
        limit = {id.lower(): n for id, n in self._settings[setting].items()}.get(provider.id)
        if limit is not None and limit < 1:
            raise ModelError(f"{setting.key}: the limit of {provider.id} is below 1.", "setup")
        return limit
