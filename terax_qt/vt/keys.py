"""Key presses as bytes: xterm's encodings, and the kitty keyboard protocol."""

from typing import NamedTuple

from terax_qt.vt.emulator import Modes

SHIFT, ALT, CTRL, SUPER = 1, 2, 4, 8
PRESS, REPEAT, RELEASE = 1, 2, 3
DISAMBIGUATE, REPORT_EVENTS, REPORT_ALTERNATES, REPORT_ALL, REPORT_TEXT = 1, 2, 4, 8, 16


class Key(NamedTuple):
    """A key press, release or repeat."""

    name: str  # the character on the key without Shift, or a name from the tables below
    mods: int = 0
    text: str = ""  # what it types with Shift and AltGr applied, but not Ctrl or Alt
    action: int = PRESS
    latin: str = ""  # the same key in a US layout, when the layout in use is not Latin


def _numbered(first: int, names: str) -> dict[str, int]:
    return {name: first + index for index, name in enumerate(names.split())}


_CONTROLS = {"escape": 27, "enter": 13, "tab": 9, "backspace": 127}
_LETTERS = {"up": "A", "down": "B", "right": "C", "left": "D", "begin": "E", "end": "F"}
_LETTERS |= {"home": "H", "f1": "P", "f2": "Q", "f3": "R", "f4": "S"}
_TILDES = {"insert": 2, "delete": 3, "page_up": 5, "page_down": 6, "f5": 15}
_TILDES |= _numbered(17, "f6 f7 f8 f9 f10") | _numbered(23, "f11 f12")
_KEYPAD = _numbered(57399, "0 1 2 3 4 5 6 7 8 9 . / * - + enter = ,")
_KEYPAD |= _numbered(57417, "left right up down page_up page_down home end insert delete begin")
_KEYPAD_LETTERS = dict(zip("0123456789./*-+=,", "pqrstuvwxynojmkXl", strict=True), enter="M")
_MODIFIERS = _numbered(57358, "caps_lock scroll_lock num_lock")
_MODIFIERS |= _numbered(57441, "left_shift left_control left_alt left_super")
_MODIFIERS |= _numbered(57447, "right_shift right_control right_alt right_super")
_KITTY_CODES = _CONTROLS | _MODIFIERS | _numbered(57361, "print_screen pause menu")
_KITTY_CODES |= {f"f{number}": 57363 + number for number in range(13, 36)}
_KITTY_CODES |= {f"kp_{name}": code for name, code in _KEYPAD.items()}
_CTRL_BYTES = dict(zip(" 2345678/?~-", "\0\0\x1b\x1c\x1d\x1e\x1f\x7f\x1f\x7f\x1e\x1f", strict=True))


def is_modifier(key: Key) -> bool:
    return key.name in _MODIFIERS


def encode_key(key: Key, modes: Modes) -> bytes:
    if modes.kitty_flags & (DISAMBIGUATE | REPORT_EVENTS | REPORT_ALL):
        return _kitty(key, modes.kitty_flags).encode(errors="replace")
    return b"" if key.action == RELEASE else _legacy(key, modes).encode(errors="replace")


def _legacy(key: Key, modes: Modes) -> str:
    name, mods = key.name, key.mods
    if name.startswith("kp_"):
        name = name[3:]
        if modes.application_keypad and not mods and name in _KEYPAD_LETTERS:
            return "\x1bO" + _KEYPAD_LETTERS[name]
    if name[1:].isdigit() and 13 <= int(name[1:]) <= 24:
        name, mods = f"f{int(name[1:]) - 12}", mods | SHIFT  # as xterm's terminfo has them
    if letter := _LETTERS.get(name):
        if mods:
            return f"\x1b[1;{mods + 1}{letter}"
        return ("\x1bO" if modes.application_cursor or letter >= "P" else "\x1b[") + letter
    if number := _TILDES.get(name):
        return f"\x1b[{number};{mods + 1}~" if mods else f"\x1b[{number}~"
    if name == "tab" and mods == SHIFT:
        return "\x1b[Z"
    if name not in _CONTROLS and len(name) != 1:
        return key.text
    if modes.modify_other_keys and mods & ~(0 if name in _CONTROLS else SHIFT):
        return f"\x1b[27;{mods + 1};{_CONTROLS.get(name) or ord((key.text or name)[0])}~"
    if mods & SUPER:
        return ""
    prefix = "\x1b" if mods & ALT or (name == "enter" and mods & SHIFT) else ""
    return prefix + _legacy_text(name, key, modes)


def _legacy_text(name: str, key: Key, modes: Modes) -> str:
    ctrl = bool(key.mods & CTRL)
    if name == "backspace":
        return "\b" if ctrl != modes.backspace_is_bs else "\x7f"
    if name == "enter" and modes.newline:
        return "\r\n"
    if name in _CONTROLS:
        return chr(_CONTROLS[name])
    text = key.text or name
    if ctrl:
        char = text if text.isascii() else key.latin
        if char in _CTRL_BYTES:
            return _CTRL_BYTES[char]
        if len(char) == 1 and "@" <= char <= "~":
            return chr(ord(char) & 31)
    return text


def _kitty(key: Key, flags: int) -> str:
    name, mods = key.name, key.mods
    if key.action == RELEASE and not flags & REPORT_EVENTS:
        return ""
    types_text = bool(key.text) and not mods & ~SHIFT and key.action != RELEASE
    if not flags & REPORT_ALL:
        if types_text:
            return key.text
        if name in _MODIFIERS:
            return ""
        # These stay as they are, so that `reset` can be typed after a program crashed.
        if name in ("enter", "tab", "backspace") and (not mods or key.action == RELEASE):
            return "" if key.action == RELEASE else chr(_CONTROLS[name])
    if name == "f3":
        code, final = "13", "~"  # CSI R is the cursor report
    elif name in _LETTERS:
        code, final = "1", _LETTERS[name]
    elif name in _TILDES:
        code, final = str(_TILDES[name]), "~"
    elif name in _KITTY_CODES:
        code, final = str(_KITTY_CODES[name]), "u"
    elif len(name) == 1:
        code, final = _with_alternates(key) if flags & REPORT_ALTERNATES else str(ord(name)), "u"
    else:
        return key.text if types_text else ""
    event = f":{key.action}" if flags & REPORT_EVENTS and key.action != PRESS else ""
    state = f"{mods + 1}{event}" if mods or event else ""
    text = (
        ":".join(str(ord(char)) for char in key.text) if flags & REPORT_TEXT and types_text else ""
    )
    parameters = f"{code};{state};{text}".rstrip(";")
    return f"\x1b[{'' if parameters == '1' else parameters}{final}"


def _with_alternates(key: Key) -> str:
    is_shifted = key.mods & SHIFT and len(key.text) == 1 and key.text != key.name
    shifted = ord(key.text) if is_shifted else ""
    latin = ord(key.latin) if key.latin not in ("", key.name) else ""
    return f"{ord(key.name)}:{shifted}:{latin}".rstrip(":")
