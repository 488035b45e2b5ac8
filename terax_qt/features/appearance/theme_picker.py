"""A list of themes that shows each one as it is highlighted."""

import contextlib
from functools import partial

from terax_qt.core.schema import Setting
from terax_qt.ui.picker import Item
from terax_qt.ui.setting_picker import pick_value
from terax_qt.ui.theme import catalogue, library
from terax_qt.ui.theme.model import Mode, ThemeError
from terax_qt.ui.workbench import Window


def pick_theme(window: Window, setting: Setting[str]) -> None:
    mode = window.workbench.themes.mode
    work = partial(_items, mode, with_auto=setting.default == "auto")
    window.workbench.tasks.run(
        lambda _: work(), partial(pick_value, window, "Theme", setting), owner=window
    )


def _items(mode: Mode, with_auto: bool) -> list[Item]:
    items = [Item("Same as the app", "auto", icon="circle")] if with_auto else []
    for theme_id in sorted(catalogue.theme_paths()):
        with contextlib.suppress(ThemeError):  # choosing it by name says what is wrong
            theme = library.find(theme_id)
            only = "" if getattr(theme.variants, mode) else f"no {mode} variant"
            accent = theme.variants.nearest(mode).ui.accent
            items.append(Item(theme.name, theme_id, hint=only, icon="circle-fill", colour=accent))
    return items
