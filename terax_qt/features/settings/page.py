"""Every setting of the schema, by group or by search. A change applies at once."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from terax_qt.core.schema import Setting
from terax_qt.features.settings.font_choice import FONT_SETTINGS, pick_font
from terax_qt.features.settings.groups import groups
from terax_qt.features.settings.sample import LookSample
from terax_qt.features.settings.setting_row import SettingRow
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.search_field import SearchField
from terax_qt.ui.widgets import Button, Label, Page, Surface, column, row
from terax_qt.ui.workbench import Workbench

FILL_DELAY_MS = 10  # the search field is drawn, and takes keys, before the rows are built
_WITH_SAMPLE = ("General", "Appearance")


class SettingsPage(Pane):
    """The tab that edits the settings."""

    kind = "settings"
    tab_title = "Settings"
    tab_icon = "gear-six"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.local)
        self._workbench = workbench
        self._groups = groups()
        self._headings: dict[str, Label] = {}
        self.rows: dict[str, SettingRow] = {}  # built when first shown
        self.search = SearchField("Search settings")
        self.sections = QListWidget()
        self.sections.setAccessibleName("Sections")
        self.sections.addItems([*self._groups])
        self.sections.setFixedWidth(workbench.themes.px(150))
        self.sections.setSpacing(workbench.themes.px(2))
        self.sections.setCurrentRow(0)
        self._nothing = Label("No setting matches.", "muted")
        self._nothing.hide()
        self.sample = LookSample(workbench)
        self._page = Page(self._nothing)
        links = [
            Button(text, partial(self._run, action_id), icon=icon)
            for text, icon, action_id in (
                ("Import", "download-simple", "settings.import"),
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

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(FILL_DELAY_MS, self, self._fill)

    def _fill(self) -> None:
        if not self.rows:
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
        chosen = [*self._groups][self.sections.currentRow()]
        shown: list[QWidget] = [self.sample] * (chosen in _WITH_SAMPLE and not words)
        for group in self._groups if words else [chosen]:
            for title, settings in self._groups[group]:
                texts = {it: f"{it.key} {it.doc} {title}".casefold() for it in settings}
                wanted = (it for it in settings if all(word in texts[it] for word in words))
                if rows := [row for row in map(self._row, wanted) if row not in shown]:
                    shown += [self._heading(title), *rows]
        for widget in (self.sample, *self._headings.values(), *self.rows.values()):
            if widget not in shown:
                widget.hide()
        for position, part in enumerate(shown):
            self._page.body.insertWidget(position, part)
            part.show()
        controls = [it.control for it in shown if isinstance(it, SettingRow)]
        for before, after in pairwise([self.sections, *controls]):
            self.setTabOrder(before, after)
        self._nothing.setVisible(not shown)
        self._page.verticalScrollBar().setValue(0)

    def _heading(self, title: str) -> Label:
        if title not in self._headings:
            self._headings[title] = Label(title, size="heading")
            self._headings[title].setContentsMargins(0, 12, 0, 4)
        return self._headings[title]

    def _row(self, setting: Setting[Any]) -> SettingRow:
        if setting.key not in self.rows:
            row = SettingRow(self._workbench.settings, setting, self._picker_for(setting))
            self.rows[setting.key] = row
        return self.rows[setting.key]

    def _picker_for(self, setting: Setting[Any]) -> Callable[[], object] | None:
        if setting in FONT_SETTINGS:
            return lambda: pick_font(self._workbench.window_of(self), setting)
        action = {"theme.name": "theme.pick", "theme.editor": "theme.pick_editor"}.get(setting.key)
        return partial(self._run, action) if action else None

    def _refresh(self, keys: set[str]) -> None:
        for key in keys & self.rows.keys():
            self.rows[key].refresh()
