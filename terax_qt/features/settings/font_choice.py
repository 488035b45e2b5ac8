"""Choosing a font, and saying so when a chosen one is not installed."""

from functools import partial

from PySide6.QtGui import QFontDatabase

from terax_qt.core.schema import Setting, editor, terminal, ui
from terax_qt.core.settings import Settings
from terax_qt.ui import fonts
from terax_qt.ui.workbench import Window

FONT_SETTINGS = (terminal.FONT_FAMILY, editor.FONT_FAMILY, ui.FONT_FAMILY)


def missing_font(settings: Settings, setting: Setting[str]) -> str:
    name = settings[setting]
    is_missing = name and not fonts.installed(name)
    return f"{setting.key}: the font “{name}” is not installed." if is_missing else ""


def pick_font(window: Window, setting: Setting[str]) -> None:
    from terax_qt.ui.picker import Item
    from terax_qt.ui.setting_picker import pick_value

    def items(_: object) -> list[Item]:
        names = [it for it in QFontDatabase.families() if not QFontDatabase.isPrivateFamily(it)]
        fixed = {name for name in names if QFontDatabase.isFixedPitch(name)}
        if setting is not ui.FONT_FAMILY:
            names.sort(key=lambda name: name not in fixed)
        listed = (Item(name, name, hint="monospace" * (name in fixed)) for name in names)
        return [Item("Automatic", ""), *listed]

    window.workbench.tasks.run(items, partial(pick_value, window, "Font", setting), owner=window)
