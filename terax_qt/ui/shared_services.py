"""The half of the workbench that knows no window: settings, themes, tasks, hosts and the store."""

import threading
import time
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from terax_qt.core.errors import describe
from terax_qt.core.settings import Settings
from terax_qt.hosts.base import Host
from terax_qt.services.store.database import Database
from terax_qt.services.store.trust import Trust
from terax_qt.ui.actions import Actions
from terax_qt.ui.frame.toasts import ToastAction
from terax_qt.ui.requests import FileDecorations, Requests
from terax_qt.ui.tasks import Tasks
from terax_qt.ui.theme import ThemeManager, Tone

if TYPE_CHECKING:
    from terax_qt.services.models.client import Gateway


class SharedServices(QObject):
    """What models and controls need from the app. `Workbench` adds the windows."""

    # The set of keys. Unlike `Settings.subscribe`, a connection ends with its receiver.
    settings_changed = Signal(object)
    trust_changed = Signal()
    host_added = Signal(object)  # before its first use
    link_changed = Signal(object)  # a remote host that connected, or lost its connection
    host_connected = Signal(object)  # try again what failed while it was away
    pane_opened = Signal(object)
    pane_closing = Signal(object)  # not emitted for the panes of a window that closes
    toasted = Signal(str, str, object)
    quitting = Signal()  # end processes and threads now

    def __init__(self, settings: Settings, local: Host) -> None:
        super().__init__()
        self.settings = settings
        self.local = local
        self.themes = ThemeManager(settings, self)
        self.tasks = Tasks(self)
        self.actions = Actions(settings)
        self.requests = Requests(self)
        self.decorations = FileDecorations(self)
        self.database = Database(
            on_damage=lambda text: self.tasks.post(partial(self.toast, text, "error"))
        )
        self.trust = Trust(self.database)
        self.user_acted_at = 0.0  # the monotonic time of the last save, or input to a terminal
        self._hosts = {local.name: local}
        self._gateway: Gateway | None = None
        self._gateway_lock = threading.Lock()
        self.tasks.failed.connect(self.report)
        self.themes.failed.connect(lambda text: self.toast(text, "error"))
        self._unsubscribe = settings.subscribe(self.settings_changed.emit)

    @property
    def gateway(self) -> "Gateway":
        """The way to every model, from any thread. Its process starts with the first request."""
        from terax_qt.services.models.client import Gateway

        with self._gateway_lock:
            self._gateway = self._gateway or Gateway(self.settings)
            return self._gateway

    def host_named(self, name: str) -> Host:
        """Return the host with that name, which connects on its first use."""
        from terax_qt.hosts import open_host

        if name in self._hosts:
            return self._hosts[name]
        host = open_host(name, connect=False)
        if host.name not in self._hosts:
            self._hosts[host.name] = host
            self.host_added.emit(host)
        return self._hosts[host.name]

    def note_user_action(self) -> None:
        """Record that the user did something that may have changed files."""
        self.user_acted_at = time.monotonic()

    def toast(self, text: str, tone: Tone = "accent", action: ToastAction | None = None) -> None:
        self.toasted.emit(text, tone, action)

    def report(self, error: BaseException) -> None:
        self.toast(describe(error), "error")

    def close(self) -> None:
        self.quitting.emit()
        self._unsubscribe()
        self.tasks.close()
        for host in self._hosts.values():
            host.close()
        if self._gateway:
            self._gateway.close()
        self.database.close()
