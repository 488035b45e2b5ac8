"""Input that the pane adds to the view's: keys bound to text, and the check on a paste."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from terax_qt.core.schema import shell as shell_settings
from terax_qt.features.terminal.view.widget import Input, TerminalView
from terax_qt.ui import dialogs
from terax_qt.ui.actions import parse_keys
from terax_qt.ui.workbench import Workbench
from terax_qt.vt.blocks.activity import Activity
from terax_qt.vt.keys import RELEASE, Key, is_modifier

MODIFIER_KEYS = {
    Qt.Key.Key_Shift,
    Qt.Key.Key_Control,
    Qt.Key.Key_Alt,
    Qt.Key.Key_AltGr,
    Qt.Key.Key_Meta,
    Qt.Key.Key_CapsLock,
}
_SHOWN_PASTE_CHARS = 4000


class BoundKeys(QObject):
    """`shell.key_text`. A bound key wins over an app shortcut while a terminal has the focus."""

    def __init__(self, view: TerminalView, workbench: Workbench) -> None:
        super().__init__(view)
        self._view, self._workbench = view, workbench
        self._texts: dict[str, str] = {}
        view.key_filters.append(self._on_key)
        workbench.settings_changed.connect(self._load)
        self._load({shell_settings.KEY_TEXT.key})

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and _name(event) in self._texts:
            event.accept()
            return True
        return False

    def _load(self, changed: set[str]) -> None:
        if shell_settings.KEY_TEXT.key not in changed:
            return
        workbench, view = self._workbench, self._view
        self._texts = {}
        for keys, text in workbench.settings[shell_settings.KEY_TEXT].items():
            if name := parse_keys(keys).toString():
                self._texts[name] = text
            else:
                message = f"shell.key_text: “{keys}” is not a key"
                workbench.tasks.post(partial(workbench.toast, message, "error"))
        (view.installEventFilter if self._texts else view.removeEventFilter)(self)

    def _on_key(self, event: QKeyEvent) -> bool:
        text = self._texts.get(_name(event)) if self._texts else None
        if text is not None:
            self._view.send_text(text)
        return text is not None


def _name(event: QKeyEvent) -> str:
    key = Qt.Key.Key_Tab if event.key() == Qt.Key.Key_Backtab else event.key()
    modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    modifiers &= ~Qt.KeyboardModifier.GroupSwitchModifier
    return QKeySequence(modifiers.value | key).toString()


def is_input(typed: Input) -> bool:
    """Whether an event is input. A modifier or a key release is not."""
    return not isinstance(typed, Key) or not (typed.action == RELEASE or is_modifier(typed))


def notice_enter(activity: Activity, event: QKeyEvent) -> bool:
    """Tell the status that the user pressed Enter.

    Before the key is sent, or a quick program's next status would be taken for the old one.
    """
    if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        activity.answer()
    return False


def confirm_paste(terminal: QWidget, text: str, proceed: Callable[[], object]) -> None:
    lines = len(text.splitlines())
    dialogs.ask(
        terminal,
        "Paste this line?" if lines == 1 else f"Paste {lines:,} lines?",
        "This program treats pasted text as typing, so each line may run immediately.",
        dialogs.Choice("Paste", proceed),
        detail=text[:_SHOWN_PASTE_CHARS] + "…" * (len(text) > _SHOWN_PASTE_CHARS),
    )
