"""The dev servers, in the status bar."""

from terax_qt.features.preview import opening
from terax_qt.features.preview.watcher import Watcher
from terax_qt.ui.widgets import Button, tooltip
from terax_qt.ui.workbench import Window

MAX_SHOWN = 3


class ServerPill(Button):
    """Lists the running dev servers, and opens one."""

    def __init__(self, window: Window, watcher: Watcher) -> None:
        super().__init__("", self._open, icon="globe", look="flat")
        self._window, self._watcher = window, watcher
        window.workbench.servers_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        servers = self._watcher.servers
        ports = " ".join(f":{server.port}" for server in servers[:MAX_SHOWN])
        self.set_label(ports + (f" +{len(servers) - MAX_SHOWN}" * (len(servers) > MAX_SHOWN)))
        self.setToolTip(tooltip("\n".join(f"Preview {server.url}" for server in servers)))
        if not servers or self.parentWidget():
            self.setVisible(bool(servers))

    def _open(self) -> None:
        match self._watcher.servers:
            case [only]:
                opening.show_page(self._window.workbench, only.url, only.host)
            case _:
                opening.choose_page(self._window, self._watcher)
