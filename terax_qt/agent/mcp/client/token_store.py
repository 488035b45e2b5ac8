"""Keeps MCP servers' OAuth tokens in the keychain, or without one in memory."""

import json
import threading
import time
from functools import cache

import anyio.to_thread
from mcp.client.oauth import StoreKey

from terax_qt.services.secrets import keychain

# Windows' Credential Manager takes no more than 1,280 characters an entry.
PIECE = 1200
_lock = threading.Lock()
_memory: dict[str, str] = {}


class TokenStore:
    """Implements the SDK's `OAuthStore`."""

    async def get(self, key: StoreKey, /) -> str | None:
        return await anyio.to_thread.run_sync(_get, str(key))

    async def compare_and_set(
        self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        def swap() -> bool:
            with _lock:
                if is_expected := _get(str(key)) == expected:
                    kept = json.dumps([value, ttl and time.time() + ttl])
                    _write(str(key), "" if value is None else kept)
                return is_expected

        return await anyio.to_thread.run_sync(swap)


@cache
def _has_keychain() -> bool:
    return keychain.name() is not None


def _get(key: str) -> str | None:
    text = _memory.get(key, "")
    for number in range(64 * _has_keychain()):
        text += (piece := keychain.read(_account(key, number)) or "")
        if len(piece) < PIECE:
            break
    try:
        value, expires = json.loads(text)
    except ValueError:
        return None
    return str(value) if not expires or expires > time.time() else None


def _write(key: str, text: str) -> None:
    if not _has_keychain():
        _memory[key] = text
        return
    pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
    for number, piece in enumerate(pieces):
        keychain.write(_account(key, number), piece)
    for number in range(len(pieces), 64):
        if keychain.read(_account(key, number)) is None:
            break
        keychain.delete(_account(key, number))


def _account(key: str, number: int) -> str:
    return f"mcp-oauth:{key}:{number}"
