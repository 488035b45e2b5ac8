"""Small labelled tokens for what is attached to a message, in rows that wrap."""

from collections.abc import Callable
from pathlib import PureWindowsPath

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from terax_qt.core.records import Attachment
from terax_qt.ui import dialogs
from terax_qt.ui.widgets import Button, restyle

MAX_LABEL = 36
GAP = 4
_ICONS = {
    "file": "file",
    "terminal": "terminal",
    "selection": "selection",
    "editor": "code",
    "snippet": "hash",
    "image": "image",
}


class Chip(Button):
    """One attachment of a message."""

    @classmethod
    def of(cls, attachment: Attachment, remove: Callable[[], object] | None = None) -> "Chip":
        """Make an attachment's chip.

        A click removes it, given `remove`, and otherwise shows what was sent.
        """
        label = shortened(_name(attachment))
        content = "" if attachment.kind == "image" else attachment.content
        tip = f"{attachment.label}\n{content[:400]}".strip()
        chip = cls(f"{label}  ×" if remove else label, icon=_ICONS[attachment.kind], tip=tip)
        chip.setAccessibleName(f"Remove {label}" if remove else label)
        restyle(chip, chip=True)
        if remove:
            chip.clicked.connect(lambda: remove())
        else:
            text = content or attachment.label
            chip.clicked.connect(lambda: dialogs.ask(chip, label, "", detail=text))
        return chip


def shortened(name: str) -> str:
    label = " ".join(name.split())
    if len(label) <= MAX_LABEL:
        return label
    return f"{label[: MAX_LABEL // 3]}…{label[-MAX_LABEL * 2 // 3 :]}"


def _name(attachment: Attachment) -> str:
    if attachment.kind in ("file", "editor"):
        return PureWindowsPath(attachment.label).name or attachment.label  # splits at / too
    if attachment.kind == "terminal" and attachment.content.startswith("$ "):
        return attachment.content[2:200].partition("\n")[0]
    return "Terminal" if attachment.label.startswith("the user's ") else attachment.label


class ChipRow(QWidget):
    """Lays chips out in rows."""

    def __init__(self, *chips: QWidget) -> None:
        super().__init__()
        self.chips: list[QWidget] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set_chips(list(chips))

    def set_chips(self, chips: list[QWidget]) -> None:
        for old in self.chips:
            old.hide()
            old.deleteLater()
        self.chips = chips
        for chip in chips:
            chip.setParent(self)
            chip.show()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        x = y = bottom = 0
        for chip in self.chips:
            size = chip.sizeHint().boundedTo(QSize(self.width(), 1000))
            if x and x + size.width() > self.width():
                x, y = 0, bottom + GAP
            chip.setGeometry(x, y, size.width(), size.height())
            x, bottom = x + size.width() + GAP, max(bottom, y + size.height())
        self.setFixedHeight(bottom)
