"""The providers that are built in, and the user's own endpoints. Light enough for any thread."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from terax_qt.core.schema import models
from terax_qt.core.settings import Settings

COMPATIBLE = "openai-compatible"
_OWN_KEY_PREFIX = "TERAX_QT_KEY_"


class Provider(NamedTuple):
    """A service that offers models."""

    id: str
    title: str
    url: str
    route: str  # litellm's name for the wire format
    key_variables: tuple[str, ...] = ()
    needs_key: bool = False

    @property
    def is_local_server(self) -> bool:
        return not self.key_variables


def _hosted(id: str, title: str, url: str, *variables: str) -> Provider:
    return Provider(id, title, url, id, (f"{id.upper()}_API_KEY", *variables), needs_key=True)


BUILT_IN = {
    provider.id: provider
    for provider in (
        _hosted("anthropic", "Anthropic", "https://api.anthropic.com"),
        _hosted("openai", "OpenAI", "https://api.openai.com/v1"),
        _hosted(
            "gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta", "GOOGLE_API_KEY"
        ),
        _hosted("xai", "xAI", "https://api.x.ai/v1"),
        _hosted("cerebras", "Cerebras", "https://api.cerebras.ai/v1"),
        _hosted("groq", "Groq", "https://api.groq.com/openai/v1"),
        _hosted("deepseek", "DeepSeek", "https://api.deepseek.com/v1"),
        _hosted("mistral", "Mistral", "https://api.mistral.ai/v1"),
        _hosted("openrouter", "OpenRouter", "https://openrouter.ai/api/v1"),
        Provider("ollama", "Ollama", "http://127.0.0.1:11434", "ollama_chat"),
        Provider("lmstudio", "LM Studio", "http://127.0.0.1:1234/v1", "custom_openai"),
        Provider("mlx", "MLX", "http://127.0.0.1:8080/v1", "custom_openai"),
    )
}


def find(settings: Settings, id: str) -> Provider | None:
    id = id.strip().lower()
    urls = {name.lower(): url for name, url in settings[models.URLS].items()}
    if id == "ollama" and id not in urls and (stated := os.environ.get("OLLAMA_HOST", "").strip()):
        urls[id] = _ollama_url(stated)
    if id in BUILT_IN:
        return BUILT_IN[id]._replace(url=urls.get(id, BUILT_IN[id].url))
    return compatible(id, urls.get(id, "")) if id in urls or id == COMPATIBLE else None


def _ollama_url(stated: str) -> str:
    """Read `OLLAMA_HOST`, in which the scheme, the host and the port are each optional."""
    if "://" not in stated:
        host, slash, path = stated.partition("/")
        host = f"[{host}]" if host.count(":") > 1 and not host.startswith("[") else host
        port = "" if re.search(r":\d+$", host) else ":11434"
        stated = f"http://{host}{port}{slash}{path}"
    return re.sub(r"://(?:0\.0\.0\.0|\[::\]|(?=:))", "://127.0.0.1", stated, count=1)


def compatible(id: str, url: str) -> Provider:
    variable = _OWN_KEY_PREFIX + re.sub(r"\W", "_", id.upper())
    return Provider(id, id, url, "custom_openai", (variable,))


def listed(settings: Settings) -> list[Provider]:
    ids = dict.fromkeys([*BUILT_IN, *map(str.lower, settings[models.URLS])])
    return [provider for id in ids if (provider := find(settings, id))]


def key_variables(environment: Iterable[str]) -> list[str]:
    """Those of these variable names that hold a provider's key."""
    known = {name for provider in BUILT_IN.values() for name in provider.key_variables}
    return [name for name in environment if name in known or name.startswith(_OWN_KEY_PREFIX)]


def local_servers(settings: Settings) -> list[Provider]:
    """Where to look for a running server. MLX only once set up: dev servers share its port."""
    usual = () if os.environ.get("TERAX_QT_NO_DISCOVERY") else ("ollama", "lmstudio")
    wanted = {*usual, *map(str.lower, settings[models.URLS])}
    return [one for one in listed(settings) if one.is_local_server and one.id in wanted]
