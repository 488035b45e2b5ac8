"""Turns Qt's key events into `vt` keys, with each platform's view of the modifiers."""

import sys

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from terax_qt.ui.keyboard_layouts import latin_key
from terax_qt.vt.keys import ALT, CTRL, PRESS, RELEASE, REPEAT, SHIFT, SUPER, Key

Mod = Qt.KeyboardModifier
_FIRST_SPECIAL_KEY = 0x01000000
_NAMED = {
    **{
        name: name.lower()
        for name in ["Escape", "Tab", "Backspace", "Insert", "Delete", "Home", "End"]
    },
    **{name: name.lower() for name in ["Left", "Up", "Right", "Down", "Pause", "Menu"]},
    **{name: f"left_{name.lower()}" for name in ("Shift", "Control", "Alt")},
    **{f"F{number}": f"f{number}" for number in range(1, 36)},
    "Return": "enter",
    "Enter": "kp_enter",
    "Backtab": "tab",
    "Clear": "begin",
    "PageUp": "page_up",
    "PageDown": "page_down",
    "Print": "print_screen",
    "CapsLock": "caps_lock",
    "NumLock": "num_lock",
    "ScrollLock": "scroll_lock",
    "Meta": "left_super",
    "Super_L": "left_super",
    "Super_R": "right_super",
}
_NAMES = {getattr(Qt.Key, f"Key_{name}").value: ours for name, ours in _NAMED.items()}
_X11_RIGHT_HAND = {0xFFE2: "right_shift", 0xFFE4: "right_control", 0xFFEA: "right_alt"}
_SWAPPED_ON_MAC = {"left_control": "left_super", "left_super": "left_control"}
_US_UNSHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))


def modifiers(held: Mod, system: str = sys.platform) -> int:
    # On macOS Qt calls the Command key Control, and the Control key Meta.
    control, meta = (SUPER, CTRL) if system == "darwin" else (CTRL, SUPER)
    bits = (
        (Mod.ShiftModifier, SHIFT),
        (Mod.AltModifier, ALT),
        (Mod.ControlModifier, control),
        (Mod.MetaModifier, meta),
    )
    return sum(bit for modifier, bit in bits if held & modifier)


class Keyboard:
    """Translates key events for a terminal."""

    def __init__(self, system: str = sys.platform) -> None:
        self._system = system
        # Qt does not say what a key types without Shift, so remember it from when it did.
        self._unshifted: dict[int, str] = {}

    def translate(self, event: QKeyEvent, option_as_alt: bool = False) -> Key | None:
        """Convert a key event. Return None for a dead key, AltGr and the like."""
        action = REPEAT if event.isAutoRepeat() else PRESS
        if event.type() == QEvent.Type.KeyRelease:
            action = RELEASE
        code, mods = event.key(), modifiers(event.modifiers(), self._system)
        text = event.text() if event.text() >= " " and event.text() != "\x7f" else ""
        on_keypad = bool(event.modifiers() & Mod.KeypadModifier)
        if name := _NAMES.get(code):
            return Key(self._exact_name(name, event, on_keypad), mods, action=action)
        if event.text() == "\n" and not mods:  # the Linefeed key, which auto-typing tools press
            return Key("j", CTRL, "j", action)
        if text and self.types_symbol(mods, option_as_alt):
            mods &= SHIFT
        elif 0 < code < _FIRST_SPECIAL_KEY and mods & ~SHIFT:
            text = chr(code) if mods & SHIFT else chr(code).lower()
        if not text and action == RELEASE and 0 < code < _FIRST_SPECIAL_KEY:
            text = chr(code).lower()
        if not text:
            return None
        if on_keypad:
            return Key(f"kp_{text}", mods, text, action)
        latin = self._latin_twin(event) if mods & CTRL else ""
        return Key(self._unshifted_name(event, text, mods), mods, text, action, latin)

    def _latin_twin(self, event: QKeyEvent) -> str:
        """Of a Cyrillic or Greek key. X11 reports it only where a Latin layout is loaded too."""
        if "\x01" <= event.text() <= "\x1a":
            return chr(ord(event.text()) + 96)
        return latin_key(event) if self._system == "linux" else ""

    def types_symbol(self, mods: int, option_as_alt: bool) -> bool:
        """Whether these modifiers are how this platform reports AltGr or Option."""
        if self._system == "darwin":
            return mods & ~SHIFT == ALT and not option_as_alt
        return self._system == "win32" and mods & ~SHIFT == CTRL | ALT

    def _exact_name(self, name: str, event: QKeyEvent, on_keypad: bool) -> str:
        if self._system == "darwin":  # where the arrows count as part of the keypad
            return _SWAPPED_ON_MAC.get(name, name)
        if on_keypad and not name.startswith("kp_") and name != "num_lock":
            return f"kp_{name}"
        return _X11_RIGHT_HAND.get(event.nativeVirtualKey(), name)

    def _unshifted_name(self, event: QKeyEvent, text: str, mods: int) -> str:
        position = event.nativeVirtualKey() if self._system == "darwin" else event.nativeScanCode()
        if not mods & SHIFT:
            if position:
                self._unshifted[position] = text.lower()
            return text.lower()
        if text.isalpha():
            return text.lower()
        return self._unshifted.get(position) or _US_UNSHIFTED.get(text, text)
