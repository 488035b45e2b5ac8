"""Every setting of the schema, by section or by search. A change applies at once."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QListWidget

from terax_qt.core import schema
from terax_qt.core.schema import Setting
from terax_qt.core.schema import theme as theme_settings
from terax_qt.features.settings.setting_row import SettingRow, heading
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.theme import catalogue
from terax_qt.ui.widgets import Button, Label, Page, Surface, column, row
from terax_qt.ui.workbench import Workbench

_FIRST = ("theme", "ui", "terminal", "shell", "blocks", "editor")


class SettingsPage(Pane):
    """The tab that edits the settings."""

    kind = "settings"
    tab_title = "Settings"
    tab_icon = "gear-six"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.local)
        self._workbench = workbench
        self._all = sorted(schema.all_settings(), key=_rank)
        self._sections = list(dict.fromkeys(map(_section, self._all)))
        self.rows: dict[str, SettingRow] = {}  # built when first shown
        self.search = QLineEdit(placeholderText="Search settings", clearButtonEnabled=True)
        self.search.setAccessibleName("Search settings")
        self.sections = QListWidget()
        self.sections.setAccessibleName("Sections")
        self.sections.addItems([heading(section) for section in self._sections])
        self.sections.setFixedWidth(workbench.themes.px(140))
        self.sections.setCurrentRow(0)
        self._nothing = Label("No setting matches.", "muted")
        self._page = Page(self._nothing)
        links = [
            Button(text, partial(self._run, action_id), icon=icon)
            for text, icon, action_id in (
                ("Themes", "palette", "theme.pick"),
                ("Shortcuts", "keyboard", "settings.shortcuts"),
                ("settings.toml", "file-text", "settings.open_file"),
            )
        ]
        bar = Surface("background", row(self.search, *links, margins=8, spacing=8), "bottom")
        body = row(column(self.sections, margins=(8, 12, 0, 8)), self._page, spacing=0)
        self.setLayout(column(bar, Surface("background", body)))
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._show)
        self.sections.currentRowChanged.connect(self._section_chosen)
        self.sections.itemClicked.connect(self._section_chosen)
        workbench.settings_changed.connect(self._refresh)
        self._show()

    def save_state(self) -> State:
        return {}

    def _run(self, action_id: str) -> None:
        self._workbench.window_of(self).run(action_id)

    def _section_chosen(self) -> None:
        self.search.clear()
        self._show()

    def _show(self) -> None:
        words = self.search.text().casefold().split()
        section = self._sections[self.sections.currentRow()]
        position = shown = 0
        for setting in self._all:
            text = f"{setting.key} {setting.doc}".casefold()
            wanted = all(word in text for word in words) if words else _section(setting) == section
            if wanted and setting.key not in self.rows:
                self.rows[setting.key] = SettingRow(
                    self._workbench.settings, setting, _choices(setting)
                )
                self._page.body.insertWidget(position, self.rows[setting.key])
            if setting.key in self.rows:
                self.rows[setting.key].setVisible(wanted)
                position += 1
            shown += wanted
        self._nothing.setVisible(not shown)

    def _refresh(self, keys: set[str]) -> None:
        for key in keys & self.rows.keys():
            self.rows[key].refresh()


def _section(setting: Setting[Any]) -> str:
    return setting.key.partition(".")[0]


def _rank(setting: Setting[Any]) -> int:
    return _FIRST.index(_section(setting)) if _section(setting) in _FIRST else len(_FIRST)


def _choices(setting: Setting[Any]) -> tuple[str, ...]:
    if setting in (theme_settings.NAME, theme_settings.EDITOR):
        return tuple(dict.fromkeys((setting.default, *sorted(catalogue.theme_paths()))))
    return setting.choices
