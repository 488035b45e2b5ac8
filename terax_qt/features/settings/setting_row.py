"""One setting on the page, with the control that its schema calls for."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import Setting
from terax_qt.core.settings import Settings
from terax_qt.core.settings_file import parse_value
from terax_qt.core.settings_writer import as_toml
from terax_qt.features.settings.font_choice import FONT_SETTINGS, missing_font
from terax_qt.features.settings.groups import title_of
from terax_qt.ui.widgets import (
    STRETCH,
    ElidedLabel,
    IconButton,
    Label,
    Surface,
    column,
    restyle,
    row,
)


class _PickerBox(QComboBox):
    """Looks like the other choices, and opens a list that can be searched."""

    def __init__(self, pick: Callable[[], object]) -> None:
        super().__init__()
        self._pick = pick

    def showPopup(self) -> None:
        self._pick()


class SettingRow(Surface):
    """Shows and edits one setting."""

    def __init__(
        self, settings: Settings, setting: Setting[Any], pick: Callable[[], object] | None
    ) -> None:
        """`pick` opens a list to choose the value from, where there is one."""
        super().__init__("background", line="bottom")
        self._settings, self.setting = settings, setting
        name = title_of(setting)
        self.control = self._control(pick)
        self.control.setAccessibleName(name)
        self.control.setAccessibleDescription(setting.doc.replace("`", ""))
        self.error = Label(tone="error", size="small", wrap=True)
        self.reset = IconButton(
            "arrow-counter-clockwise",
            "Reset to the default",
            partial(self._set, lambda: setting.default),
        )
        keeps_room = self.reset.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(keeps_room)
        words = column(
            row(Label(name), ElidedLabel(setting.key, "muted", "small"), STRETCH, spacing=8),
            Label(setting.doc.replace("`", ""), "muted", "small", wrap=True),
            self.error,
            spacing=4,
        )
        layout = row(margins=(0, 4, 0, 12), spacing=12)
        layout.addLayout(words, 1)
        layout.addLayout(row(self.reset, self.control))
        self.setLayout(layout)
        self.refresh()

    def refresh(self) -> None:
        value = self._settings[self.setting]
        with QSignalBlocker(self.control):
            if isinstance(self.control, QCheckBox):
                self.control.setChecked(value)
            elif isinstance(self.control, _PickerBox):
                self.control.clear()
                self.control.addItem(value or "Automatic")
            elif isinstance(self.control, QComboBox):
                self.control.setCurrentText(value)
            elif isinstance(self.control, QLineEdit):
                self.control.setText(value if self.setting.shape is str else as_toml(value))
                self.control.setCursorPosition(0)
        self.reset.setVisible(value != self.setting.default)
        is_font = self.setting in FONT_SETTINGS
        self.error.setText(missing_font(self._settings, self.setting) if is_font else "")
        self.error.setVisible(bool(self.error.text()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the page must not change the choices that pass under the pointer."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _control(self, pick: Callable[[], object] | None) -> QWidget:
        em = self.fontInfo().pixelSize()
        if self.setting.shape is bool:
            box = QCheckBox()
            box.toggled.connect(lambda _: self._set(box.isChecked))
            return box
        if pick:
            opener = _PickerBox(pick)
            opener.setFixedWidth(14 * em)
            return opener
        if choices := self.setting.choices:
            menu = QComboBox()
            menu.addItems(choices)
            menu.setFixedWidth(14 * em)
            menu.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            menu.installEventFilter(self)
            menu.currentTextChanged.connect(lambda _: self._set(menu.currentText))
            return menu
        field = QLineEdit()
        field.setFixedWidth((7 if self.setting.shape in (int, float) else 14) * em)
        restyle(field, mono=self.setting.shape is not str)
        field.editingFinished.connect(
            partial(self._set, lambda: parse_value(self.setting, field.text()))
        )
        return field

    def _set(self, read: Callable[[], object]) -> None:
        try:
            if (value := read()) != self._settings[self.setting]:
                self._settings.set(self.setting, value)
            self.refresh()
        except (TeraxError, OSError) as error:
            self.error.setText(describe(error))
            self.error.show()
