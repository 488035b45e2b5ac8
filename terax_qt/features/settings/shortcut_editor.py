"""Every action with its keys, to change them and to see where they collide."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QKeySequenceEdit, QTreeWidget, QTreeWidgetItem

from terax_qt.core.schema import keys as key_settings
from terax_qt.features.settings.key_conflicts import conflicts
from terax_qt.ui.actions import Action
from terax_qt.ui.dialogs import Choice, Dialog
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.search_field import SearchField
from terax_qt.ui.widgets import Button, Surface, column, row, tooltip
from terax_qt.ui.workbench import Workbench

_TITLE, _ID, _KEYS, _CONFLICT = range(4)
ROOM_FOR_IDS = 800


class ShortcutEditor(Pane):
    """The tab that edits key bindings."""

    kind = "shortcuts"
    tab_title = "Shortcuts"
    tab_icon = "keyboard"

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.local)
        self._workbench = workbench
        self.search = SearchField("Search actions and keys")
        self.table = QTreeWidget()
        self.table.setAccessibleName("Shortcuts")
        self.table.setHeaderLabels(["Action", "Id", "Keys", "Conflict"])
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows = {
            action.id: QTreeWidgetItem(self.table, [action.title, action.id])
            for action in workbench.actions
        }
        buttons = (
            Button("Change…", partial(self._with_current, self._record), look="primary"),
            Button("Remove", partial(self._with_current, partial(self._bind, keys=[]))),
            Button("Reset", partial(self._with_current, partial(self._bind, keys=None))),
        )
        bar = Surface("background", row(self.search, *buttons, margins=8, spacing=8), "bottom")
        self.setLayout(column(bar, Surface("background", column(self.table, margins=(8, 0, 0, 0)))))
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(partial(self._with_current, self._record))
        self.table.itemActivated.connect(lambda *_: self._with_current(self._record))
        workbench.settings_changed.connect(self._refresh)
        workbench.themes.changed.connect(self._refresh)
        self._refresh()
        self._filter()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keys and conflicts stay in sight; in a narrow pane the ids give way."""
        roomy = self.width() > self._workbench.themes.px(ROOM_FOR_IDS)
        self.table.setColumnHidden(_ID, not roomy)
        shares = {_TITLE: 0.3, _ID: 0.2, _KEYS: 0.22} if roomy else {_TITLE: 0.4, _KEYS: 0.32}
        for index, share in shares.items():
            self.table.setColumnWidth(index, round(self.width() * share))

    def save_state(self) -> State:
        return {}

    def _refresh(self) -> None:
        actions, theme = self._workbench.actions, self._workbench.themes.current
        found, settings = conflicts(actions), self._workbench.settings
        changed = {*settings[key_settings.BINDINGS], *settings[key_settings.EXTRA].values()}
        native = QKeySequence.SequenceFormat.NativeText
        for action in actions:
            item = self.rows[action.id]
            item.setText(_KEYS, "  ".join(keys.toString(native) for keys in actions.keys(action)))
            item.setText(_CONFLICT, found.get(action.id, ""))
            item.setToolTip(_CONFLICT, tooltip(item.text(_CONFLICT)))
            own = theme.accent if action.id in changed else theme.foreground
            for index, colour in ((_ID, theme.muted), (_KEYS, own), (_CONFLICT, theme.warning)):
                item.setForeground(index, QColor(colour))

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for item in self.rows.values():
            text = " ".join(item.text(index) for index in range(4)).casefold()
            item.setHidden(not all(word in text for word in words))
        if first := next((item for item in self.rows.values() if not item.isHidden()), None):
            self.table.setCurrentItem(first)

    def _with_current(self, then: Callable[[Action], object]) -> None:
        item = self.table.currentItem()
        if item and not item.isHidden():
            then(self._workbench.actions[item.text(_ID)])

    def _record(self, action: Action) -> None:
        recorder = QKeySequenceEdit()
        recorder.setAccessibleName("New keys")
        recorder.setMaximumSequenceLength(1)

        def save(kept: list[QKeySequence]) -> None:
            if not recorder.keySequence().isEmpty():
                texts = (keys.toString() for keys in (*kept, recorder.keySequence()))
                self._bind(action, list(dict.fromkeys(texts)))

        add = Choice("Add", partial(save, self._workbench.actions.keys(action)), "normal")
        replace = Choice("Replace", partial(save, []))
        dialog = Dialog(self, action.title, "Press the new keys.", (add, replace), recorder)
        # The recorder takes every key, so move on for Enter and Escape to work again.
        recorder.editingFinished.connect(
            dialog.buttons["Replace"].setFocus, Qt.ConnectionType.QueuedConnection
        )
        recorder.setFocus()

    def _bind(self, action: Action, keys: list[str] | None) -> None:
        settings = self._workbench.settings
        bindings = {**settings[key_settings.BINDINGS], action.id: keys}
        extra = {k: v for k, v in settings[key_settings.EXTRA].items() if v != action.id}
        bindings = {k: v for k, v in bindings.items() if v is not None}
        settings.set_all({key_settings.BINDINGS: bindings, key_settings.EXTRA: extra})
