"""Choosing, editing, importing and exporting themes, and the background picture."""

from functools import partial
from typing import TYPE_CHECKING

from terax_qt.core.lazy import lazy_modules
from terax_qt.core.schema import theme as theme_settings
from terax_qt.ui.pane import PaneKind
from terax_qt.ui.workbench import Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.appearance import theme_editor, theme_files, theme_picker
else:
    theme_editor, theme_files = lazy_modules(__package__, "theme_editor theme_files")
    (theme_picker,) = lazy_modules(__package__, "theme_picker")


def install(workbench: Workbench) -> None:
    register = partial(workbench.actions.register, remote=True)
    workbench.add_kind(PaneKind("theme-editor", lambda *_: theme_editor.ThemeEditor(workbench)))
    register("theme.pick", "Choose a theme…")(
        lambda window: theme_picker.pick_theme(window, theme_settings.NAME)
    )
    register("theme.pick_editor", "Choose a theme for code…")(
        lambda window: theme_picker.pick_theme(window, theme_settings.EDITOR)
    )

    @register("theme.toggle_mode", "Switch between dark and light")
    def toggle_mode(_: Window) -> None:
        other = "light" if workbench.themes.mode == "dark" else "dark"
        workbench.settings.set(theme_settings.MODE, other)

    register("theme.edit", "Edit the theme")(lambda _: workbench.open_single("theme-editor"))
    register("theme.import", "Import a theme…", remote=False)(theme_files.ask_import)

    @register("theme.export", "Export the theme…", remote=False)
    def export_theme(window: Window) -> None:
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
