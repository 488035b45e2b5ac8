"""Changed files under their group's heading, with buttons on the row under the pointer."""

from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from terax_qt.features.git.marks import mark_of
from terax_qt.features.git.row_list import RIGHT, RowList, draw_text
from terax_qt.services.git.names import printable
from terax_qt.services.git.status import Change, Group
from terax_qt.ui import icons
from terax_qt.ui.file_icons import file_icon
from terax_qt.ui.theme import ThemeManager
from terax_qt.ui.widgets import tooltip

VERBS: dict[Group, tuple[str, ...]] = {
    "conflicted": ("Stage",),
    "staged": ("Unstage",),
    "unstaged": ("Stage", "Discard"),
    "untracked": ("Stage", "Discard"),
    "committed": (),
}
_ICONS = {"Stage": "plus", "Unstage": "minus", "Discard": "arrow-counter-clockwise"}


class ChangeList(RowList):
    """Lists the conflicted, staged and unstaged files."""

    opened = Signal(object, bool)  # a Change, and whether its tab should stay and take the keyboard
    letter_typed = Signal(str)  # as a key binding spells it
    requested = Signal(str, object)  # one of `VERBS`, and the changes

    def __init__(self, themes: ThemeManager) -> None:
        super().__init__(themes, "Changed files")
        self.rows: list[Change | Group] = []
        self._groups: Mapping[Group, Sequence[Change]] = {}
        self._collapsed: set[Group] = set()

    def show_groups(self, groups: Mapping[Group, Sequence[Change]]) -> None:
        """The selection stays with its files; when they are gone, it stays in its place."""
        before, top = self.current, self.verticalScrollBar().value()
        selected = {_key(self.rows[index.row()]) for index in self.selectedIndexes()}
        self._groups, self.rows = groups, []
        for group, changes in groups.items():
            if changes and group != "committed":
                self.rows.append(group)
            if group not in self._collapsed:
                self.rows += changes
        self.reset_rows(len(self.rows))
        if selected and self.rows:
            kept = [row for row, entry in enumerate(self.rows) if _key(entry) in selected]
            self.select(kept[0] if kept else min(before, self.count - 1))
            for row in kept[1:200]:
                self.selectionModel().select(
                    self.model().index(row, 0), QItemSelectionModel.SelectionFlag.Select
                )
        self.updateGeometries()
        self.verticalScrollBar().setValue(top)

    @property
    def current_change(self) -> Change | Group | None:
        return self.rows[self.current] if self.current >= 0 else None

    def chosen(self) -> list[Change]:
        """The selected files. A heading stands for all of its group."""
        rows = sorted(index.row() for index in self.selectedIndexes())
        return list(dict.fromkeys(change for row in rows for change in self._changes_at(row)))

    def request(self, verb: str, changes: Sequence[Change]) -> None:
        if fitting := [change for change in changes if verb in VERBS[change.group]]:
            self.requested.emit(verb, fitting)

    def buttons(self, row: int) -> Iterator[tuple[str, QRect]]:
        area = self.visualRect(self.model().index(row, 0))
        side, right = self.themes.px(20), area.right() - self.themes.px(30)
        for verb in VERBS[_key(self.rows[row])[0]]:
            right -= side
            yield verb, QRect(right, area.center().y() - side // 2 + 1, side, side)

    def row_text(self, row: int) -> str:
        entry = self.rows[row]
        if isinstance(entry, str):
            return f"{entry.capitalize()}, {len(self._groups[entry])}"
        return printable(f"{entry.old_name} → {entry.name}" if entry.old_name else entry.name)

    def paint_row(self, painter: QPainter, area: QRect, row: int, lit: bool) -> None:
        entry, theme, px = self.rows[row], self.themes.current, self.themes.px
        free = area.adjusted(px(10), 0, -px(12), 0)
        box = QRect(free.left(), area.center().y() - px(7), px(16), px(16))
        if isinstance(entry, str):
            caret = "caret-right" if entry in self._collapsed else "caret-down"
            icons.paint(painter, box.adjusted(0, px(2), 0, -px(2)), caret, theme.muted)
            name, detail, mark, colour = (
                entry.capitalize(),
                "",
                f"{len(self._groups[entry]):,}",
                theme.muted,
            )
        else:
            detail, _, name = printable(entry.name.rstrip("/")).rpartition("/")
            icon = ("folder", theme.muted) if entry.name.endswith("/") else file_icon(name, theme)
            icons.paint(painter, box, *icon)
            mark, colour = mark_of(entry).letter, theme.tone(mark_of(entry).tone)
        painter.setPen(QColor(colour))
        painter.drawText(free, RIGHT, "" if lit and len(mark) > 2 else mark)
        free.adjust(px(22), 0, -px(18), 0)
        for verb, button in self.buttons(row) if lit else ():
            icons.paint(
                painter, button.adjusted(0, px(3), 0, -px(3)), _ICONS[verb], theme.foreground
            )
            free.setRight(button.left())
        font = painter.font()
        font.setStrikeOut(not isinstance(entry, str) and entry.letter == "D")
        painter.setFont(font)
        draw_text(painter, free, name, theme.muted if isinstance(entry, str) else theme.foreground)
        painter.setFont(self.font())
        draw_text(painter, free, detail, theme.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row, plain = self.rowAt(point.y()), event.button() == Qt.MouseButton.LeftButton
        if plain and (verb := self._verb_at(point)):
            self.request(verb, self._changes_at(row))
            return
        super().mousePressEvent(event)
        if plain and row >= 0 and not event.modifiers():
            self._open(row, keep=False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.rowAt(point.y())
        if row >= 0 and not self._verb_at(point):
            self._open(row, keep=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current >= 0:
            self._open(self.current, keep=True)
        elif key == Qt.Key.Key_Space and (chosen := self.chosen()):
            self.request("Unstage" if chosen[0].group == "staged" else "Stage", chosen)
        elif key == Qt.Key.Key_Delete:
            self.request("Discard", self.chosen())
        elif event.text().isalpha():
            self.letter_typed.emit(QKeySequence(event.keyCombination()).toString())
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self.rowAt(event.y())) >= 0:
            text = self._verb_at(event.pos()) or self.row_text(row)
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def _open(self, row: int, keep: bool) -> None:
        entry = self.rows[row]
        if isinstance(entry, str):
            self._collapsed ^= {entry}
            self.show_groups(self._groups)
        else:
            self.opened.emit(entry, keep)

    def _verb_at(self, point: QPoint) -> str | None:
        row = self.rowAt(point.y())
        buttons = self.buttons(row) if row >= 0 else ()
        return next((verb for verb, area in buttons if area.contains(point)), None)

    def _changes_at(self, row: int) -> Sequence[Change]:
        entry = self.rows[row]
        return self._groups[entry] if isinstance(entry, str) else [entry]


def _key(entry: Change | Group) -> tuple[Group, str]:
    return (entry, "") if isinstance(entry, str) else (entry.group, entry.name)
