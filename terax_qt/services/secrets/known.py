"""The secret values that this process has learned. They are kept in memory and never stored."""

import threading
from collections.abc import Iterable

_lock = threading.Lock()
_values: frozenset[str] = frozenset()


def add(values: Iterable[str]) -> None:
    global _values
    with _lock:
        _values |= frozenset(values)


def forget_all() -> None:
    global _values
    _values = frozenset()


def mask(text: str, mark: str) -> str:
    for value in sorted((each for each in _values if each in text), key=len, reverse=True):
        text = text.replace(value, mark)
    return text
