"""What the owner of a diff view puts on the bar above each hunk."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

from terax_qt.ui.theme import Tone


class BarButton(NamedTuple):
    """One button on a hunk's bar."""

    label: str
    then: Callable[[], object]
    tone: Tone = "foreground"
    keys: str = ""  # shown while its hunk is the current one


class Bar(NamedTuple):
    """The buttons and state shown above a hunk."""

    buttons: Sequence[BarButton] = ()
    state: str = ""  # in place of "Change 1 of 3"
    tone: Tone = "muted"
    faded: Literal["", "removed", "added"] = ""  # the lines that lost


class Hunks(Protocol):
    """The hunks of a diff view, as its columns see them."""

    @property
    def current(self) -> int: ...
    def bar(self, hunk: int, /) -> Bar: ...
    def unfold(self, hunk: int, /) -> None: ...
