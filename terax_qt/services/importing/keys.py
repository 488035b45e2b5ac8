"""Other programs' names for keys, as ours."""

import re
from collections.abc import Iterable

_MODIFIERS = {
    **dict.fromkeys(("ctrl", "control"), "Control"),
    **dict.fromkeys(("cmd", "command", "super", "win", "meta"), "Cmd"),
    **dict.fromkeys(("alt", "opt", "option"), "Alt"),
    "shift": "Shift",
}
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_NAMED = {
    **{name: name.title() for name in ("left", "right", "up", "down", "home", "end", "tab")},
    **{name: name.title() for name in ("space", "backspace", "enter")},
    **dict.fromkeys(("pageup", "pgup"), "PgUp"),
    **dict.fromkeys(("pagedown", "pgdn"), "PgDown"),
    **dict.fromkeys(("esc", "escape"), "Esc"),
    **dict.fromkeys(("ins", "insert"), "Ins"),
    **dict.fromkeys(("del", "delete"), "Del"),
    **dict.fromkeys(("equal", "equals"), "="),
    **dict.fromkeys(("leftbracket", "bracketleft", "lbracket"), "["),
    **dict.fromkeys(("rightbracket", "bracketright", "rbracket"), "]"),
    **dict.fromkeys(("grave", "graveaccent", "backquote"), "`"),
    "return": "Enter",
    "back": "Backspace",
    "minus": "-",
    "plus": "+",
    "comma": ",",
    "period": ".",
    "slash": "/",
    "backslash": "\\",
    "semicolon": ";",
    "apostrophe": "'",
    **{name: str(digit) for digit, name in enumerate(_DIGITS)},
}


def split(text: str) -> list[str]:
    """`ctrl+shift++` has the key `+`."""
    return re.split(r"\+(?=.)", text.strip())


def shortcut(parts: Iterable[str]) -> str:
    """Empty for a sequence of keys, an unknown key, or one that types text."""
    *held, key = (part.strip().lower() for part in parts)
    key = re.sub(r"^(physical:|arrow|digit|key)(?=.)", "", key.replace("_", "") or key)
    is_function = bool(re.fullmatch(r"f\d\d?", key))
    name = key.upper() if is_function or len(key) == 1 else _NAMED.get(key)
    if not name or not {*held} <= _MODIFIERS.keys():
        return ""
    chosen = {_MODIFIERS[each] for each in held}
    if chosen <= {"Shift"} and not is_function and not (chosen and len(name) > 1):
        return ""
    return "+".join([*(it for it in ("Control", "Cmd", "Alt", "Shift") if it in chosen), name])
