"""The content of a window: its spaces, their tabs, and which pane is in front."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.ui.frame.tab import MAX_PANES, Direction, Tab
from terax_qt.ui.pane import Pane, confirm_closing
from terax_qt.ui.shared_services import SharedServices
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.space import Space
from terax_qt.ui.widgets import Button, EmptyState, Surface, column


class BaseWindow(QWidget):
    """A window without its header, sides and status bar, which observe it. `Window` adds them."""

    refreshed = Signal()  # anything about its tabs may have changed
    pane_changed = Signal()  # another pane is in front, or the one in front changed
    root_changed = Signal()  # `root` or `host`
    layout_changed = Signal()  # anything that a restore would bring back
    kept_changed = Signal()

    def __init__(self, services: SharedServices, space: Space) -> None:
        super().__init__()
        self.services = services
        self.spaces = [space]
        self.space = space
        self.closes_with_last_tab = False
        self._closing = False
        self._shells: list[ShellPane] = []  # most recently in front first
        self._announced: tuple[object, ...] = ()
        self._announced_root = (self.host, self.root)
        self._stack = QStackedWidget()
        services.themes.changed.connect(self.refresh)

    @property
    def host(self) -> Host:
        return self.space.host

    @property
    def tab(self) -> Tab | None:
        return self.space.tab

    @property
    def pane(self) -> Pane | None:
        return self.tab.pane if self.tab else None

    @property
    def shell(self) -> ShellPane | None:
        """The terminal of this space that was in front last. Never a private one."""
        here = self.panes(self.space)
        return next((pane for pane in self._shells if pane in here and not pane.private), None)

    @property
    def root(self) -> str:
        """The pinned folder, else the terminal's."""
        shell = None if self.space.root else self.shell
        followed = shell.folder() if shell and shell.host is self.host else None
        return self.space.root or followed or self.host.home

    def pin_root(self, folder: str | None) -> None:
        self.space.root = folder
        self.refresh()

    def keep(self, space: Space, key: str, text: str) -> None:
        """Store a value with the layout, such as a message that is half typed."""
        if space.kept.get(key, "") != text:
            space.kept = {name: it for name, it in (space.kept | {key: text}).items() if it}
            self.kept_changed.emit()

    def panes(self, space: Space | None = None) -> list[Pane]:
        spaces = [space] if space else self.spaces
        return [pane for each in spaces for tab in each.tabs for pane in tab.panes()]

    def pane_has_keyboard(self) -> bool:
        focused = self.focusWidget()
        return bool(self.pane and focused and self.pane.isAncestorOf(focused))

    def run(self, action_id: str) -> None:
        try:
            self.services.actions[action_id].run(self, self.pane)
        except (TeraxError, OSError) as error:
            self.services.report(error)

    def add_pane(self, pane: Pane, split: Direction | None = None, focus: bool = True) -> None:
        """Add a pane in a new tab, or with `split` beside the pane in front."""
        if split and self.tab and len(self.tab.panes()) < MAX_PANES:
            self.tab.add(pane, split)
            self.adopt(pane)
        else:
            stale = [tab for tab in self.space.tabs if _is_preview(tab)] if pane.transient else []
            self.add_tab(Tab(pane, self._stack))
            self.adopt(pane)
            for tab in stale:
                self.discard(tab.pane)
        self.focus_pane(pane, keyboard=focus)

    def add_tab(self, tab: Tab, space: Space | None = None) -> None:
        """Add a tab after the one in front."""
        space = space or self.space
        space.tabs.append(tab)
        space.recent.append(tab)
        self._stack.addWidget(tab)
        tab.changed.connect(self.refresh)

    def add_quietly(self, pane: Pane, space: Space) -> None:
        """Add a tab that never takes the keyboard, and stays behind a pane that has it."""
        if self.space is not space or self.pane_has_keyboard():
            self.add_tab(Tab(pane), space)
            self.adopt(pane)
            self.refresh()
        else:
            self.add_pane(pane, focus=False)

    def adopt(self, pane: Pane) -> None:
        """Announce a new pane. Call it once, after the pane has a tab."""
        pane.close_requested.connect(partial(_discard, pane))
        self.services.pane_opened.emit(pane)

    def take_tab(self, tab: Tab) -> None:
        """Remove it from this window with its panes still running."""
        space, _ = self._locate(tab.pane)
        space.tabs.remove(tab)
        space.recent.remove(tab)
        tab.changed.disconnect(self.refresh)
        self._shells = [shell for shell in self._shells if shell not in tab.panes()]
        self.refresh()
        self._stack.removeWidget(tab)

    def focus_pane(self, pane: Pane | None = None, keyboard: bool = True) -> None:
        """Bring it to the front, in whichever space it is. By default, the pane in front."""
        before = self.focusWidget()
        if pane := pane or self.pane:
            self.space, tab = self._locate(pane)
            self.space.recent.remove(tab)
            self.space.recent.insert(0, tab)
            tab.activate(pane)
        self.refresh()
        if pane and keyboard:
            pane.setFocus()
        elif before and before.isVisible():
            QWidget.setFocus(before)

    def switch_space(self, space: Space) -> None:
        if space not in self.spaces:
            self.spaces.append(space)
        self.space = space
        self.focus_pane()

    def close_tab(self, tab: Tab) -> None:
        self.close_panes(tab.panes())

    def close_panes(self, panes: Sequence[Pane], then: Callable[[], object] | None = None) -> None:
        """Close panes, each of which may ask first. If one stays, all stay."""

        def discard_all() -> None:
            for pane in panes:
                self.discard(pane)
            if then:
                then()

        confirm_closing(panes, discard_all)

    def discard(self, pane: Pane) -> None:
        """Close without a question."""
        if pane not in self.panes():
            return
        had_keyboard = pane is self.pane and self.pane_has_keyboard()
        _, tab = self._locate(pane)
        self.services.pane_closing.emit(pane)
        if len(tab.panes()) > 1:
            tab.remove(pane)
        else:
            self.take_tab(tab)
            tab.deleteLater()
        self._shells = [shell for shell in self._shells if shell is not pane]
        pane.release()
        self.focus_pane(keyboard=had_keyboard)
        if self.closes_with_last_tab and not self.panes():
            self.close()

    def refresh(self) -> None:
        if self._closing:
            return
        pane = self.pane
        if isinstance(pane, ShellPane) and self._shells[:1] != [pane]:
            self._shells = [pane, *(shell for shell in self._shells if shell is not pane)]
        if not (self.space.root or self.space.keeps_host) and (shell := self.shell):
            self.space.host = shell.host
        if self.tab or self.isVisible():  # a new window usually gets a tab before it shows
            self._show(self.tab or self._nothing_open)
        self.refreshed.emit()
        self.setWindowTitle(f"{self.tab.title()} — Terax Qt" if self.tab else "Terax Qt")
        if self._announced_root != (root := (self.host, self.root)):
            self._announced_root = root
            self.root_changed.emit()
        front = (pane, pane.title(), pane.path(), pane.folder(), pane.modified()) if pane else ()
        if front != self._announced:
            self._announced = front
            self.pane_changed.emit()
        self.layout_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._show(self.tab or self._nothing_open)

    def _show(self, content: QWidget) -> None:
        if self._stack.currentWidget() is not content:
            self._stack.setCurrentWidget(content)

    def _locate(self, pane: Pane) -> tuple[Space, Tab]:
        return next((s, tab) for s in self.spaces for tab in s.tabs if pane in tab.panes())

    @cached_property
    def _nothing_open(self) -> QWidget:
        hint = self.services.actions.hint("app.palette")
        state = EmptyState(
            "terminal-window",
            "Nothing is open",
            f"{hint} lists everything that you can do." if hint else "",
            Button("New terminal", partial(self.run, "tab.new"), look="primary"),
            Button("Open folder…", partial(self.run, "space.open_folder")),
        )
        self._stack.addWidget(page := Surface("background", column(state)))
        return page


def _is_preview(tab: Tab) -> bool:
    return tab.panes() == [tab.pane] and tab.pane.transient and not tab.pane.modified()


def _discard(pane: Pane) -> None:
    if isinstance(window := pane.window(), BaseWindow):  # which may have changed since it opened
        window.discard(pane)
