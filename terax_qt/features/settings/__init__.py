"""The settings page, the shortcut editor, the welcome, and reloading of edited files."""

from functools import partial
from typing import TYPE_CHECKING

from terax_qt.core.lazy import lazy_modules
from terax_qt.features.settings.live_files import LiveFiles
from terax_qt.ui.pane import PaneKind
from terax_qt.ui.workbench import Window, Workbench

if TYPE_CHECKING:
    from terax_qt.features.settings import importing, page, shortcut_editor, welcome
else:
    [importing] = lazy_modules(__package__, "importing")
    page, shortcut_editor, welcome = lazy_modules(__package__, "page shortcut_editor welcome")


def install(workbench: Workbench) -> None:
    register = partial(workbench.actions.register, remote=True)
    workbench.add_kind(PaneKind("settings", lambda *_: page.SettingsPage(workbench)))
    workbench.add_kind(PaneKind("shortcuts", lambda *_: shortcut_editor.ShortcutEditor(workbench)))
    workbench.add_kind(PaneKind("welcome", lambda *_: welcome.Welcome(workbench)))
    register("settings.open", "Settings", "Mod+,")(lambda _: workbench.open_single("settings"))
    register("settings.shortcuts", "Shortcuts")(lambda _: workbench.open_single("shortcuts"))
    register("app.welcome", "Welcome")(lambda _: workbench.open_single("welcome"))

    register("settings.import", "Import settings from another program…")(importing.choose_source)
    register("settings.undo_import", "Undo the last import of settings", remote=False)(
        lambda _: importing.undo(workbench)
    )

    @register("settings.open_file", "Open settings.toml")
    def open_file(_: Window) -> None:
        from terax_qt.core.settings_writer import ensure_file

        if path := workbench.settings.path:
            show = partial(workbench.open_path, str(path), host=workbench.local)
            workbench.tasks.run(lambda _: ensure_file(path), lambda _: show())

    LiveFiles(workbench)
