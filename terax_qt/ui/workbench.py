"""What every feature is given: the shared services, the registries and the open windows.

`Workbench` and `Window` refer to each other, so they share this file. All that either can do
without the other is in `SharedServices` and `BaseWindow`.
"""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Literal, NamedTuple, get_args

import shiboken6
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import shell as shell_settings
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host, is_inside
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.ui.agents import AgentReport, AgentState
from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.editors import Editors
from terax_qt.ui.frame.body import Body
from terax_qt.ui.frame.dock import TabArea
from terax_qt.ui.frame.header import Header
from terax_qt.ui.frame.shortcuts import Shortcuts
from terax_qt.ui.frame.side import Panel
from terax_qt.ui.frame.status_bar import StatusBar
from terax_qt.ui.frame.tab import Direction
from terax_qt.ui.frame.toasts import ToastAction, Toasts
from terax_qt.ui.pane import Pane, PaneKind, State, Unfinished, confirm_closing
from terax_qt.ui.screen_readers import announce
from terax_qt.ui.shared_services import SharedServices
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.space import Space
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import column


class Window(BaseWindow):
    """One window of the app: its spaces, framed by a header, side panels and a status bar."""

    def __init__(self, workbench: "Workbench", space: Space) -> None:
        super().__init__(workbench, space)
        self.workbench = workbench
        self.unfinished_work: list[Callable[[], list[Unfinished]]] = []  # besides the panes'
        self.shortcuts = Shortcuts(self)
        self.content = TabArea(self, self._stack)
        self.toasts = Toasts(self, self.content)
        self.body = Body(self, self.content, workbench.panels)
        self.header = Header(self, self.body)
        self.status_bar = StatusBar(self)
        self.setLayout(column(self.header, self.body, self.status_bar))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1280, 800)
        self.refresh()

    def show_panel(self, panel_id: str, focus: bool = True) -> QWidget:
        return self.body.show_panel(panel_id, focus)

    def toggle_panel(self, panel_id: str) -> None:
        self.body.toggle_panel(panel_id)

    def panel(self, panel_id: str) -> QWidget:
        """Return a side panel, building it if need be, without showing it."""
        return self.body.side_of(panel_id).widget(panel_id)

    @property
    def zen(self) -> bool:
        return self.header.isHidden()

    def set_zen(self, zen: bool) -> None:
        """Hide all but the content, or bring back the sides that were open."""
        self.header.setVisible(not zen)
        self.status_bar.setVisible(not zen)
        self.body.put_sides_away(zen)

    def close_now(self) -> None:
        """Close without a question."""
        if self._closing:
            return
        self.workbench.window_closing.emit(self)
        self._closing = True
        self.hide()
        for pane in self.panes():
            pane.release()
        for space in self.spaces:
            space.tabs, space.recent = [], []
        self.workbench.forget(self)
        self.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if self.workbench.windows == [self]:
            self.workbench.quit()
        else:
            confirm_closing(self.panes(), self.close_now)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.body.make_room()


class StatusItem(NamedTuple):
    """A widget that a feature adds to every window's status bar."""

    side: Literal["left", "right"]
    order: int  # lower is further left
    build: Callable[[Window], QWidget]  # once per window, just after it first shows


