"""A list of listeners, for code that knows no Qt."""

import logging
from collections.abc import Callable
from typing import Generic, ParamSpec

P = ParamSpec("P")
log = logging.getLogger(__name__)


class Event(Generic[P]):
    """Calls its listeners when emitted."""

    def __init__(self) -> None:
        self._listeners: tuple[Callable[P, object], ...] = ()

    def connect(self, listener: Callable[P, object]) -> Callable[[], None]:
        """Returns the function that disconnects it."""

        def disconnect() -> None:
            self._listeners = tuple(kept for kept in self._listeners if kept is not listener)

        self._listeners += (listener,)
        return disconnect

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in self._listeners:
            try:
                listener(*args, **kwargs)
            except Exception:
                # A faulty listener must not stop the thread that reads the shell.
                log.exception("A terminal listener failed")
