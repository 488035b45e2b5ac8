"""Keys to actions, for one window.

A pane's action has its keys only while that pane holds the keyboard, and then wins over a
window's action with the same keys. Keys that nothing claims go to the focused widget.
"""

import sys
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut

from terax_qt.core.schema.keys import BINDINGS, EXTRA
from terax_qt.ui.actions import ANY_PANE, EDITOR_KEYS, Action
from terax_qt.ui.base_window import BaseWindow
from terax_qt.ui.shell_pane import ShellPane


class Shortcuts(QObject):
    """Runs the action that a key is bound to."""

    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window)
        self._window = window
        self._bound: dict[str, list[Action]] = {}
        self._shortcuts: dict[str, QShortcut] = {}
        self._enabled: set[str] = set()
        self._claimed: dict[tuple[str | None, bool], set[str]] = {}  # by what is in front
        window.pane_changed.connect(self.refresh)
        window.services.settings_changed.connect(self._rebuild)
        self._rebuild({BINDINGS.key})

    def _rebuild(self, changed: set[str]) -> None:
        if not changed & {BINDINGS.key, EXTRA.key}:
            return
        actions = self._window.services.actions
        self._bound, self._claimed = {}, {}
        for action in sorted(actions, key=lambda each: (not each.pane, ANY_PANE in each.pane)):
            for keys in actions.keys(action):
                self._bound.setdefault(keys.toString(), []).append(action)
        settings = self._window.services.settings
        rebound = {*settings[BINDINGS], *settings[EXTRA].values()}
        self._editor_keys = {
            text: actions[id]
            for id, text in EDITOR_KEYS.items()
            if id in actions and id not in rebound and sys.platform != "darwin"
        }
        for text in {*self._bound, *self._editor_keys} - self._shortcuts.keys():
            shortcut = self._shortcuts[text] = QShortcut(QKeySequence(text), self._window)
            self._enabled.add(text)
            shortcut.activated.connect(partial(self._pressed, text))
            # On some layouts one press matches two spellings, such as Ctrl+Shift+= and Ctrl++.
            shortcut.activatedAmbiguously.connect(partial(self._pressed, text))
        self.refresh()

    def refresh(self) -> None:
        pane = self._window.pane
        front = pane.kind if pane else None, self._window.pane_has_keyboard()
        if front not in self._claimed:
            self._claimed[front] = set(filter(self._action_for, self._shortcuts))
        claimed = self._claimed[front]
        for text in claimed ^ self._enabled:
            self._shortcuts[text].setEnabled(text in claimed)
        self._enabled = set(claimed)

    def press_for_pane(self, text: str) -> None:
        """Run what the key does in the pane in front, which a list with the keyboard opened."""
        for action in self._bound.get(text, ()):
            if action.pane and action.applies(self._window.pane):
                self._window.run(action.id)
                return

    def _action_for(self, text: str) -> Action | None:
        window = self._window
        for action in self._bound.get(text, ()):
            needs_focus = action.pane and ANY_PANE not in action.pane
            if action.applies(window.pane) and (not needs_focus or window.pane_has_keyboard()):
                return action
        if not ((other := self._editor_keys.get(text)) and other.applies(window.pane)):
            return None
        is_terminals = isinstance(window.pane, ShellPane) and (
            other.pane or window.pane_has_keyboard()
        )
        return None if is_terminals else other

    def _pressed(self, text: str) -> None:
        if action := self._action_for(text):
            self._window.run(action.id)
