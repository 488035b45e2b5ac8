"""Tells which environment variables hold secrets, and learns their values."""

import functools
import re
from collections.abc import Mapping

from terax_qt.services.secrets import known
from terax_qt.services.secrets.extract import secrets_in_value
from terax_qt.services.secrets.heuristics import is_path, is_secret_name
from terax_qt.services.secrets.redact import mask_shapes

_SWITCH = re.compile(r"(?i)true|false|yes|no|on|off|none|null|-?\d{1,5}|")
_URL_WITH_PASSWORD = re.compile(r"://[^\s:/@]*+:[^\s/@]++@")


@functools.lru_cache(maxsize=2048)
def is_secret_variable(name: str, value: str) -> bool:
    """Whether an environment variable holds a secret, by its name or by its value's shape."""
    if is_secret_name(name) and not _SWITCH.fullmatch(value) and not is_path(value):
        return True
    if _URL_WITH_PASSWORD.search(value) or mask_shapes(value) != value:
        return True
    return bool(secrets_in_value(name, value))


def learn_variables(variables: Mapping[str, str]) -> None:
    """Have `redact` mask the secret values among `variables` from now on. Any thread may call."""
    for name, value in variables.items():
        if is_secret_variable(name, value):
            known.add(secrets_in_value(name, value))
