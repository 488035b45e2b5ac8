"""The places that the user has left, to go back and forward among."""

from collections import deque
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.ui.workbench import Window, Workbench

KEPT = 100


class _Place(NamedTuple):
    host: Host
    path: str
    line: int
    column: int


class Jumps:
    """Notes where the caret was whenever another file or place is opened."""

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self._behind, self._ahead = deque[_Place](maxlen=KEPT), deque[_Place](maxlen=KEPT)
        self._is_travelling = False
        workbench.requests.jumping.connect(self._note)

    def back(self) -> None:
        self._travel(self._behind, self._ahead, "There is no jump to go back from")

    def forward(self) -> None:
        self._travel(self._ahead, self._behind, "There is no place to go forward to")

    def _note(self, window: Window) -> None:
        if not self._is_travelling and (here := _place_in(window)):
            self._behind.append(here)
            self._ahead.clear()

    def _travel(self, source: deque[_Place], other: deque[_Place], refusal: str) -> None:
        here = _place_in(self._workbench.window)
        while source and source[-1] == here:
            source.pop()
        if not source:
            raise TeraxError(refusal)
        other.extend([here] if here else [])
        host, path, line, column = source.pop()
        self._is_travelling = True
        try:
            self._workbench.open_path(path, line, column, host=host, kind="editor")
        finally:
            self._is_travelling = False


def _place_in(window: Window) -> _Place | None:
    tab = window.space.front(docked=False)
    pane = tab.last_used("editor") if tab else None
    if not (pane and (path := pane.path()) and (state := pane.save_state())):
        return None
    return _Place(pane.host, path, state["line"] or 1, state["column"] or 1)
