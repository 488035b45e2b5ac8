"""A list of a setting's values, each of which takes effect while it is highlighted."""

from PySide6.QtCore import QTimer

from terax_qt.core.schema import Setting
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window

# Restyling takes a moment, so a held arrow key skips the values that it passes.
PREVIEW_DELAY_MS = 40


def pick_value(window: Window, title: str, setting: Setting[str], items: list[Item]) -> None:
    settings = window.workbench.settings
    before = highlighted = settings[setting]
    delay = QTimer(window, singleShot=True, interval=PREVIEW_DELAY_MS)
    delay.timeout.connect(lambda: settings.override(setting, highlighted))

    def highlight(value: str) -> None:
        nonlocal highlighted
        highlighted = value
        delay.start()

    def finish(chosen: str | None = None) -> None:
        delay.stop()
        delay.deleteLater()
        if chosen is not None:
            settings.set(setting, chosen)
            return
        settings.override(setting, None)
        if settings[setting] != before:  # it came from the command line
            settings.override(setting, before)

    current = next(
        (index for index, item in enumerate(items) if item.value.lower() == before.lower()), 0
    )
    Picker(window, title, finish, items, on_highlight=highlight, on_cancel=finish, current=current)
