"""The OS keychain. Every function blocks, and may wait for the user to unlock it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from terax_qt.core.errors import TeraxError
from terax_qt.core.paths import APP_NAME

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

# Other backends that `keyring` may find, such as those of `keyrings.alt`, write to plain files.
_SYSTEM_BACKENDS = {
    "keyring.backends.macOS": "the macOS Keychain",
    "keyring.backends.Windows": "the Windows Credential Manager",
    "keyring.backends.SecretService": "the system keyring",
    "keyring.backends.libsecret": "the system keyring",
    "keyring.backends.kwallet": "KWallet",
}


class KeychainError(TeraxError):
    """The keychain is missing, locked or refused the request."""


def name() -> str | None:
    """What to call this system's keychain in a sentence; None when it has none."""
    backend = _backend()
    return _SYSTEM_BACKENDS[type(backend).__module__] if backend else None


def read(account: str) -> str | None:
    if not _backend():
        return None
    with _opened() as backend:
        return backend.get_password(APP_NAME, account)


def write(account: str, secret: str) -> None:
    with _opened() as backend:
        backend.set_password(APP_NAME, account, secret)


def delete(account: str) -> None:
    if read(account) is not None:
        with _opened() as backend:
            backend.delete_password(APP_NAME, account)


def _backend() -> "KeyringBackend | None":
    import keyring

    chosen = keyring.get_keyring()
    candidates = getattr(chosen, "backends", [chosen])
    return next((one for one in candidates if type(one).__module__ in _SYSTEM_BACKENDS), None)


@contextmanager
def _opened() -> Iterator["KeyringBackend"]:
    backend = _backend()
    if backend is None:
        raise KeychainError("This system has no keychain")
    try:
        yield backend
    except Exception as error:  # each backend lets its own transport's errors through
        raise KeychainError(f"The keychain could not be used: {error}") from error
