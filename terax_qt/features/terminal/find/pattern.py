"""The pattern for a search, made so that no pattern can freeze the window."""

import re
import time
from collections.abc import Iterator
from typing import Any, cast

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError

MAX_SECONDS = 3.0
# `regex` unrolls counted repeats as it compiles, so nested ones multiply.
MAX_REPEATS = 100_000


def compile_pattern(text: str, match_case: bool, as_regex: bool, cancel: Cancel) -> re.Pattern[str]:
    if not as_regex:
        return re.compile(re.escape(text), 0 if match_case else re.IGNORECASE)
    import regex

    repeats = 1
    for count in re.findall(r"\{(\d{1,20})", text):
        repeats *= max(int(count), 1)
    if repeats > MAX_REPEATS:
        raise TeraxError("Too many repeats")
    try:
        compiled = regex.compile(text, 0 if match_case else regex.IGNORECASE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise TeraxError(f"Bad pattern: {getattr(error, 'msg', 'nested too deeply')}") from None
    return cast(re.Pattern[str], _Bounded(compiled, cancel))


class _Bounded:
    """A pattern whose matching can time out.

    `re` holds the interpreter for as long as it backtracks; `regex` lets go and can time out.
    """

    def __init__(self, compiled: Any, cancel: Cancel) -> None:
        self._compiled, self._cancel = compiled, cancel
        self._deadline = time.monotonic() + MAX_SECONDS

    def search(self, text: str) -> object:
        return next(self.finditer(text), None)

    def finditer(self, text: str) -> Iterator[object]:
        self._cancel.check()
        left = max(self._deadline - time.monotonic(), 0.001)
        try:
            yield from self._compiled.finditer(text, concurrent=True, timeout=left)
        except TimeoutError:
            raise TeraxError("This pattern is too slow") from None
