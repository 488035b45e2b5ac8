"""A list to type into, floating at the top of the window: the palette, quick open, history."""

from collections.abc import Callable, Sequence
from typing import Any

import shiboken6
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from terax_qt.ui.picker_item import Item, row_height
from terax_qt.ui.widgets import Glyph, Label, Surface, column, restyle, row

__all__ = ["MAX_ROWS", "Item", "Picker", "matching"]

MAX_ROWS = 500
VISIBLE_ROWS = 12
_STEPS: dict[int, int] = {
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_PageDown: VISIBLE_ROWS,
    Qt.Key.Key_PageUp: -VISIBLE_ROWS,
}


def matching(items: Sequence[Item], query: str) -> list[Item]:
    """Items that hold every word, those that start with the query first; else loose matches."""
    words = query.casefold().split()
    texts = [(f"{item.label} {item.detail}".casefold(), item) for item in items]
    found = [(text, item) for text, item in texts if all(word in text for word in words)]
    found = found or [(text, item) for text, item in texts if _in_order("".join(words), text)]
    phrase = " ".join(words)
    found.sort(key=lambda pair: (not pair[0].startswith(phrase), phrase not in pair[0]))
    return [item for _, item in found]


def _in_order(letters: str, text: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


class Picker(Surface):
    """A filtered list to choose from.

    Filters `items` itself. With `on_query` the caller does, and answers with `set_items`.
    """

    def __init__(
        self,
        window: QWidget,
        placeholder: str,
        on_pick: Callable[[Any], object],
        items: Sequence[Item] = (),
        *,
        on_query: Callable[[str], object] | None = None,
        on_highlight: Callable[[Any], object] | None = None,
        on_cancel: Callable[[], object] | None = None,
        empty: str = "Nothing matches",
        current: int = 0,
    ) -> None:
        # Qt's item views are slow to set up, and features import this module at launch.
        from PySide6.QtWidgets import QListWidget

        from terax_qt.ui.picker_rows import ItemRows

        super().__init__("card")
        for other in window.findChildren(Picker):
            other.cancel()
        self.setParent(window)
        self._on_pick, self._on_highlight, self._on_cancel = on_pick, on_highlight, on_cancel
        self._on_query = on_query
        self._all = items
        self._open = True
        self._focus_before = window.focusWidget()
        self.shown: list[Item] = []
        self.field = QLineEdit(placeholderText=placeholder)
        self.field.setAccessibleName(placeholder)
        restyle(self.field, look="flat")
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setItemDelegate(ItemRows(self, lambda: self.shown))
        self.empty = Label(empty, "muted", wrap=True)
        self.empty.setContentsMargins(8, 8, 8, 8)
        query_row = row(Glyph("magnifying-glass"), self.field, margins=(8, 2, 4, 2))
        self.setLayout(column(query_row, self.list, self.empty, margins=6, spacing=4))
        self.field.textChanged.connect(on_query or self._filter)
        self.list.itemClicked.connect(self.pick)
        self.field.installEventFilter(self)
        window.installEventFilter(self)
        self.show()
        self._show(items, current)
        self.list.currentRowChanged.connect(self._highlight)
        self.field.setFocus()

    def set_items(self, items: Sequence[Item]) -> None:
        self._all = items
        self._show(items if self._on_query else matching(items, self.field.text()))

    def pick(self) -> None:
        if self.shown and self._dismiss():
            self._on_pick(self.shown[self.list.currentRow()].value)

    def cancel(self) -> None:
        if self._dismiss() and self._on_cancel:
            self._on_cancel()

    def step(self, rows: int) -> None:
        if count := len(self.shown):
            target = self.list.currentRow() + rows
            self.list.setCurrentRow(
                target % count if abs(rows) == 1 else max(0, min(target, count - 1))
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is not self.field:
            if kind == QEvent.Type.Resize:
                self._place()
        elif kind == QEvent.Type.FocusOut:
            if (
                QApplication.focusWidget() not in (None, self.field)
                and not QApplication.activePopupWidget()
            ):
                self.cancel()
        elif kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return self._handle(event.key())
        return False

    def _handle(self, key: int) -> bool:
        if key in _STEPS:
            self.step(_STEPS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.pick()
        elif key == Qt.Key.Key_Escape:
            self.cancel()
        else:
            return key == Qt.Key.Key_Tab
        return True

    def _filter(self, query: str) -> None:
        self._show(matching(self._all, query))

    def _show(self, items: Sequence[Item], current: int = 0) -> None:
        self.list.clear()
        self.shown = list(items[:MAX_ROWS])
        self.list.addItems([item.label[:200] for item in self.shown])
        self.list.setVisible(bool(items))
        self.empty.setVisible(not items)
        self.list.setFixedHeight(min(len(items), VISIBLE_ROWS) * row_height(self))
        self._place()
        self.list.setCurrentRow(current)

    def _place(self) -> None:
        window = self.window()
        width = min(self.fontInfo().pixelSize() * 48, window.width() - 32)
        if layout := self.layout():
            layout.activate()
        self.setGeometry((window.width() - width) // 2, 48, width, self.sizeHint().height())
        self.raise_()

    def _highlight(self, index: int) -> None:
        if self._on_highlight and 0 <= index < len(self.shown):
            self._on_highlight(self.shown[index].value)

    def _dismiss(self) -> bool:
        was_open, self._open = self._open, False
        if was_open:
            before = self._focus_before
            if self.window().focusWidget() is self.field and before and shiboken6.isValid(before):
                QWidget.setFocus(before)
            self.hide()
            self.deleteLater()
        return was_open
