"""What a terminal keeps for a restore: its folder, profile, zoom and scrollback.

A program other than a shell is never started again; a shell takes its place.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from terax_qt.ui.pane import State

if TYPE_CHECKING:
    from terax_qt.features.terminal.terminal import Terminal

VERSION = 1
MAX_ROWS = 2000
_DIVIDER = "\x1b[0m\r\n\x1b[2m── restored ──\x1b[0m\r\n"


def capture(terminal: Terminal) -> State:
    return reader(terminal)()


def reader(terminal: Terminal) -> Callable[[], State]:
    session, restored = terminal.session, terminal.restored
    state = {
        "version": VERSION,
        "folder": terminal.folder,
        **terminal.plan.shell_state(),
        **({"secrets": list(terminal.launcher.secrets)} if terminal.launcher.in_tmux else {}),
        "zoom": terminal.zoom,
    }

    def read() -> State:
        if not session.pty:
            return state | {"scrollback": _stored_scrollback(restored)}
        return state | {"scrollback": session.dump(MAX_ROWS).decode(errors="replace")}

    return read


def scrollback(state: State) -> bytes:
    text = _stored_scrollback(state).rstrip("\r\n")
    return (text + _DIVIDER).encode(errors="replace") if text else b""


def zoom(state: State) -> float:
    stored = state.get("zoom")
    return stored if isinstance(stored, float) else 1.0


def _stored_scrollback(state: State) -> str:
    text = state.get("scrollback")
    return text if state.get("version") == VERSION and isinstance(text, str) else ""
