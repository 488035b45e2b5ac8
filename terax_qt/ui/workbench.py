"""What every feature is given: the shared services, the registries and the open windows."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

import shiboken6
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import keys as key_settings
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host
from terax_qt.services.store.database import Database
from terax_qt.services.store.trust import Trust
from terax_qt.ui.actions import Actions
from terax_qt.ui.editors import Editors
from terax_qt.ui.frame.tab import Direction
from terax_qt.ui.frame.toasts import ToastAction
from terax_qt.ui.pane import Pane, PaneKind, State
from terax_qt.ui.requests import FileDecorations, Requests
from terax_qt.ui.shell_pane import ShellPane
from terax_qt.ui.space import Space
from terax_qt.ui.tasks import Tasks
from terax_qt.ui.theme import ThemeManager, Tone
from terax_qt.ui.window import Window

if TYPE_CHECKING:
    from terax_qt.services.models.client import Gateway


class Panel(NamedTuple):
    id: str
    title: str
    icon: str
    side: Literal["left", "right"]
    build: Callable[[Window], QWidget]  # once per window, when it is first needed


class StatusItem(NamedTuple):
    side: Literal["left", "right"]
    order: int  # lower is further left
    build: Callable[[Window], QWidget]  # once per window, just after it first shows


class Workbench(QObject):
    settings_changed = Signal(
        object
    )  # the set of keys; unlike `subscribe`, it ends with the receiver
    trust_changed = Signal()
    servers_changed = Signal()
    host_added = Signal(object)  # before its first use
    link_changed = Signal(object)  # a remote host that connected, or lost its connection
    host_connected = Signal(object)  # try again what failed while it was away
    window_opened = Signal(object)  # just after it first shows
    window_closing = Signal(object)
    pane_opened = Signal(object)
    pane_closing = Signal(object)  # not emitted for the panes of a window that closes
    all_closing = Signal()  # before the first `window_closing` of a quit
    last_window_closed = Signal()
    quitting = Signal()  # end processes and threads now

    def __init__(self, settings: Settings, local: Host) -> None:
        super().__init__()
        self.settings = settings
        self.local = local
        self.socket_path = ""  # for TERAX_QT_SOCKET
        self.themes = ThemeManager(settings, self)
        self.tasks = Tasks(self)
        self.actions = Actions(settings)
        self.requests = Requests(self)
        self.editors = Editors(self)
        self.decorations = FileDecorations(self)
        self.database = Database(
            on_damage=lambda text: self.tasks.post(partial(self.toast, text, "error"))
        )
        self.trust = Trust(self.database)
        self.kinds: dict[str, PaneKind] = {}
        self.panels: list[Panel] = []
        self.status_items: list[StatusItem] = []
        self.servers: list[str] = []  # addresses of the dev servers that run now
        self.user_acted_at = 0.0  # the monotonic time of the last save, or input to a terminal
        self.windows: list[Window] = []  # the active one first
        self._hosts = {local.name: local}
        self._gateway: Gateway | None = None
        self._gateway_lock = threading.Lock()
        self.tasks.failed.connect(self.report)
        self.themes.failed.connect(lambda text: self.toast(text, "error"))
        self._unsubscribe = settings.subscribe(self._settings_changed)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._focus_moved)

    @property
    def window(self) -> Window:
        return self.windows[0]

    @property
    def host(self) -> Host:
        return self.window.host if self.windows else self.local

    @property
    def gateway(self) -> "Gateway":
        """The way to every model, from any thread. Its process starts with the first request."""
        from terax_qt.services.models.client import Gateway

        with self._gateway_lock:
            self._gateway = self._gateway or Gateway(self.settings)
            return self._gateway

    def host_named(self, name: str) -> Host:
        """It connects on its first use."""
        from terax_qt.hosts import open_host

        if name in self._hosts:
            return self._hosts[name]
        host = open_host(name, connect=False)
        if host.name not in self._hosts:
            self._hosts[host.name] = host
            self.host_added.emit(host)
        return self._hosts[host.name]

    def panes(self) -> list[Pane]:
        return [pane for window in self.windows for pane in window.panes()]

    def window_of(self, widget: QWidget) -> Window:
        window = widget.window()
        return window if isinstance(window, Window) else self.window

    def add_kind(self, kind: PaneKind) -> None:
        self.kinds[kind.name] = kind

    def note_user_action(self) -> None:
        """The user did something that may have changed files."""
        self.user_acted_at = time.monotonic()

    def toast(self, text: str, tone: Tone = "accent", action: ToastAction | None = None) -> None:
        if self.windows:
            self.window.toasts.show(text, tone, action)

    def report(self, error: BaseException) -> None:
        self.toast(describe(error), "error")

    def new_window(self, space: Space) -> Window:
        """Not yet shown; fill it, then call `present`."""
        self.windows.insert(0, Window(self, space))
        return self.window

    def make_active(self, window: Window) -> None:
        self.windows.remove(window)
        self.windows.insert(0, window)

    def present(self, window: Window, furnish: bool = True) -> None:
        window.show()
        window.body.apply_widths()
        window.focus_pane()
        if furnish:
            self.tasks.post(lambda: list(self.furnishing(window)), window)

    def furnishing(self, window: Window) -> Iterator[bool]:
        """What can wait until the first pane is on screen, a step at a time."""
        for item in sorted(self.status_items, key=lambda each: each.order):
            window.status_bar.add(item.build(window), item.side)
            yield True
        for side in (window.body.left, window.body.right):
            if not side.isHidden():
                side.widget(side.current)
                yield True
                side.select(side.current)
                yield True
        self.window_opened.emit(window)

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
        """By default in the folder of the terminal in front, else at the root."""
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
        """Show a file, in the pane that already has it if there is one."""
        host = host or self.host
        suffix = host.paths.splitext(path)[1].lower()
        kind = kind or next((k.name for k in self.kinds.values() if suffix in k.suffixes), "editor")
        here = self.window.panes(self.window.space)
        pane = next((p for p in here if (p.kind, p.host, p.path()) == (kind, host, path)), None)
        if pane:
            pane.transient = pane.transient and transient
            self.window.focus_pane(pane, keyboard=focus)
        else:
            pane = self.create_pane(kind, {"path": path}, host)
            pane.transient = transient
            self.window.add_pane(pane, split, focus)
        if line:
            pane.go_to(line, column)
        return pane

    def open_single(self, kind: str) -> Pane:
        """For a kind of which one is enough, such as the settings page."""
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

    def confirm_closing(self, panes: Sequence[Pane], proceed: Callable[[], object]) -> None:
        waiting = list(reversed(panes))

        def ask_next() -> None:
            # A loop, so that hundreds of panes that agree at once do not nest their calls.
            while waiting:
                if shiboken6.isValid(pane := waiting.pop()) and not _agrees_at_once(pane, ask_next):
                    return
            proceed()

        ask_next()

    def adopt(self, pane: Pane) -> None:
        """Called once for each pane, after it has a tab."""
        pane.close_requested.connect(partial(self._close_requested, pane))
        self.pane_opened.emit(pane)

    def release(self, pane: Pane) -> None:
        pane.dispose()
        pane.closed.emit()
        pane.deleteLater()

    def forget(self, window: Window) -> None:
        self.windows.remove(window)
        if not self.windows:
            self.last_window_closed.emit()

    def close_windows(self) -> None:
        """Without a question."""
        if self.windows:
            self.all_closing.emit()
        for window in list(self.windows):
            window.close_now()

    def close(self) -> None:
        self.close_windows()
        self.quitting.emit()
        self._unsubscribe()
        self.tasks.close()
        for host in self._hosts.values():
            host.close()
        if self._gateway:
            self._gateway.close()
        self.database.close()

    def _close_requested(self, pane: Pane) -> None:
        if pane in self.panes():
            self.window_of(pane).discard(pane)

    def _settings_changed(self, keys: set[str]) -> None:
        if key_settings.BINDINGS.key in keys:
            for window in self.windows:
                window.shortcuts.rebuild()
        self.settings_changed.emit(keys)

    def _focus_moved(self, _old: QWidget | None, widget: QWidget | None) -> None:
        window = widget.window() if widget else None
        if not (widget and isinstance(window, Window) and window in self.windows):
            return
        self.make_active(window)
        if tab := window.tab:
            for pane in tab.panes():
                if pane.isAncestorOf(widget):
                    tab.activate(pane)
        window.shortcuts.refresh()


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
