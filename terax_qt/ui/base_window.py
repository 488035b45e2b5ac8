"""The content of a window: its spaces, their tabs, and which pane is in front."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from PySide6.QtCore import Qt, Signal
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
    drag_started = Signal(object)  # a Pane or a Tab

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

    @cached_property
    def dock_stack(self) -> QStackedWidget:
        (stack := QStackedWidget(self)).hide()
        return stack

    def tab_of(self, pane: Pane) -> Tab:
        return self._locate(pane)[1]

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
        """Add a pane in a new tab, or with `split` beside the pane in front.

        Only a terminal joins the dock, when that is in front.
        """
        docked = bool(self.tab and self.tab.docked and isinstance(pane, ShellPane))
        front = self.space.front(docked)
        if split and front and len(front.panes()) < MAX_PANES:
            front.add(pane, split)
            self.adopt(pane)
        else:
            stale = [tab for tab in self.space.tabs if _is_preview(tab)] if pane.transient else []
            self.add_tab(self._new_tab(pane, docked))
            self.adopt(pane)
            for tab in stale:
                self.discard(tab.pane)
        self.focus_pane(pane, keyboard=focus)

    def add_tab(self, tab: Tab, space: Space | None = None) -> None:
        """Add a tab after the one in front."""
        space = space or self.space
        space.tabs.append(tab)
        space.recent.append(tab)
        self._stack_for(tab.docked).addWidget(tab)
        tab.changed.connect(self.refresh)

    def add_quietly(self, pane: Pane, space: Space) -> None:
        """Add a tab that never takes the keyboard, and does not cover a pane that has it."""
        if self.space is not space or self.is_typing_in_tab():
            self.add_tab(Tab(pane), space)
            self.adopt(pane)
            self.refresh()
        else:
            self.add_pane(pane, focus=False)

    def is_typing_in_tab(self) -> bool:
        return bool(self.tab and not self.tab.docked and self.pane_has_keyboard())

    def put_in_place_of(self, old: Pane, pane: Pane, focus: bool) -> None:
        """Show a pane, new or not, where `old` is in its split. That goes on in a tab behind."""
        focus |= old is self.pane and self.pane_has_keyboard()
        if is_open := pane in self.panes():
            self._detach(pane)
        self.tab_of(old).replace(old, pane)
        self.add_tab(self._new_tab(old, docked=False))
        if not is_open:
            self.adopt(pane)
        if _is_preview(self.tab_of(old)):
            self.discard(old)
        self.focus_pane(pane, keyboard=focus)

    def move_beside(self, pane: Pane, other: Pane, side: Direction) -> None:
        tab = self.tab_of(other)
        if pane not in tab.panes() and len(tab.panes()) >= MAX_PANES:
            raise TeraxError(f"A tab holds at most {MAX_PANES} panes.")
        self._detach(pane)
        tab.activate(other)
        tab.add(pane, side)
        self.focus_pane(pane)

    def move_to_tab(self, pane: Pane, docked: bool) -> None:
        """Give a pane of a split a tab of its own."""
        self._detach(pane)
        self.add_tab(self._new_tab(pane, docked))
        self.focus_pane(pane)

    def set_docked(self, tab: Tab, docked: bool) -> None:
        if tab.docked != docked:
            self.take_tab(tab)
            tab.docked = docked
            self.add_tab(tab)
        self.focus_pane(tab.pane)

    def new_terminal(self, docked: bool) -> None:
        before = self.tab
        self.run("tab.new")
        if self.tab and self.tab is not before:
            self.set_docked(self.tab, docked)

    def close_dock(self) -> None:
        had_keyboard = bool(self.tab and self.tab.docked and self.pane_has_keyboard())
        self.space.dock_is_open = False
        self.focus_pane(keyboard=had_keyboard)

    def follow_keyboard(self, widget: QWidget) -> None:
        """Make the pane that holds the widget the one in front."""
        for tab in filter(None, map(self.space.front, (False, True))):
            for pane in (each for each in tab.panes() if each.isAncestorOf(widget)):
                tab.activate(pane)
                if tab is not self.tab and tab.isVisible():
                    self.space.raise_tab(tab)
                    self.refresh()

    def adopt(self, pane: Pane) -> None:
        """Announce a new pane. Call it once, after the pane has a tab."""
        # The pane may have moved to another window by then.
        pane.close_requested.connect(partial(_tell, pane, BaseWindow.discard))
        pane.close_clicked.connect(partial(_tell, pane, lambda it, pane: it.close_panes([pane])))
        pane.drag_started.connect(partial(_tell, pane, lambda it, pane: it.drag_started.emit(pane)))
        self.services.pane_opened.emit(pane)

    def take_tab(self, tab: Tab) -> None:
        """Remove it from this window with its panes still running."""
        space, _ = self._locate(tab.pane)
        space.tabs.remove(tab)
        space.recent.remove(tab)
        tab.changed.disconnect(self.refresh)
        self._shells = [shell for shell in self._shells if shell not in tab.panes()]
        space.dock_is_open &= bool(space.row(docked=True))
        self.refresh()
        self._stack_for(tab.docked).removeWidget(tab)

    def focus_pane(self, pane: Pane | None = None, keyboard: bool = True) -> None:
        """Bring it to the front, in whichever space it is. By default, the pane in front."""
        before = self.focusWidget()
        if pane := pane or self.pane:
            self.space, tab = self._locate(pane)
            self.space.raise_tab(tab)
            tab.activate(pane)
        self.refresh()
        if pane and keyboard:
            pane.setFocus()
        elif before and before.isVisible():
            QWidget.setFocus(before)
            if self.tab and not self.tab.isAncestorOf(before):
                self.follow_keyboard(before)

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
        space, tab = self._locate(pane)
        was_in_front = pane is self.pane
        self.services.pane_closing.emit(pane)
        if len(tab.panes()) > 1:
            tab.remove(pane)
        else:
            self.take_tab(tab)
            tab.deleteLater()
        self._shells = [shell for shell in self._shells if shell is not pane]
        pane.release()
        following = space.front(tab.docked) if was_in_front else None
        self.focus_pane(following.pane if following else None, keyboard=had_keyboard)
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
            self._show_tabs()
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
        self._show_tabs()

    def _show_tabs(self) -> None:
        self._stack.setCurrentWidget(self.space.front(docked=False) or self._nothing_open)
        if docked := self.space.front(docked=True):
            self.dock_stack.setCurrentWidget(docked)

    def _stack_for(self, docked: bool) -> QStackedWidget:
        return self.dock_stack if docked else self._stack

    def _new_tab(self, pane: Pane, docked: bool) -> Tab:
        tab = Tab(pane, self._stack_for(docked))
        tab.docked = docked
        if pane.isHidden() and pane.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide):
            pane.show()
        return tab

    def _detach(self, pane: Pane) -> None:
        if (tab := self.tab_of(pane)).panes() == [pane]:
            self.take_tab(tab)
            tab.deleteLater()
        tab.remove(pane)

    def _locate(self, pane: Pane) -> tuple[Space, Tab]:
        return next((s, tab) for s in self.spaces for tab in s.tabs if pane in tab.panes())

    @cached_property
    def _nothing_open(self) -> QWidget:
        hint = self.services.actions.hint("app.palette")
        state = EmptyState(
            "terminal-window",
            "Nothing is open",
            f"{hint} lists everything that you can do." if hint else "",
            Button("New terminal", partial(self.new_terminal, False), look="primary"),
            Button("Open folder…", partial(self.run, "space.open_folder")),
        )
        self._stack.addWidget(page := Surface("background", column(state)))
        return page


def _is_preview(tab: Tab) -> bool:
    return tab.panes() == [tab.pane] and tab.pane.transient and not tab.pane.modified()


def _tell(pane: Pane, what: Callable[[BaseWindow, Pane], object]) -> None:
    if isinstance(window := pane.window(), BaseWindow):
        what(window, pane)
