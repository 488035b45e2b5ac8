"""A provider's models to choose from, or to type one that it did not list."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QSizePolicy, QWidget

from terax_qt.ui.widgets import Button, restyle, row


class ModelRow(QWidget):
    """Chooses one of a provider's models."""

    def __init__(self, on_use: Callable[[str], object]) -> None:
        super().__init__()
        self._on_use = on_use
        self.models = QComboBox(editable=True)
        self.models.setAccessibleName("Model")
        self.models.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.models.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        if (completer := self.models.completer()) and (field := self.models.lineEdit()):
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            field.setPlaceholderText("Model name")
            restyle(field, look="flat", fitted=True)
        self.use = Button("Use", self._use, look="primary")
        self.setLayout(line := row(self.models, self.use, spacing=6))
        line.setStretch(0, 1)

    def offer(self, names: list[str]) -> None:
        self.models.clear()
        self.models.addItems(names)

    def _use(self) -> None:
        if name := self.models.currentText().strip():
            self._on_use(name)
        else:
            self.models.setFocus()
