"""The host in the status bar, and the strip under the header while its link is not up."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout

from terax_qt.hosts import link_of
from terax_qt.hosts.base import Host
from terax_qt.ui import menus
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, Glyph, Label, Surface, restyle, row, tooltip
from terax_qt.ui.workbench import Window

_KEPT = "Unsaved edits are kept."
# By the link's state: a word for the status bar, a tone, and the strip's text.
_TROUBLE: dict[str, tuple[str, Tone, str]] = {
    "connecting": ("connecting", "accent", "Connecting to {}…"),
    "retrying": (
        "reconnecting",
        "warning",
        f"The connection to {{}} was lost. Reconnecting… {_KEPT}",
    ),
    "down": ("offline", "error", f"{{}} is not connected. {_KEPT}"),
}
_MENU = (
    *("host.reconnect", "host.new_tmux_terminal", "host.open_as_space", ""),
    *("host.new_terminal", "host.new_space"),
)


def hosts_in_front(window: Window) -> list[Host]:
    """List the hosts of the front pane, the panes beside it and the space."""
    panes = [window.tab.pane, *window.tab.panes()] if window.tab else []
    return list(dict.fromkeys([*(pane.host for pane in panes), window.host]))


class HostItem(Button):
    """The host's item in the status bar, hidden while everything in front is local."""

    def __init__(self, window: Window) -> None:
        super().__init__("", self._show_menu, look="flat")
        self.setAccessibleName("Host")
        self._window = window
        self.strip: LinkStrip | None = None
        window.pane_changed.connect(self._refresh)
        window.root_changed.connect(self._refresh)
        window.workbench.link_changed.connect(self._refresh)
        self.hide()
        window.workbench.tasks.post(self._refresh, self)  # once it is in the status bar

    def _refresh(self, _: object = None) -> None:
        hosts = hosts_in_front(self._window)
        self.setVisible(any(host.name != "local" for host in hosts))
        link = link_of(hosts[0])
        word, tone, _text = _TROUBLE.get(link.state if link else "", ("", "", ""))
        self.set_label(f"{hosts[0].name} · {word}" if word else hosts[0].name)
        self.set_icon("link-break" if word else "hard-drives" if link else "desktop")
        self.setToolTip(tooltip((link and link.problem) or "The host of this tab"))
        restyle(self, tone=tone)
        self._show_trouble(hosts)

    def _show_trouble(self, hosts: list[Host]) -> None:
        for link in filter(None, map(link_of, hosts)):
            if (state := link.state) in _TROUBLE:
                self.strip = self.strip or LinkStrip(self._window)
                self.strip.tell(link.name, state, link.problem)
                return
        if self.strip:
            self.strip.hide()

    def _show_menu(self) -> None:
        menu = menus.action_menu(self._window, _MENU)
        corner = self.mapToGlobal(self.rect().topLeft())
        corner.setY(corner.y() - menu.sizeHint().height())
        menu.popup(corner)


class LinkStrip(Surface):
    """Says that a host is connecting or offline, and offers to retry."""

    def __init__(self, window: Window) -> None:
        self._glyph, self.label = Glyph("link-break"), Label(wrap=True, selectable=True)
        self.button = Button("Reconnect", partial(window.run, "host.reconnect"))
        layout = row(self._glyph, self.label, self.button, margins=(12, 6, 8, 6), spacing=8)
        layout.setStretch(1, 1)
        super().__init__("panel", layout, "bottom")
        frame = window.layout()
        assert isinstance(frame, QBoxLayout)
        frame.insertWidget(frame.indexOf(window.body), self)

    def tell(self, name: str, state: str, problem: str) -> None:
        _, tone, text = _TROUBLE[state]
        self._glyph.set_icon("link-break", tone)
        self.label.setText(f"{text.format(name)}\n{problem[:300]}".strip())
        self.button.setEnabled(state != "connecting")
        self.show()
