"""Mouse events as reports to the program."""

from typing import Literal, NamedTuple

from terax_qt.vt.emulator import Modes
from terax_qt.vt.keys import ALT, CTRL, SHIFT

LEFT, MIDDLE, RIGHT, NO_BUTTON = range(4)
WHEEL_UP, WHEEL_DOWN, WHEEL_LEFT, WHEEL_RIGHT = range(64, 68)
BACK, FORWARD = 128, 129
_MOTION = 32
_MODIFIER_BITS = {SHIFT: 4, ALT: 8, CTRL: 16}


class Mouse(NamedTuple):
    """A mouse event. Cells and pixels count from 0 at the top left of the viewport."""

    action: Literal["press", "release", "move"]
    button: int
    cell: tuple[int, int]
    pixel: tuple[int, int] = (0, 0)
    mods: int = 0


def encode_mouse(event: Mouse, modes: Modes) -> bytes:
    """Encode a mouse event.

    Empty for an event that the program did not ask for, or that its format cannot hold.
    """
    if not _is_wanted(event, modes.mouse_tracking):
        return b""
    extra = _MOTION if event.action == "move" else 0
    if modes.mouse_tracking != 9:
        extra += sum(bit for modifier, bit in _MODIFIER_BITS.items() if event.mods & modifier)
    x, y = (at + 1 for at in (event.pixel if modes.mouse_format == 1016 else event.cell))
    released = event.action == "release"
    if modes.mouse_format in (1006, 1016):
        return f"\x1b[<{event.button + extra};{x};{y}{'m' if released else 'M'}".encode()
    code = 32 + extra + (NO_BUTTON if released else event.button)
    if modes.mouse_format == 1015:
        return f"\x1b[{code};{x};{y}M".encode()
    report = f"\x1b[M{chr(code)}{chr(32 + x)}{chr(32 + y)}"
    if modes.mouse_format == 1005:
        return report.encode()
    return report.encode("latin-1") if max(x, y) <= 223 else b""


def _is_wanted(event: Mouse, tracking: int) -> bool:
    if event.action == "move":
        return tracking == 1003 or (tracking == 1002 and event.button != NO_BUTTON)
    if tracking == 9:
        return event.action == "press" and event.button <= RIGHT
    return bool(tracking)
