"""Tells which environment variables hold secrets, and learns their values."""

import functools
import re
from collections.abc import Mapping

from terax_qt.services.secrets import known
from terax_qt.services.secrets.redact import has_secret_shape

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These also count at the end of a longer word, as in PGPASSWORD.
_SECRET_ENDINGS = ("password", "passwd", "passphrase", "secret", "token", "apikey", "authkey")
_SECRET_WORDS = frozenset(
    {"key", "pass", "pw", "pat", "auth", "credential", "credentials", "creds", "secrets", "salt"}
    | {"pepper", "jwt", "bearer", "webhook", "mnemonic", "sshpass", "accesskey", "secretkey"}
    | {"privatekey", "authorization"}
)
# A name that ends in one of these says something about a secret, and does not hold it.
_ABOUT_WORDS = frozenset(
    {"file", "filename", "path", "dir", "folder", "sock", "socket", "name", "id", "ids", "arn"}
    | {"type", "mode", "method", "provider", "backend", "helper", "command", "cmd", "header"}
    | {"user", "username", "email", "host", "port", "domain", "region", "endpoint", "issuer"}
    | {"url", "uri", "audience", "scope", "scopes", "algorithm", "alg", "prefix", "version"}
    | {"ttl", "timeout", "expiry", "expires", "expiration", "lifetime", "length", "size", "limit"}
    | {"enabled", "required", "store", "env", "var", "prompt", "bindings", "model", "in"}
)
_PUBLIC_KEYS = frozenset({"public", "publishable", "gpg", "cache", "sort", "primary", "partition"})
_SESSION_NAMES = ("BW_SESSION", "OP_SESSION_")
_SWITCH = re.compile(r"(?i)true|false|yes|no|on|off|none|null|-?\d{1,5}|")
_PATH = re.compile(r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][^\n]*")
_BASE64 = re.compile(r"(?=.*[A-Z].*[A-Z].*[A-Z])(?=.*[\d+=])[A-Za-z\d+/]{20,}=*")


def is_secret_variable(name: str, value: str) -> bool:
    """Whether an environment variable holds a secret, by its name or by its value's shape."""
    if is_secret_name(name) and not _SWITCH.fullmatch(value) and not is_path(value):
        return True
    return has_secret_shape(value)


def learn_variables(variables: Mapping[str, str]) -> None:
    """Have `redact` mask the secret values among `variables` from now on. Any thread may call."""
    known.add(
        value
        for name, value in variables.items()
        if len(value) >= 8 and is_secret_variable(name, value)
    )


@functools.lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Whether a variable or a key in a file is named as a secret, in any naming style."""
    words = [word.lower() for word in _WORD.findall(name)]
    if name.startswith(_SESSION_NAMES) or words[-2:] == ["webhook", "url"]:
        return True
    if not words or words[-1] in _ABOUT_WORDS:
        return False
    if len(words) > 1 and words[-1] == "pwd" and words[0] not in ("old", "init"):
        return True
    secret = {word for word in words if word in _SECRET_WORDS or word.endswith(_SECRET_ENDINGS)}
    return bool(secret - {"key"} if _PUBLIC_KEYS.intersection(words) else secret)


def is_path(value: str) -> bool:
    """Whether `value` is a path. One key in 64 starts with a slash too, being base64."""
    return bool(_PATH.fullmatch(value)) and not _BASE64.fullmatch(value)
