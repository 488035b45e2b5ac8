"""Choosing, editing, importing and exporting themes, and the background picture."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from terax_qt.core.schema import theme as theme_settings
from terax_qt.ui.pane import PaneKind

if TYPE_CHECKING:
    from terax_qt.hosts.base import Host
    from terax_qt.ui.pane import Pane, State
    from terax_qt.ui.workbench import Window, Workbench


def install(workbench: Workbench) -> None:
    register = partial(workbench.actions.register, remote=True)

    def create_editor(host: Host, state: State) -> Pane:
        from terax_qt.features.appearance.theme_editor import ThemeEditor

        return ThemeEditor(workbench)

    workbench.add_kind(PaneKind("theme-editor", create_editor))

    @register("theme.pick", "Choose a theme…")
    def pick(window: Window) -> None:
        from terax_qt.features.appearance.theme_picker import pick_theme

        pick_theme(window, theme_settings.NAME)

    @register("theme.pick_editor", "Choose a theme for code…")
    def pick_for_code(window: Window) -> None:
        from terax_qt.features.appearance.theme_picker import pick_theme

        pick_theme(window, theme_settings.EDITOR)

    @register("theme.toggle_mode", "Switch between dark and light")
    def toggle_mode(_: Window) -> None:
        other = "light" if workbench.themes.mode == "dark" else "dark"
        workbench.settings.set(theme_settings.MODE, other)

    register("theme.edit", "Edit the theme")(lambda _: workbench.open_single("theme-editor"))

    @register("theme.import", "Import a theme…", remote=False)
    def import_theme(window: Window) -> None:
        from terax_qt.features.appearance import theme_files

        theme_files.ask_import(window)

    @register("theme.export", "Export the theme…", remote=False)
    def export_theme(window: Window) -> None:
        from terax_qt.features.appearance import theme_files
        from terax_qt.ui.theme import library

        theme_files.ask_export(window, library.find(workbench.settings[theme_settings.NAME]))

    def add_backdrops(*_: object) -> None:
        if workbench.settings[theme_settings.BACKGROUND_IMAGE]:
            from terax_qt.features.appearance.backdrop import Backdrop

            for window in workbench.windows:
                if not window.findChild(Backdrop):
                    Backdrop(window)

    workbench.window_opened.connect(add_backdrops)
    workbench.settings_changed.connect(add_backdrops)
