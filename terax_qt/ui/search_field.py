"""A text field for searching, with a button that clears it."""

from PySide6.QtWidgets import QLineEdit

from terax_qt.ui.widgets import STRETCH, IconButton, row


class SearchField(QLineEdit):
    """Has its own clear button. Qt's loads every image plugin first, which takes 50 ms."""

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder or name)
        self.setAccessibleName(name)
        self.clear_button = IconButton("x", "Clear", self.clear)
        self.setLayout(row(STRETCH, self.clear_button, margins=(0, 0, 2, 0)))
        self.clear_button.hide()
        self.textChanged.connect(self._show_button)

    def _show_button(self, text: str) -> None:
        self.clear_button.setVisible(bool(text))
        self.setTextMargins(0, 0, self.clear_button.sizeHint().width() if text else 0, 0)
