"""Tells the names and values of secrets from ordinary ones."""

import functools
import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These also count at the end of a longer word, as in PGPASSWORD.
_SECRET_ENDINGS = (
    *("password", "passwd", "passphrase", "secret", "token", "sshpass", "mnemonic"),
    *("apikey", "authkey", "accesskey", "secretkey", "privatekey"),
)
_PASSWORD_WORDS = ("pass", "pw", "pwd")
_SECRET_KEYS = ("api", "secret", "access", "private", "signing", "encryption", "master", "app")
_SECRET_WORDS = frozenset(
    {"key", "keys", "pass", "pw", "pat", "auth", "authorization", "credential", "credentials"}
    | {"creds", "secrets", "salt", "pepper", "jwt", "bearer", "webhook"}
)
# A name that ends in one of these describes something, perhaps a secret, and holds none.
_SETTING_WORDS = frozenset(
    {"file", "filename", "path", "dir", "folder", "sock", "socket", "name", "id", "ids", "arn"}
    | {"type", "mode", "method", "provider", "backend", "helper", "command", "cmd", "header"}
    | {"user", "username", "email", "host", "port", "domain", "region", "endpoint", "issuer"}
    | {"url", "uri", "audience", "scope", "scopes", "algorithm", "alg", "prefix", "version"}
    | {"ttl", "timeout", "expiry", "expires", "expiration", "lifetime", "length", "size", "limit"}
    | {"enabled", "required", "store", "env", "var", "prompt", "bindings", "model", "in"}
    | {"bucket", "image", "tag", "project", "queue", "table", "topic", "branch", "module", "class"}
    | {"sha", "commit", "digest", "checksum", "fingerprint", "driver", "database", "namespace"}
)
_PUBLIC_KEYS = frozenset({"public", "publishable", "gpg", "cache", "sort", "primary", "partition"})
_SESSION_NAMES = ("BW_SESSION", "OP_SESSION_")
# What samples, defaults and placeholders are made of.
_COMMON_WORDS = re.compile(
    r"(?:password|passwd|passphrase|pass|pwd|secret|token|api|key|access|refresh|auth|jwt|bearer"
    r"|session|private|client|change|replace|insert|enter|put|this|that|here|me|my|your|our|the"
    r"|not|very|super|some|for|in|is|a|to|be|it|please|example|sample|dummy|fake|mock|placeholder"
    r"|default|redacted|hidden|masked|todo|unset|undefined|none|null|empty|true|false|disabled"
    r"|enabled|required|optional|value|string|testing|test|development|dev|staging|production|prod"
    r"|localhost|local|insecure|secure|unsafe|administrator|admin|root|username|user|guest|demo|app"
    r"|database|db|postgresql|postgres|mysql|mariadb|mongodb|mongo|redis|rabbitmq|minio|elastic"
    r"|keycloak|grafana|airflow|wordpress|django|laravel|docker|ollama|openai|github|sk|foo|bar"
    r"|x|\d{1,4}(?!\d)|12345(?:6(?:7(?:8(?:90?)?)?)?)?|[-_. ])++"
)
_REFERENCE = re.compile(r"\$\{.*\}|\$\(.*\)|\$[A-Z_]+|<.*>|\{.*\}|\[.*\]|%\(\w+\)s|%\w+%")
_PATH = re.compile(r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][^\n]*")
_BASE64 = re.compile(r"[A-Za-z\d+/]{20,}=*")
_PLAIN_WORDS = re.compile(r"[A-Za-z]+(?:[-_.:/, ]+[A-Za-z]+)*")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])|[A-Z](?=[A-Z][a-z])")


@functools.lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


def is_secret_name(name: str) -> bool:
    """Whether a variable or a key in a file may hold a secret, in any naming style."""
    words = _words(name)
    if names_a_password(name) or name.startswith(_SESSION_NAMES):
        return True
    if is_setting_name(name):
        return words[-2:] == ("webhook", "url")
    return any(word in _SECRET_WORDS or word.endswith(_SECRET_ENDINGS) for word in words)


def names_a_password(name: str) -> bool:
    """Whether a name leaves no doubt, as DB_PASSWORD does and STORAGE_KEY does not."""
    *others, last = _words(name) or ("",)
    if last == "key":
        return bool(others) and others[-1] in _SECRET_KEYS
    return last.endswith(_SECRET_ENDINGS) or (last in _PASSWORD_WORDS and name != "PWD")


def is_setting_name(name: str) -> bool:
    """Whether a name says that its value is no secret, however random it looks."""
    words = _words(name)
    if not words or names_a_password(name):
        return False
    return words[-1] in _SETTING_WORDS or ("key" in words and not _PUBLIC_KEYS.isdisjoint(words))


def is_path(value: str) -> bool:
    """Whether `value` is a path. One key in 64 starts with a slash too, being base64."""
    return bool(_PATH.fullmatch(value)) and not (_BASE64.fullmatch(value) and looks_random(value))


def is_plain_words(value: str) -> bool:
    return bool(_PLAIN_WORDS.fullmatch(value)) and not looks_random(value)


def is_trivial(value: str) -> bool:
    """Whether a value is too short or too common to mask, or only stands in for a secret."""
    one_kind = value.isdigit() or is_plain_words(value)
    if len(value) < (8 if one_kind else 6) or len(set(value)) < 4:
        return True
    return bool(_COMMON_WORDS.fullmatch(value.lower()) or _REFERENCE.fullmatch(value))


def looks_random(value: str) -> bool:
    """Whether letter case and digits alternate more often than they do in names."""
    changes = len(_CHANGE_OF_KIND.findall(value))
    if not any(map(str.isdigit, value)):
        return len(value) >= 16 and changes >= len(value) / 3.5
    return len(value) >= 10 and changes >= max(4, len(value) / 6)