class Workbench(SharedServices):
    """The whole app as a feature sees it: services, windows, and what features have registered."""

    servers_changed = Signal()
    window_opened = Signal(object)  # just after it first shows
    window_closing = Signal(object)
    all_closing = Signal()  # before the first `window_closing` of a quit
    last_window_closed = Signal()

    def __init__(self, settings: Settings, local: Host) -> None:
        super().__init__(settings, local)
        self.socket_path = ""  # for TERAX_QT_SOCKET
        self.keeper: Keeper | None = None  # the main instance's
        self.restarts = False  # whether the app starts again once it has ended
        self._quit_question: QWidget | None = None
        self.editors = Editors(self.tasks, lambda: self.host)
        self.kinds: dict[str, PaneKind] = {}
        self.panels: list[Panel] = []
        self.status_items: list[StatusItem] = []
        self.agent_sources: list[Callable[[], list[AgentReport]]] = []
        self.servers: list[str] = []  # addresses of the dev servers that run now
        self.windows: list[Window] = []  # the active one first
        self.toasted.connect(self._show_toast)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._focus_moved)

    @property
    def window(self) -> Window:
        return self.windows[0]

    @property
    def host(self) -> Host:
        return self.window.host if self.windows else self.local

    def panes(self) -> list[Pane]:
        return [pane for window in self.windows for pane in window.panes()]

    def agents(self) -> list[AgentReport]:
        """Every agent in every space, those that need the user first."""
        found = (report for source in self.agent_sources for report in source())
        return sorted(found, key=lambda report: get_args(AgentState).index(report.state))

    def window_of(self, widget: QWidget) -> Window:
        window = widget.window()
        return window if isinstance(window, Window) else self.window

    def add_kind(self, kind: PaneKind) -> None:
        self.kinds[kind.name] = kind

    def new_window(self, space: Space) -> Window:
        """Create a window that is not yet shown. Fill it, then call `present`."""
        self.windows.insert(0, Window(self, space))
        return self.window

    def make_active(self, window: Window) -> None:
        self.windows.remove(window)
        self.windows.insert(0, window)

    def present(self, window: Window, furnish: bool = True) -> None:
        window.show()
        window.body.make_room()
        window.focus_pane()
        if furnish:
            self.tasks.post(lambda: list(self.furnishing(window)), window)

    def furnishing(self, window: Window) -> Iterator[bool]:
        """What can wait until the first pane is on screen, a step at a time."""
        for side in (window.body.left, window.body.right):
            if not side.isHidden():
                for module in side.panels[side.current].modules:
                    import_module(module)
                    yield True
                side.widget(side.current)
                yield True
                side.select(side.current)
                yield True
        # Last, since git then loads on a worker, beside which building a panel takes twice as long.
        for item in sorted(self.status_items, key=lambda each: each.order):
            window.status_bar.add(item.build(window), item.side)
            yield True
        self.window_opened.emit(window)

    def preload(self, kind: str, then: Callable[[], object] = lambda: None) -> None:
        """Import a kind of tab's code ahead, since the user is about to open one."""
        self.tasks.load(self.kinds[kind].modules, then)

    def create_pane(self, kind: str, state: State, host: Host | None = None) -> Pane:
        if kind not in self.kinds:
            raise TeraxError(f"There is no kind of tab called {kind!r}")
        return self.kinds[kind].create(host or self.host, state)

    def open_terminal(
        self,
        folder: str | None = None,
        argv: Sequence[str] = (),
        split: Direction | None = None,
        host: Host | None = None,
    ) -> ShellPane:
        """Open a terminal, by default in the folder of the one in front, else at the root."""
        front = self.window.pane
        if not folder and isinstance(front, ShellPane) and host in (None, front.host):
            folder, host = front.folder(), front.host
        state: State = {"folder": folder or self.window.root}
        pane = self.create_pane("terminal", state | ({"argv": list(argv)} if argv else {}), host)
        assert isinstance(pane, ShellPane)
        self.window.add_pane(pane, split)
        return pane

    def open_path(
        self,
        path: str,
        line: int = 0,
        column: int = 0,
        *,
        host: Host | None = None,
        kind: str = "",
        transient: bool = False,
        split: Direction | None = None,
        focus: bool = True,
    ) -> Pane:
        """Show a file, in the pane that already has it if there is one.

        In a split, it takes the place of the editor that was used last.
        """
        host = host or self.host
        suffix = host.paths.splitext(path)[1].lower()
        kind = kind or next((k.name for k in self.kinds.values() if suffix in k.suffixes), "editor")
        window = self.window
        self.requests.jumping.emit(window)
        front = window.space.front(docked=False)
        in_sight = [front.pane, *front.panes()] if front else []
        here = *in_sight, *window.panes(window.space)
        pane = next((p for p in here if (p.kind, p.host, p.path()) == (kind, host, path)), None)
        editor = front.last_used("editor") if front and len(in_sight) > 2 and not split else None
        is_open = pane is not None
        if pane:
            pane.transient = pane.transient and transient
        else:
            pane = self.create_pane(kind, {"path": path}, host)
            pane.transient = transient
        if editor and not (is_open and len(window.tab_of(pane).panes()) > 1):
            window.put_in_place_of(editor, pane, focus)
        elif is_open:
            window.focus_pane(pane, keyboard=focus)
        else:
            window.add_pane(pane, split, focus)
        if line:
            pane.go_to(line, column)
        return pane

    def open_folder(self, host: Host, folder: str, or_follow: bool = False) -> None:
        """Show a project in a space of its own, with its tree and a shell.

        With `or_follow`, a space will also do that has no root and a terminal there in front.
        """

        def is_there(space: Space) -> bool:
            front = space.tab.pane.folder() if or_follow and space.tab and not space.root else None
            return space.root == folder or bool(front and is_inside(host.paths, front, folder))

        for window in self.windows:
            for space in window.spaces:
                if space.host is host and is_there(space):
                    self.make_active(window)
                    window.switch_space(space)
                    window.activateWindow()
                    return
        self.window.switch_space(Space.after(self.window.spaces, host, folder))
        self.open_terminal(folder)
        self.window.show_panel(next(iter(self.window.body.left.panels)), focus=False)

    def close_folder(self, host: Host, folder: str, then: Callable[[], object]) -> None:
        """Close the spaces and panes in a folder. Each pane may ask first, and so stop it all."""

        def is_there(other: Host, path: str | None) -> bool:
            return other is host and bool(path and is_inside(host.paths, path, folder))

        spaces = [(w, it) for w in self.windows for it in w.spaces if is_there(it.host, it.root)]
        panes = [pane for window, space in spaces for pane in window.panes(space)]
        panes += [it for it in self.panes() if is_there(it.host, it.path() or it.folder())]

        def close() -> None:
            for pane in dict.fromkeys(panes):
                self.window_of(pane).discard(pane)
            for window, space in spaces:
                window.spaces.remove(space)
                front = next(
                    (it for it in (window.space, *window.spaces) if it in window.spaces), None
                )
                window.switch_space(front or Space(self.local))
            then()

        confirm_closing([*dict.fromkeys(panes)], close)

    def open_single(self, kind: str) -> Pane:
        """Open a kind of tab of which one is enough, such as the settings page."""
        if pane := next((each for each in self.panes() if each.kind == kind), None):
            self.reveal(pane)
        else:
            self.window.add_pane(pane := self.create_pane(kind, {}))
        return pane

    def reveal(self, pane: Pane) -> None:
        """Bring it to the front, with its space and its window."""
        window = self.window_of(pane)
        self.make_active(window)
        window.focus_pane(pane)
        window.activateWindow()
        window.raise_()

    def forget(self, window: Window) -> None:
        self.windows.remove(window)
        if not self.windows:
            self.last_window_closed.emit()

    def quit(self, restart: bool = False) -> None:
        """Close all windows, after one question if there is unfinished work.

        For a restart, every terminal that can is left running.
        """
        from terax_qt.ui import quit_question

        def close(keep_jobs: bool) -> None:
            self.restarts = restart
            self.close_windows("all" if restart else "jobs" if keep_jobs else "nothing")

        work = [each for pane in self.panes() if (each := pane.unfinished())]
        work += [each for it in self.windows for find in it.unfinished_work for each in find()]
        unasked: tuple[str, ...] = ("kept job", "file") if restart else ()
        unasked += () if self.settings[shell_settings.CONFIRM_CLOSE] else ("kept job", "job")
        if self._quit_question and shiboken6.isValid(self._quit_question):
            self._quit_question.close()
        if work := [each for each in work if each.kind not in unasked]:
            self._quit_question = quit_question.ask(self.window, work, close, restart)
        else:
            close(keep_jobs=False)

    def close_windows(self, keep: Literal["nothing", "jobs", "all"] = "all") -> None:
        """Close all windows without a question. `keep` says which terminals are left running."""
        for pane in self.panes() if keep != "nothing" else ():
            pane.leave_running(even_idle=keep == "all")
        if self.windows:
            self.all_closing.emit()
        for window in list(self.windows):
            window.close_now()

    def close(self) -> None:
        self.close_windows()
        super().close()

    def _show_toast(self, text: str, tone: Tone, action: ToastAction | None) -> None:
        if self.windows:
            self.window.toasts.show(text, tone, action)
            announce(self.window, text)

    def _focus_moved(self, _old: QWidget | None, widget: QWidget | None) -> None:
        window = widget.window() if widget else None
        if not (widget and isinstance(window, Window) and window in self.windows):
            return
        self.make_active(window)
        window.follow_keyboard(widget)
        window.shortcuts.refresh()
