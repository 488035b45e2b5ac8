"""The preview as the agent's tools see it. They call from their own threads."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from terax_qt.core.errors import TeraxError
from terax_qt.features.preview import opening
from terax_qt.features.preview.watcher import Watcher
from terax_qt.services.servers.addresses import local_port
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.preview.web.pane import PreviewPane

PATIENCE_SECONDS = 15
# After a page has loaded, its scripts need a moment to draw it.
SETTLE_SECONDS = 0.3


class AgentLink:
    """Implements the agent's `Preview` over a preview tab."""

    def __init__(self, window: Window, watcher: Watcher) -> None:
        self._window, self._watcher = window, watcher
        self._on_gui = partial(window.workbench.tasks.call, timeout=PATIENCE_SECONDS)
        self._opened: PreviewPane | None = None
        self.follow = watcher.follow

    def open(self, url: str) -> None:
        window = self._window
        self._opened = self._on_gui(
            lambda: opening.show_page(window.workbench, url, window=window, focus=False)
        )

    def url(self) -> str | None:
        return self._on_gui(lambda: pane.url if (pane := self._pane()) else None)

    def is_dev_server(self, url: str) -> bool:
        wanted = self._window.host, local_port(url)
        return any((server.host, server.port) == wanted for server in self._watcher.servers)

    def console(self) -> str:
        return self._on_gui(self._loaded().console_text)

    def text(self) -> str:
        return self._answer(self._loaded().read_text)

    def screenshot(self) -> bytes:
        pane = self._loaded()
        self._on_gui(lambda: self._window.focus_pane(pane, keyboard=False))
        time.sleep(SETTLE_SECONDS)
        return self._on_gui(pane.screenshot)

    def _pane(self) -> PreviewPane | None:
        """Find the preview in front, else the one that the agent opened, else the newest."""
        panes = opening.previews(self._window)
        wanted = (self._window.pane, self._opened, *reversed(panes))
        return next((pane for each in wanted for pane in panes if pane is each), None)

    def _loaded(self) -> PreviewPane:
        pane = self._on_gui(self._pane)
        if not pane:
            raise TeraxError("No preview is open")
        self._on_gui(pane.start)
        allowed = pane.url.split("/")[:3]
        deadline = time.monotonic() + PATIENCE_SECONDS
        while pane.loading and time.monotonic() < deadline:
            time.sleep(0.05)
        time.sleep(SETTLE_SECONDS)
        if pane.url.split("/")[:3] != allowed:  # permission was for the earlier address
            raise TeraxError(f"The page has moved to {pane.url}. Ask again to read it.")
        if pane.problem:
            raise TeraxError(pane.problem)
        return pane

    def _answer(self, ask: Callable[[Callable[[str], None]], None]) -> str:
        return self._window.workbench.tasks.wait_for_answer(ask, timeout=PATIENCE_SECONDS)
