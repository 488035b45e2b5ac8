"""Registers the preview's and the viewers' actions and tabs, and imports none of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from operator import methodcaller
from typing import TYPE_CHECKING

from terax_qt.core.lazy import lazy_modules
from terax_qt.features.preview import suffixes
from terax_qt.ui.pane import PaneKind
from terax_qt.ui.workbench import StatusItem, Window, Workbench

if TYPE_CHECKING:
    from terax_qt.agent.window import Preview
    from terax_qt.features.preview import agent_link, opening, pill
    from terax_qt.features.preview.viewers import markdown, media
    from terax_qt.features.preview.watcher import Watcher
    from terax_qt.features.preview.web import pane
else:
    agent_link, opening, pill = lazy_modules(__package__, "agent_link opening pill")
    markdown, media, pane = lazy_modules(__package__, "viewers.markdown viewers.media web.pane")

# Id, title, command and keys.
_IN_A_PREVIEW: tuple[tuple[str, str, Callable[[pane.PreviewPane], object], str], ...] = (
    ("preview.reload", "Reload", lambda it: it.reload(), "F5 Ctrl+R"),
    ("preview.address", "Go to the address bar", lambda it: it.edit_address(), "Ctrl+L"),
    ("preview.back", "Back", lambda it: it.back(), ""),
    ("preview.forward", "Forward", lambda it: it.forward(), ""),
    ("preview.width", "Next device width", lambda it: it.next_width(), ""),
    ("preview.console", "Show or hide the console", lambda it: it.toggle_console(), ""),
    ("preview.devtools", "Show or hide the inspector", lambda it: it.toggle_inspector(), "F12"),
    ("preview.browser", "Open in the browser", lambda it: it.open_in_browser(), ""),
    (
        "preview.fix_errors",
        "Hand the console's errors to the agent",
        lambda it: it.hand_over_errors(),
        "",
    ),
)
_USER_ONLY = ("preview.devtools", "preview.browser", "preview.fix_errors")
_ZOOMS = (
    ("viewer.zoom_in", "Zoom in", 1, "Ctrl+=", "Ctrl++"),
    ("viewer.zoom_out", "Zoom out", -1, "Ctrl+-"),
    ("viewer.zoom_reset", "Zoom to fit", 0, "Ctrl+0"),
)


def install(workbench: Workbench) -> Callable[[Window], Preview]:
    """Returns what gives the agent its view of a window's preview."""

    @cache
    def watcher() -> Watcher:
        from terax_qt.features.preview.watcher import Watcher

        return Watcher(workbench)

    workbench.add_kind(PaneKind("preview", partial(pane.PreviewPane, workbench)))
    workbench.add_kind(PaneKind("markdown", partial(markdown.MarkdownPane, workbench)))
    workbench.add_kind(PaneKind("media", partial(media.MediaPane, workbench), suffixes.MEDIA))
    workbench.status_items.append(
        StatusItem("right", 0, lambda window: pill.ServerPill(window, watcher()))
    )
    workbench.requests.open_url.connect(lambda url: opening.open_link(workbench, url))
    workbench.requests.preview_url.connect(lambda *link: opening.show_page(workbench, *link))

    register = workbench.actions.register
    register("preview.open", "Open a preview…", "Mod+U")(
        lambda window: opening.choose_page(window, watcher())
    )
    for action_id, title, command, keys in _IN_A_PREVIEW:
        remote = action_id not in _USER_ONLY
        register(action_id, title, *keys.split(), pane="preview", remote=remote)(command)
    for action_id, title, steps, *zoom_keys in _ZOOMS:
        zoom = methodcaller("zoom", steps)
        register(action_id, title, *zoom_keys, pane=("media", "markdown"), remote=True)(zoom)
    register("viewer.beside", "Show it rendered, beside its source", pane="editor", remote=True)(
        partial(opening.show_beside, workbench)
    )
    register("viewer.source", "Edit the source", pane=("markdown", "media"), remote=True)(
        partial(opening.show_source, workbench)
    )
    return lambda window: agent_link.AgentLink(window, watcher())
