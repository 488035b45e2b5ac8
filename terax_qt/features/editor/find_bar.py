"""The fields and buttons of find and replace."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from terax_qt.features.editor.finder import Finder
from terax_qt.services.files.finding import MAX_MATCHES, FindQuery
from terax_qt.ui.code.view import CodeView
from terax_qt.ui.tasks import Tasks
from terax_qt.ui.widgets import Button, ElidedLabel, IconButton, Surface, column, restyle, row

MAX_SEED = 1000
_OPTIONS = {
    Qt.Key.Key_C: ("codicon:case-sensitive", "Match case (Alt+C)"),
    Qt.Key.Key_W: ("codicon:whole-word", "Whole words (Alt+W)"),
    Qt.Key.Key_R: ("codicon:regex", "Regular expression (Alt+R)"),
}
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_Modifier = Qt.KeyboardModifier


class _Field(QLineEdit):
    def sizeHint(self) -> QSize:
        return QSize(self.fontInfo().pixelSize() * 22, super().sizeHint().height())


class FindBar(Surface):
    """The editor's find and replace bar."""

    def __init__(self, view: CodeView, tasks: Tasks) -> None:
        super().__init__("panel", line="top")
        self._view = view
        self.finder = Finder(view, tasks)
        self.field, self.replacement = self._field("Find"), self._field("Replace with")
        self.count = ElidedLabel("", "muted", "small")
        self.count.elide = Qt.TextElideMode.ElideRight
        self.options = {int(key): IconButton(*look) for key, look in _OPTIONS.items()}
        for option in self.options.values():
            option.setCheckable(True)
            option.toggled.connect(self._ask)
        finding = row(
            self.field,
            *self.options.values(),
            IconButton("arrow-up", "Previous match (Shift+Enter)", partial(self.step, -1)),
            IconButton("arrow-down", "Next match (Enter)", partial(self.step, 1)),
            self.count,
            IconButton("swap", "Replace", self._toggle_replacing),
            IconButton("x", "Close (Esc)", self.dismiss),
        )
        replacing = row(
            self.replacement,
            Button("Replace", partial(self.replace, False), tip="Enter"),
            Button("Replace all", partial(self.replace, True), tip="Ctrl+Enter"),
            None,
        )
        finding.setStretchFactor(self.count, 1)
        self._replacing = QWidget()
        self._replacing.setLayout(replacing)
        self.setLayout(column(finding, self._replacing, margins=(8, 4, 8, 4), spacing=4))
        self.setTabOrder(self.field, self.replacement)
        self.field.textChanged.connect(self._ask)
        self.finder.changed.connect(self._show_count)
        view.assistants.append(self._on_view_key)
        self._replacing.hide()
        self.hide()

    def begin(self, replacing: bool = False) -> None:
        view = self._view
        short = 0 < view.selectionEnd() - view.selectionStart() <= MAX_SEED
        seed = view.selected_text() if short and self.finder.index() is None else ""
        if seed and seed.splitlines() == [seed]:
            self.field.setText(_escaped(seed) if self._query().is_regex else seed)
        self.show()
        self._replacing.setVisible(replacing)
        self.finder.set_query(self._query(), move=False)
        self.field.setFocus()
        self.field.selectAll()

    def dismiss(self) -> None:
        self._view.take_focus()
        self.hide()
        self.finder.set_query(FindQuery(""))

    def step(self, direction: int) -> None:
        if not self.field.text():
            self.begin()
            return
        if self.isHidden():
            self.show()
            self.finder.set_query(self._query(), move=False)
        self.finder.step(direction)

    def replace(self, everywhere: bool) -> None:
        self.finder.replace(self.replacement.text(), everywhere)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        key, held = event.key(), event.modifiers()
        if event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(key in _ENTER)
            return key in _ENTER
        if key == Qt.Key.Key_Escape:
            self.dismiss()
        elif held == _Modifier.AltModifier and key in self.options:
            self.options[key].toggle()
        elif key not in _ENTER:
            return False
        elif held & _Modifier.AltModifier:
            self.finder.select_all()
            self._view.take_focus()
        elif watched is self.replacement:
            self.replace(everywhere=bool(held & _Modifier.ControlModifier))
        else:
            self.step(-1 if held & _Modifier.ShiftModifier else 1)
        return True

    def _field(self, name: str) -> QLineEdit:
        field = _Field(placeholderText=name)
        field.setAccessibleName(name)
        field.installEventFilter(self)
        return field

    def _query(self) -> FindQuery:
        return FindQuery(
            self.field.text(), *(option.isChecked() for option in self.options.values())
        )

    def _ask(self) -> None:
        self.finder.set_query(self._query())

    def _toggle_replacing(self) -> None:
        self._replacing.setVisible(self._replacing.isHidden())
        (self.field if self._replacing.isHidden() else self.replacement).setFocus()

    def _on_view_key(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape and self.isVisible():
            self.dismiss()
        return False

    def _show_count(self) -> None:
        finder, index = self.finder, self.finder.index()
        total = len(finder.found.matches)
        if finder.found.more_before or finder.found.more_after:
            text = f"Over {MAX_MATCHES:,} matches"
        elif index is not None:
            text = f"{index + 1:,} of {total:,}"
        else:
            text = f"{total:,} found" if total else "No matches" if finder.query.text else ""
        self.count.setText(finder.problem or finder.news or text)
        restyle(self.count, tone="error" if finder.problem else "muted")


def _escaped(text: str) -> str:
    return "".join(f"\\{each}" if each in r"\.^$*+?()[]{}|" else each for each in text)
