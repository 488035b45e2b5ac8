"""The find bar. It floats, so that opening it does not resize the program underneath."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from terax_qt.features.terminal.find.search import MAX_MATCHES, ScrollbackQuery, Search
from terax_qt.features.terminal.view.widget import TerminalView
from terax_qt.ui.widgets import ElidedLabel, IconButton, Surface, restyle, row, tooltip
from terax_qt.ui.workbench import Workbench

_MARGIN_PX = 12


class FindBar(Surface):
    """The terminal's find bar."""

    def __init__(self, parent: QWidget, view: TerminalView, workbench: Workbench) -> None:
        super().__init__("card")
        self.setParent(parent)
        self._view, self._copy_cursor = view, view.viewport.copy_cursor
        self.search = Search(view, workbench)
        self.field = QLineEdit(placeholderText="Find", maxLength=1000)
        self.field.setAccessibleName("Find in the terminal")
        restyle(self.field, look="flat")
        self.count = ElidedLabel("", "muted", "small")
        self.match_case = IconButton("codicon:case-sensitive", "Match case (Alt+C)")
        self.as_regex = IconButton("codicon:regex", "Regular expression (Alt+R)")
        for toggle in (self.match_case, self.as_regex):
            toggle.setCheckable(True)
            toggle.toggled.connect(self._ask)
        older = IconButton("arrow-up", "Older match (Enter)", partial(self.search.step, -1))
        newer = IconButton("arrow-down", "Newer match (Shift+Enter)", partial(self.search.step, 1))
        close = IconButton("x", "Close (Escape)", self.dismiss)
        parts = (self.field, self.count, self.match_case, self.as_regex, older, newer, close)
        self.setLayout(row(*parts, margins=(4, 2, 4, 2), spacing=2))
        self.field.textChanged.connect(self._ask)
        self.search.changed.connect(self._show_count)
        self.field.installEventFilter(self)
        parent.installEventFilter(self)

    def present(self) -> None:
        selected = self._view.selected_text()
        if selected and "\n" not in selected:
            self.field.setText(selected)
        self._place()
        self.show()
        self.raise_()
        self.field.selectAll()
        self.field.setFocus()
        self._ask()

    def dismiss(self) -> None:
        """Close the bar. The current match stays selected, or under the cursor of copy mode."""
        match = self.search.matches.current()
        self._view.setFocus()
        self.hide()
        if self._copy_cursor.active:  # it keeps the matches, for n and N
            self._copy_cursor.move_to(match[0] if match else self._copy_cursor.point)
            self._view.redraw()
            return
        self.search.set_query(ScrollbackQuery())
        if match:
            self._view.select(*match)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._on_key(event):
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is not self.field:
            self._place()
        pressed = watched is self.field and event.type() == QEvent.Type.KeyPress
        return pressed and isinstance(event, QKeyEvent) and self._on_key(event)

    def _on_key(self, event: QKeyEvent) -> bool:
        key, modifiers = event.key(), event.modifiers()
        toggles: dict[int, IconButton] = {
            Qt.Key.Key_C: self.match_case,
            Qt.Key.Key_R: self.as_regex,
        }
        enter = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if key == Qt.Key.Key_Escape or (enter and self._copy_cursor.active):
            self.dismiss()
        elif enter or key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            newer = key == Qt.Key.Key_Down or modifiers & Qt.KeyboardModifier.ShiftModifier
            self.search.step(1 if newer else -1)
        elif modifiers == Qt.KeyboardModifier.AltModifier and key in toggles:
            toggles[key].toggle()
        else:
            return False
        return True

    def _ask(self) -> None:
        query = ScrollbackQuery(
            self.field.text(), self.match_case.isChecked(), self.as_regex.isChecked()
        )
        self.search.set_query(query)

    def _show_count(self) -> None:
        search, total = self.search, len(self.search.matches)
        if total:
            text = f"{search.matches.index + 1:,} of {total:,}" + "+" * (total == MAX_MATCHES)
        else:
            text = search.problem or ("No matches" if search.query.text else "")
        self.count.setText(text)
        self.count.setToolTip(tooltip(search.problem))
        restyle(self.count, tone="muted" if total else "error")
        self._place()

    def _place(self) -> None:
        """At the top, unless the current match is under it there."""
        view, height = self._view, self.sizeHint().height()
        width = min(self.fontInfo().pixelSize() * 34, view.width() - 2 * _MARGIN_PX)
        left, top = view.width() - width - _MARGIN_PX, _MARGIN_PX // 2
        if match := view.frame.marks.current_match:
            cell = view.cell_rect(match[1]._replace(row=match[0].row))
            if cell.right() > left and 0 <= cell.top() < top + height:
                top = view.height() - height - top
        self.setGeometry(left, top, width, height)
