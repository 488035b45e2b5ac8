"""The settings page, the shortcut editor, the welcome, and reloading of edited files."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from terax_qt.features.settings.live_files import LiveFiles
from terax_qt.ui.pane import PaneKind

if TYPE_CHECKING:
    from terax_qt.hosts.base import Host
    from terax_qt.ui.pane import Pane, State
    from terax_qt.ui.workbench import Window, Workbench


def install(workbench: Workbench) -> None:
    register = partial(workbench.actions.register, remote=True)

    def create(kind: str, host: Host, state: State) -> Pane:
        if kind == "settings":
            from terax_qt.features.settings.page import SettingsPage

            return SettingsPage(workbench)
        if kind == "shortcuts":
            from terax_qt.features.settings.shortcut_editor import ShortcutEditor

            return ShortcutEditor(workbench)
        from terax_qt.features.settings.welcome import Welcome

        return Welcome(workbench)

    for kind in ("settings", "shortcuts", "welcome"):
        workbench.add_kind(PaneKind(kind, partial(create, kind)))
    register("settings.open", "Settings", "Mod+,")(lambda _: workbench.open_single("settings"))
    register("settings.shortcuts", "Shortcuts")(lambda _: workbench.open_single("shortcuts"))
    register("app.welcome", "Welcome")(lambda _: workbench.open_single("welcome"))

    @register("settings.open_file", "Open settings.toml")
    def open_file(_: Window) -> None:
        from terax_qt.core.settings_writer import ensure_file

        if path := workbench.settings.path:
            show = partial(workbench.open_path, str(path), host=workbench.local)
            workbench.tasks.run(lambda _: ensure_file(path), lambda _: show())

    LiveFiles(workbench)
