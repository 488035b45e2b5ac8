"""Decides where an address or a file is shown."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QUrl

from terax_qt.core.errors import TeraxError
from terax_qt.features.preview import suffixes
from terax_qt.features.preview.browser import open_in_browser
from terax_qt.hosts.base import Host
from terax_qt.services.servers.addresses import local_port, typed_address
from terax_qt.ui.pane import Pane
from terax_qt.ui.workbench import Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.preview.watcher import Watcher
    from terax_qt.features.preview.web.pane import PreviewPane


def open_link(workbench: Workbench, url: str) -> None:
    if local_port(url):
        front = workbench.window.pane
        show_page(workbench, url, front.host if front else None)
    else:
        open_in_browser(workbench, url)


def previews(window: Window) -> list[PreviewPane]:
    panes = window.panes(window.space)
    return [cast("PreviewPane", pane) for pane in panes if pane.kind == "preview"]


def show_page(
    workbench: Workbench,
    url: str,
    host: Host | None = None,
    window: Window | None = None,
    focus: bool = True,
) -> PreviewPane:
    """Open a page in the preview that shows its server, else in a new one beside a lone pane."""
    url, window = typed_address(url), window or workbench.window
    host = host or window.host
    for pane in previews(window):
        if (pane.host, QUrl(pane.url).authority()) == (host, QUrl(url).authority()):
            window.focus_pane(pane, keyboard=focus)
            pane.load(url)
            return pane
    pane = cast("PreviewPane", workbench.create_pane("preview", {"url": url}, host))
    window.add_pane(pane, "right" if window.tab and len(window.tab.panes()) == 1 else None, focus)
    window.focus_pane(pane, keyboard=focus)
    return pane


def choose_page(window: Window, watcher: Watcher) -> None:
    from terax_qt.ui.picker import Item, Picker, matching

    known = [
        Item(server.url, (server.url, server.host), server.label, icon="globe")
        for server in watcher.servers
    ]

    def offer(query: str) -> None:
        typed = [Item(f"Open {query}", (query, None), icon="globe")] if query.strip() else []
        picker.set_items([*matching(known, query), *typed])

    picker = Picker(
        window,
        "A dev server, a port or an address",
        lambda choice: show_page(window.workbench, *choice),
        known,
        on_query=offer,
    )


def show_beside(workbench: Workbench, editor: Pane) -> None:
    path = editor.path() or ""
    if not path.lower().endswith((*suffixes.MARKDOWN, ".svg")):
        raise TeraxError("Only Markdown and SVG files have a rendered view")
    kind = "media" if path.lower().endswith(".svg") else "markdown"
    workbench.open_path(path, host=editor.host, kind=kind, split="right", focus=False)


def show_source(workbench: Workbench, viewer: Pane) -> None:
    workbench.open_path(viewer.path() or "", host=viewer.host, kind="editor", split="left")
