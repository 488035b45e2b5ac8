"""What a terminal keeps for a restore: its folder, profile, zoom, scrollback and session.

If the keeper no longer has the session, a shell starts afresh. No other program is started again.
"""

from collections.abc import Callable

from terax_qt.features.terminal.model import TerminalModel
from terax_qt.ui.pane import State

VERSION = 1
MAX_ROWS = 2000
_DIVIDER = "\x1b[0m\r\n\x1b[2m── restored ──\x1b[0m\r\n"


def reader(model: TerminalModel, restored: State) -> Callable[[], State]:
    """Return a function that any thread may call to get the state, with the scrollback."""
    state = {
        "version": VERSION,
        "folder": model.folder,
        **model.plan.shell_state(),
        **({"secrets": list(model.launcher.secrets)} if model.launcher.in_tmux else {}),
        **({"session": model.launcher.session_id} if model.launcher.keeper else {}),
        "zoom": model.zoom,
    }
    session = model.session

    def read() -> State:
        if not session.pty:
            return state | {"scrollback": _stored_scrollback(restored)}
        return state | {"scrollback": session.dump(MAX_ROWS).decode(errors="replace")}

    return read


def restore(model: TerminalModel, state: State) -> None:
    """Bring back the zoom, and the scrollback unless the keeper has it."""
    if isinstance(zoom := state.get("zoom"), float):
        model.zoom = zoom
    if not model.plan.kept and (text := _stored_scrollback(state).rstrip("\r\n")):
        model.session.preload((text + _DIVIDER).encode(errors="replace"))


def _stored_scrollback(state: State) -> str:
    text = state.get("scrollback")
    return text if state.get("version") == VERSION and isinstance(text, str) else ""
