"""The way to every model. Methods block unless they say otherwise; any thread may call them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec

from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import models
from terax_qt.core.settings import Settings
from terax_qt.services.models import providers, wire
from terax_qt.services.models.admission import Priority, RequestQueue, require_allowed
from terax_qt.services.models.process import GatewayProcess
from terax_qt.services.models.providers import Provider
from terax_qt.services.models.types import (
    Message,
    Model,
    ModelError,
    ModelInfo,
    Reply,
    StreamEvent,
    ToolSpec,
)
from terax_qt.services.secrets.known import mask_known
from terax_qt.services.secrets.redact import redact

T = TypeVar("T")
LIST_SECONDS = 15.0


class Gateway:
    """Sends requests to the gateway process."""

    def __init__(self, settings: Settings, process: GatewayProcess | None = None) -> None:
        self.settings = settings
        self.process = process or GatewayProcess(lambda: settings[models.IDLE_MINUTES] * 60)
        self.queue = RequestQueue(settings)
        # Where there is no keychain. Kept on this side, since the gateway exits when idle.
        self._memory_keys: dict[tuple[str, str], str] = {}

    @property
    def configured(self) -> bool:
        return bool(self.settings[models.DEFAULT] or self.settings[models.QUICK])

    def model(
        self, name: str = "", base_url: str | None = None, *, priority: Priority = Priority.CHAT
    ) -> Model:
        """Look up a model without blocking. An empty name means the setting `models.default`."""
        name = name.strip() or self.settings[models.DEFAULT].strip()
        if not name:
            raise ModelError(
                "No model is chosen. Choose one in the agent panel, or set models.default.", "setup"
            )
        provider_id, _, model = name.partition("/")
        if provider_id.lower() == "acp":
            raise ModelError(
                f"{name} can only be used in the chat. Set models.quick to a model for this.",
                "setup",
            )
        if not model:
            raise ModelError(f"Write the model as PROVIDER/NAME, not {name!r}.", "setup")
        return _GatewayModel(self, self.provider(provider_id, base_url), model, priority)

    def provider(self, id: str, base_url: str | None = None) -> Provider:
        """Look up a provider without blocking."""
        provider = providers.find(self.settings, id)
        if provider is None:
            known = [*(one.id for one in providers.listed(self.settings)), providers.COMPATIBLE]
            raise ModelError(f"There is no provider {id!r}. Known: {', '.join(known)}.", "setup")
        return checked(provider._replace(url=base_url or provider.url))

    def ask(
        self,
        prompt: str,
        system: str = "",
        model: str = "",
        max_tokens: int | None = None,
        cancel: Cancel | None = None,
    ) -> str:
        """One answer, from `models.quick` unless a model is named. Secrets are redacted."""
        chosen = self.model(model or self.settings[models.QUICK], priority=Priority.QUICK)
        messages = [Message("system", system)] if system else []
        messages.append(Message("user", redact(prompt)))
        events = chosen.stream(messages, (), cancel or Cancel(), max_tokens)
        return "".join(event.message.text for event in events if isinstance(event, Reply))

    def list_models(
        self, provider: Provider, cancel: Cancel, key: str = "", timeout: float = LIST_SECONDS
    ) -> list[str]:
        """The chat models that the provider offers. With `key`, that key is tried, not stored."""
        endpoint = self.endpoint(checked(provider), key)
        return self.call(wire.ListModels(endpoint, timeout), list[str], cancel)

    def store_key(self, provider: Provider, key: str) -> bool:
        """Whether it went to the keychain, not only to memory. An empty key forgets it."""
        provider, key = checked(provider), _checked_key(key)
        self._memory_keys.pop((provider.id, provider.url), None)
        in_keychain = self.call(wire.StoreKey(wire.Endpoint(provider, key)), bool, Cancel())
        if key and not in_keychain:
            self._memory_keys[provider.id, provider.url] = key
        return in_keychain

    def key_status(self, cancel: Cancel) -> wire.KeyStatus:
        listed = providers.listed(self.settings)
        endpoints = [self.endpoint(one._replace(url=_tidy_url(one))) for one in listed]
        return self.call(wire.FindKeys(endpoints), wire.KeyStatus, cancel)

    def fetch_page(self, url: str, cancel: Cancel) -> str:
        return self.call(wire.FetchPage(url), str, cancel)

    def warm_up(self, cancel: Cancel) -> None:
        """Start the gateway now, while the user is still typing."""
        self.call(wire.WarmUp(), type(None), cancel)

    def endpoint(self, provider: Provider, key: str = "") -> wire.Endpoint:
        remembered = self._memory_keys.get((provider.id, provider.url), "")
        return wire.Endpoint(provider, _checked_key(key) or remembered)

    def call(self, request: wire.Request, shape: type[T], cancel: Cancel) -> T:
        if isinstance(request, wire.ListModels | wire.Transcribe):
            require_allowed(self.settings, request.endpoint.provider)
        *_, done = self.process.exchange(request, cancel)
        assert isinstance(done, wire.Done)
        result: Any = msgspec.convert(done.result, shape)
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        self.process.close()


class _GatewayModel:
    def __init__(
        self, gateway: Gateway, provider: Provider, model: str, priority: Priority
    ) -> None:
        self.name = f"{provider.id}/{model}"
        self._gateway = gateway
        self._provider = provider
        self._model = model
        self._priority = priority

    def info(self, cancel: Cancel) -> ModelInfo:
        return self._gateway.call(wire.Describe(self._target()), ModelInfo, cancel)

    def stream(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        cancel: Cancel,
        max_tokens: int | None = None,
    ) -> Iterator[StreamEvent]:
        settings = self._gateway.settings
        request = wire.Complete(
            self._target(),
            list(map(_masked, messages)),
            list(tools),
            max_tokens,
            # A short limit on the answer leaves no room to think in.
            "default" if max_tokens else settings[models.REASONING],
            settings[models.RETRIES],
        )
        with self._gateway.queue.turn(self._provider, self._priority, cancel):
            for response in self._gateway.process.exchange(request, cancel):
                if not isinstance(response, wire.Done | wire.Failed):
                    yield response

    def _target(self) -> wire.ModelTarget:
        settings = self._gateway.settings
        require_allowed(settings, self._provider, self._model)
        window = settings[models.CONTEXT].get(self.name)
        if window is not None and window < 1024:
            raise ModelError(f"models.context: {window} tokens is too small a window.", "setup")
        endpoint = self._gateway.endpoint(self._provider)
        return wire.ModelTarget(endpoint, self._model, window, settings[models.OLLAMA_CONTEXT])


def _masked(message: Message) -> Message:
    """Mask learned secrets in a request, as a last guard against whatever put them there."""
    if message.role == "assistant":  # providers sign these, and refuse one that was changed
        return message
    return msgspec.structs.replace(message, text=mask_known(message.text))


def checked(provider: Provider) -> Provider:
    """Return the provider with its URL tidied, or raise a `ModelError` that says what is wrong."""
    url = _tidy_url(provider)
    if not url:
        raise ModelError(f"{provider.id} needs a URL: pass --base-url or set models.urls.", "setup")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise ModelError(f"{redact(url)} is not a URL like http://localhost:8080/v1.", "setup")
    if parts.password:
        raise ModelError(f"Leave the password out of the URL of {provider.id}.", "setup")
    return provider._replace(url=url)


def _tidy_url(provider: Provider) -> str:
    """Reduce the address of a completions route, which people often paste, to the base URL."""
    url = provider.url.strip().rstrip("/").removesuffix("/chat/completions")
    if provider.id in ("ollama", "anthropic"):
        return re.sub(r"/(v1|api)$" if provider.id == "ollama" else r"/v1$", "", url)
    return url


def _checked_key(key: str) -> str:
    key = key.strip()
    if not re.fullmatch(r"[!-~]{0,4096}", key):
        raise ModelError(
            "A key cannot contain spaces or non-ASCII characters. Copy it again.", "key"
        )
    return key
