"""One colour of the theme editor: a swatch that opens a chooser, and its hex code."""

from collections.abc import Callable

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QColor, QRegularExpressionValidator
from PySide6.QtWidgets import QColorDialog, QLineEdit, QPushButton, QWidget

from terax_qt.ui.widgets import Label, restyle, row


class ColourField(QWidget):
    """Edits one colour."""

    def __init__(self, name: str, on_change: Callable[[str], object]) -> None:
        super().__init__()
        self._on_change = on_change
        self._colour = ""
        self._swatch = QPushButton()
        self._swatch.setAccessibleName(f"Choose the colour: {name}")
        self._swatch.setFixedWidth(self.fontInfo().pixelSize() * 2)
        self._swatch.clicked.connect(self._choose)
        self.code = QLineEdit()
        self.code.setAccessibleName(name)
        self.code.setFixedWidth(self.fontInfo().pixelSize() * 6)
        self.code.setValidator(QRegularExpressionValidator(QRegularExpression("#?[0-9a-fA-F]{6}")))
        self.code.textEdited.connect(self._typed)
        restyle(self.code, mono=True)
        layout = row(self._swatch, self.code, spacing=6)
        layout.addWidget(Label(name, "muted", wrap=True), 1)
        self.setLayout(layout)

    def show_colour(self, colour: str) -> None:
        if not self.code.hasFocus():
            self.code.setText(colour)
        if colour != self._colour:
            self._colour = colour
            self._swatch.setStyleSheet(f"QPushButton {{ background: {colour}; }}")

    def _typed(self, text: str) -> None:
        if self.code.hasAcceptableInput():
            self._on_change("#" + text.removeprefix("#").lower())

    def _choose(self) -> None:
        dialog = QColorDialog(QColor(self._colour), self.window())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda colour: self._on_change(colour.name()))
        dialog.open()
