"""Edits a copy of the current theme, with the whole window as its preview."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from terax_qt.core.schema import theme as theme_settings
from terax_qt.features.appearance import theme_files
from terax_qt.features.appearance.colour_field import ColourField
from terax_qt.ui import dialogs
from terax_qt.ui.pane import Pane
from terax_qt.ui.theme import catalogue, library
from terax_qt.ui.theme.file_format import ThemeFile, UiColours, Variant
from terax_qt.ui.theme.model import Token, resolve
from terax_qt.ui.theme.terax_import import slug
from terax_qt.ui.widgets import Button, Label, Page, Surface, column, row
from terax_qt.ui.workbench import Workbench

_HUES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_ANSI = (*_HUES, *(f"bright {hue}" for hue in _HUES))
_GROUPS: dict[str, tuple[str, ...]] = {
    "Interface": UiColours.__struct_fields__,
    "Terminal": ("background", "foreground", "cursor", "selection"),
    "Terminal palette": _ANSI,
    "Syntax": get_args(Token),
}
COLUMNS = 3


class ThemeEditor(Pane):
    """The tab that edits a theme."""

    kind = "theme-editor"
    tab_title = "Theme editor"
    tab_icon = "palette"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.local)
        self._workbench = workbench
        self._theme = library.find(workbench.settings[theme_settings.NAME])
        self._modified = False
        own = (catalogue.user_folder() / f"{self._theme.id}.json").exists()
        self.name = QLineEdit(self._theme.name if own else f"My {self._theme.name}")
        self.name.setAccessibleName("Name of the theme")
        self.name.setMaxLength(100)
        self.fields: dict[tuple[str, str], ColourField] = {}
        self.name.returnPressed.connect(self.save)
        self._mode = Button(
            "", partial(workbench.window.run, "theme.toggle_mode"), icon="circle-half"
        )
        bar = row(
            self.name,
            self._mode,
            Button("Import…", lambda: theme_files.ask_import(workbench.window)),
            Button("Export…", lambda: theme_files.ask_export(workbench.window, self._named())),
            Button("Save and use", self.save, look="primary"),
            margins=8,
            spacing=8,
        )
        note = "Text colours are adjusted where they would be hard to read."
        parts = [
            part for group in _GROUPS for part in (Label(group, size="heading"), self._grid(group))
        ]
        page = Page(*parts, Label(note, "muted", wrap=True))
        self.setLayout(column(Surface("background", bar, "bottom"), page))
        self.setFocusProxy(self.name)
        workbench.settings_changed.connect(self._settings_changed)
        self._show()

    def modified(self) -> bool:
        return self._modified

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        theme = self._named()

        def saved() -> None:
            self._theme.id, self._theme.name, self._modified = theme.id, theme.name, False
            self._workbench.themes.show_draft(None)
            self.changed.emit()
            then()

        theme_files.keep_and_use(self._workbench, theme, saved, replace=theme.id == self._theme.id)

    def confirm_close(self, proceed: Callable[[], None]) -> None:
        if not self._modified:
            return proceed()
        choices = (
            dialogs.Choice("Discard", proceed, "danger"),
            dialogs.Choice("Save", partial(self.save, proceed)),
        )
        dialogs.ask(
            self, "Save the theme?", "If you do not save it, its new colours are lost.", *choices
        )
        return None

    def dispose(self) -> None:
        if self._modified:
            self._workbench.themes.show_draft(None)

    def _grid(self, group: str) -> QWidget:
        grid = QGridLayout(holder := QWidget())
        grid.setContentsMargins(0, 0, 0, 12)
        for index, name in enumerate(_GROUPS[group]):
            field = self.fields[group, name] = ColourField(name, partial(self._edit, group, name))
            grid.addWidget(field, index // COLUMNS, index % COLUMNS)
            grid.setColumnStretch(index % COLUMNS, 1)
        return holder

    def _variant(self) -> Variant:
        return self._theme.variants.nearest(self._workbench.themes.mode)

    def _edit(self, group: str, name: Any, colour: str) -> None:
        variant = self._variant()
        if group == "Syntax":
            variant.syntax[name] = colour
        elif group == "Terminal palette":
            variant.terminal.ansi[_ANSI.index(name)] = colour
        else:
            setattr(variant.ui if group == "Interface" else variant.terminal, name, colour)
        self._modified = True
        self.changed.emit()
        self._show()

    def _show(self) -> None:
        variant = self._variant()
        resolved = resolve(library.plain(variant))
        for (group, name), field in self.fields.items():
            if group == "Syntax":
                stated: dict[Any, str] = variant.syntax
                field.show_colour(stated.get(name) or resolved.syntax[name])
            elif group == "Terminal palette":
                field.show_colour(variant.terminal.ansi[_ANSI.index(name)])
            elif group == "Terminal":
                field.show_colour(getattr(resolved.terminal, name))
            else:
                field.show_colour(getattr(variant.ui, name) or getattr(resolved, name))
        self._mode.set_label(
            "Dark variant" if variant is self._theme.variants.dark else "Light variant"
        )
        if self._modified:
            self._workbench.themes.show_draft(library.plain(variant))

    def _settings_changed(self, keys: set[str]) -> None:
        if theme_settings.NAME.key in keys and not self._modified:
            self._theme = library.find(self._workbench.settings[theme_settings.NAME])
        if keys & {theme_settings.NAME.key, theme_settings.MODE.key}:
            self._show()

    def _named(self) -> ThemeFile:
        theme = copy.deepcopy(self._theme)
        name = self.name.text().strip() or theme.name
        theme.id, theme.name = theme.id if name == theme.name else slug(name), name
        return theme
