"""A list of themes that shows each one as it is highlighted."""

import contextlib
from functools import partial

from PySide6.QtCore import QTimer

from terax_qt.core.schema import Setting
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.theme import catalogue, library
from terax_qt.ui.theme.model import Mode, ThemeError
from terax_qt.ui.workbench import Window

# Restyling takes a moment, so a held arrow key skips the themes that it passes.
PREVIEW_DELAY_MS = 40


def pick_theme(window: Window, setting: Setting[str]) -> None:
    mode = window.workbench.themes.mode
    work = partial(_items, mode, with_auto=setting.default == "auto")
    window.workbench.tasks.run(lambda _: work(), partial(_show, window, setting), owner=window)


def _items(mode: Mode, with_auto: bool) -> list[Item]:
    items = [Item("Same as the app", "auto", icon="circle")] if with_auto else []
    for theme_id in sorted(catalogue.theme_paths()):
        with contextlib.suppress(ThemeError):  # choosing it by name says what is wrong
            theme = library.find(theme_id)
            only = "" if getattr(theme.variants, mode) else f"no {mode} variant"
            accent = theme.variants.nearest(mode).ui.accent
            items.append(Item(theme.name, theme_id, hint=only, icon="circle-fill", colour=accent))
    return items


def _show(window: Window, setting: Setting[str], items: list[Item]) -> None:
    settings = window.workbench.settings
    before = highlighted = settings[setting]
    delay = QTimer(window, singleShot=True, interval=PREVIEW_DELAY_MS)
    delay.timeout.connect(lambda: settings.override(setting, highlighted))

    def highlight(theme_id: str) -> None:
        nonlocal highlighted
        highlighted = theme_id
        delay.start()

    def finish(chosen: str | None = None) -> None:
        delay.stop()
        delay.deleteLater()
        if chosen:
            settings.set(setting, chosen)
            return
        settings.override(setting, None)
        if settings[setting] != before:  # it came from the command line
            settings.override(setting, before)

    current = next((index for index, item in enumerate(items) if item.value == before.lower()), 0)
    Picker(
        window, "Theme", finish, items, on_highlight=highlight, on_cancel=finish, current=current
    )
