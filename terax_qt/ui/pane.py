"""What a tab shows. A tab is a tree of splits whose leaves are panes."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import shiboken6
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from terax_qt.hosts.base import Host
from terax_qt.ui.theme import Tone

State = dict[str, Any]  # what JSON can hold


class Unfinished(NamedTuple):
    """Work that the question before quitting mentions."""

    kind: Literal["kept job", "job", "agent", "review", "file", "lost"]
    text: str


class Pane(QWidget):
    """The base of everything that a tab can show.

    Subclasses set `kind`, override what they need, and call `setFocusProxy` on their view.
    """

    changed = Signal()  # any of the descriptions below
    close_requested = Signal()  # close without a question, as when a shell exits
    closed = Signal()
    close_clicked = Signal()  # on its title
    drag_started = Signal()  # by its title

    kind: ClassVar[str]
    tab_title, tab_icon = "", "file"  # for those that never change

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.private = False  # hidden from the agent, history, `ctl` and restore
        self.transient = False  # a preview tab, which the next one replaces

    def title(self) -> str:
        return self.tab_title or self.kind

    def icon(self) -> str:
        return self.tab_icon

    def icon_colour(self) -> str | None:
        return None

    def badge(self) -> Tone | None:
        """A dot on the tab, for news such as a bell or a failed command."""
        return None

    def badge_icon(self) -> str:
        return "codicon:circle-filled"

    def path(self) -> str | None:
        """The file that it shows."""
        return None

    def folder(self) -> str | None:
        path = self.path()
        return self.host.paths.dirname(path) if path else None

    def modified(self) -> bool:
        return False

    def text(self, everything: bool = False) -> str:
        """Return the content as text, for `ctl get-text`."""
        return ""

    def selected_text(self) -> str:
        return ""

    def go_to(self, line: int, column: int) -> None:
        """Move to a line and column.

        Both count from 1, and a column of 0 means none. It may still be loading.
        """

    def answer_request(self, yes: bool) -> bool:
        """Return True if it takes the keys that approve and deny, ahead of the chat."""
        return False

    def split(self) -> "Pane | None":
        """What a new split beside it shows. None: a terminal in its folder."""
        return None

    def save_state(self) -> State | None:
        """What its `PaneKind.create` needs to bring it back. None: it is not restored."""
        return None

    def confirm_close(self, proceed: Callable[[], None]) -> None:
        """Call `proceed`, at once or after asking the user, unless the pane is to stay."""
        proceed()

    def unfinished(self) -> Unfinished | None:
        """What it holds that the user should know of before quitting."""
        return Unfinished("lost", self.title()) if self.modified() else None

    def leave_running(self, even_idle: bool) -> None:
        """Let its program outlive the app, where it can. `dispose` follows."""

    def dispose(self) -> None:
        """End its processes and subscriptions. Called once, before the widget is deleted."""

    def release(self) -> None:
        """Dispose of it and delete it. Its window calls this."""
        self.dispose()
        self.closed.emit()
        self.deleteLater()


class PaneKind(NamedTuple):
    """A kind of tab, and how to create one."""

    name: str
    create: Callable[[Host, State], Pane]  # imports the pane's module; a file is {"path": …}
    suffixes: tuple[str, ...] = ()  # files that it opens in place of the editor, as ".png"
    modules: tuple[str, ...] = ()  # for `Workbench.preload`, if importing them takes long


def confirm_closing(panes: Sequence[Pane], proceed: Callable[[], object]) -> None:
    """Let each pane ask the user in turn, and call `proceed` if all agree to close."""
    waiting = list(reversed(panes))

    def ask_next() -> None:
        # A loop, so that hundreds of panes that agree at once do not nest their calls.
        while waiting:
            if shiboken6.isValid(pane := waiting.pop()) and not _agrees_at_once(pane, ask_next):
                return
        proceed()

    ask_next()


def _agrees_at_once(pane: Pane, if_later: Callable[[], None]) -> bool:
    asking, agreed = True, False

    def agree() -> None:
        nonlocal agreed
        agreed = True
        if not asking:
            if_later()

    pane.confirm_close(agree)
    asking = False
    return agreed
