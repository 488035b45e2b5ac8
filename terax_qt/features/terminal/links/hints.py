"""Letters on every link in view. Typing them opens it; with Shift, copies it."""

from itertools import product

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QPainter

from terax_qt.features.terminal.keyboard import MODIFIER_KEYS
from terax_qt.features.terminal.links import targets
from terax_qt.features.terminal.links.targets import LinkTarget
from terax_qt.features.terminal.model import TerminalModel
from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.ui.workbench import Workbench

LETTERS = "asdfghjklqwertyuiopzxcvbnm"
MAX_CANDIDATES = 2000


def labels(count: int) -> list[str]:
    """Make `count` labels, short ones first, none of them the start of another."""
    size = len(LETTERS)
    leads = min(size, max(0, -((size - count) // (size - 1))))
    pairs = ("".join(pair) for pair in product(LETTERS[size - leads :], LETTERS))
    return [*LETTERS[: size - leads], *pairs][:count]


class Hints(QObject):
    """Labels the visible links so that they can be opened by keyboard."""

    def __init__(self, model: TerminalModel, view: TerminalView, workbench: Workbench) -> None:
        super().__init__(view)
        self.shown: dict[str, LinkTarget] = {}
        self._typed = ""
        self._model, self._view, self._workbench = model, view, workbench
        view.key_filters.insert(0, self._on_key)
        view.overlays.append(self._paint)
        view.grid_changed.connect(self.stop)
        view.focused.connect(self.stop)

    def start(self) -> None:
        host, rows = self._model.host, range(self._view.top, self._view.top + self._view.rows)
        found = [it for it in targets.candidates_in(self._model, rows) if it.start.row in rows]
        self._view.setFocus()
        self._workbench.tasks.run(
            lambda _: targets.verified(host, found[:MAX_CANDIDATES]), self._show, owner=self
        )

    def stop(self) -> None:
        self.shown, self._typed = {}, ""
        self._view.update_overlays()

    def _show(self, found: list[LinkTarget]) -> None:
        if not found:
            self._workbench.toast("There is no link or file name in view")
        nearest_first = sorted(found, key=lambda target: (-target.start.row, target.start.col))
        self.shown, self._typed = dict(zip(labels(len(found)), nearest_first, strict=False)), ""
        self._view.update_overlays()

    def _on_key(self, event: QKeyEvent) -> bool:
        if not self.shown:
            return False
        if event.key() in MODIFIER_KEYS:
            return True
        letter = event.text().lower()
        typed = self._typed[:-1] if event.key() == Qt.Key.Key_Backspace else self._typed + letter
        if target := self.shown.get(typed):
            self.stop()
            self._take(target, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif letter and any(label.startswith(typed) for label in self.shown):
            self._typed = typed
            self._view.update_overlays()
        elif not letter.isalpha():
            self.stop()
        return True

    def _take(self, target: LinkTarget, copy: bool) -> None:
        if copy:
            QGuiApplication.clipboard().setText(target.text)
            self._workbench.toast("Copied the link", "success")
        else:
            targets.open_target(self._workbench, self._model.host, target)

    def _paint(self, painter: QPainter) -> None:
        if not self.shown:
            return
        view, theme = self._view, self._workbench.themes.current
        font, wash = view.cell_font(), QColor(theme.accent)
        font.setBold(True)
        wash.setAlphaF(0.18)
        painter.setFont(font)
        painter.setPen(QColor(theme.on_accent))
        for label, target in self.shown.items():
            if label.startswith(self._typed):
                for rect in view.span_rects((target.start, target.end)):
                    painter.fillRect(rect, wash)
                rest = label[len(self._typed) :]
                tag = view.cell_rect(target.start, len(rest))
                painter.fillRect(tag, QColor(theme.accent))
                painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, rest)
