"""The theme, fonts and zoom in force, applied to the whole application."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFont, QGuiApplication
from PySide6.QtWidgets import QApplication

from terax_qt.core.schema import theme as theme_settings
from terax_qt.core.schema import ui as ui_settings
from terax_qt.core.settings import Settings
from terax_qt.ui import fonts
from terax_qt.ui.theme import catalogue, style
from terax_qt.ui.theme.model import Mode, Stated, Theme, ThemeError, resolve

BASE_FONT_PX = 13
_WATCHED = {
    setting.key
    for setting in (
        theme_settings.NAME,
        theme_settings.MODE,
        theme_settings.EDITOR,
        ui_settings.ZOOM,
        ui_settings.FONT_FAMILY,
    )
}


class ThemeManager(QObject):
    """Applies the chosen theme, and announces changes."""

    changing = Signal()  # the time to put away widgets that `changed` would build again
    changed = Signal()  # colours, fonts or zoom
    failed = Signal(str)

    current: Theme
    editor: Theme  # for code; the same as `current` unless the user chose another

    def __init__(self, settings: Settings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._settings = settings
        self._draft: Stated | None = None
        self.problem: str | None = None
        self.reload()
        settings.subscribe(lambda keys: self.reload() if keys & _WATCHED else None)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    @property
    def zoom(self) -> float:
        return self._settings[ui_settings.ZOOM]

    @property
    def mode(self) -> Mode:
        chosen = self._settings[theme_settings.MODE]
        if chosen == "system":
            scheme = QGuiApplication.styleHints().colorScheme()
            return "light" if scheme == Qt.ColorScheme.Light else "dark"
        return "light" if chosen == "light" else "dark"

    def px(self, length: float) -> int:
        """A length from the design, at the current zoom."""
        return round(length * self.zoom)

    def monospace(self, size: float = 12, family: str = "") -> QFont:
        return fonts.monospace(self.px(size), family)

    def show_draft(self, draft: Stated | None) -> None:
        """Colours that are being edited. None goes back to the chosen theme."""
        self._draft = draft
        self.reload()

    def reload(self) -> None:
        """Read the theme again. One that cannot be read changes no colour."""
        self.problem = None
        try:
            self.current, self.editor = self._chosen()
        except ThemeError as error:
            self.problem = str(error)
            self.failed.emit(self.problem)
            if not hasattr(self, "current"):
                stated = catalogue.variant(catalogue.default_path(), self.mode)
                self.current = self.editor = resolve(stated)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        family = self._settings[ui_settings.FONT_FAMILY]
        self.changing.emit()
        style.apply(
            application, self.current, fonts.interface(self.px(BASE_FONT_PX), family), self.zoom
        )
        self.changed.emit()

    def _chosen(self) -> tuple[Theme, Theme]:
        name, editor = self._settings[theme_settings.NAME], self._settings[theme_settings.EDITOR]
        current = resolve(self._draft or self._stated(name))
        if editor.lower() == "auto":
            return current, current
        return current, resolve(self._stated(editor))

    def _stated(self, name: str) -> Stated:
        return catalogue.variant(catalogue.path_of(name), self.mode)

    def _follow_system(self) -> None:
        if self._settings[theme_settings.MODE] == "system":
            self.reload()
