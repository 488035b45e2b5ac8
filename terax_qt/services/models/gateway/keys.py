"""Finds a provider's key: from the client's memory, else the keychain, else the environment."""

import asyncio
from collections.abc import MutableMapping

from terax_qt.services.models import wire
from terax_qt.services.models.providers import Provider, key_variables
from terax_qt.services.models.types import ModelError
from terax_qt.services.secrets import keychain
from terax_qt.services.secrets.redact import MARK, redact


class Keys:
    """Stores, finds and masks providers' keys."""

    def __init__(self, environment: MutableMapping[str, str]) -> None:
        # Taken out, or a library would offer one provider's key to a look-alike endpoint.
        self._variables = {name: environment.pop(name) for name in key_variables(environment)}
        self._stored: dict[str, str] = {}
        self._used: set[str] = set()

    async def find(self, endpoint: wire.Endpoint) -> str:
        provider = endpoint.provider
        key = endpoint.key or self._stored.get(_account(provider), "")
        if not key and not provider.is_local_server:
            try:
                key = await asyncio.to_thread(self._read, provider)
            except keychain.KeychainError:
                if provider.needs_key and not self._from_environment(provider):
                    raise
        key = key or self._from_environment(provider)
        if provider.needs_key and not key:
            raise ModelError(
                f"{provider.title} needs a key. Add one under Providers in the agent panel, "
                f"or set {provider.key_variables[0]}.",
                "key",
            )
        self._used.add(key)
        return key

    def store(self, endpoint: wire.Endpoint) -> bool:
        account = _account(endpoint.provider)
        self._used.add(endpoint.key)
        self._stored.pop(account, None)
        if keychain.name() is None:
            return False
        if endpoint.key:
            keychain.write(account, endpoint.key)
        else:
            keychain.delete(account)
        return True

    def status(self, endpoints: list[wire.Endpoint]) -> wire.KeyStatus:
        status = wire.KeyStatus(keychain.name(), {})
        readable = True
        for endpoint in endpoints:
            provider = endpoint.provider
            try:
                stored = readable and not provider.is_local_server and self._read(provider)
            except keychain.KeychainError:
                stored = readable = False  # it stayed locked: do not ask again for each provider
            if endpoint.key:
                status.sources[provider.id] = "memory"
            elif stored:
                status.sources[provider.id] = "keychain"
            elif self._from_environment(provider):
                status.sources[provider.id] = "environment"
        return status

    def hide(self, text: str) -> str:
        """Providers quote a wrong key in their error messages."""
        for key in self._used:
            text = text.replace(key, MARK) if len(key) >= 6 else text
        return redact(text)

    def _read(self, provider: Provider) -> str:
        account = _account(provider)
        self._stored[account] = keychain.read(account) or ""
        return self._stored[account]

    def _from_environment(self, provider: Provider) -> str:
        values = (self._variables.get(name, "").strip() for name in provider.key_variables)
        return next(filter(None, values), "")


def _account(provider: Provider) -> str:
    """Name a key's entry in the keychain.

    A stored key belongs to an address, so changing a provider's URL never forwards it.
    """
    origin = "/".join(provider.url.split("/")[:3])
    return f"{provider.id} {origin.lower()}"
