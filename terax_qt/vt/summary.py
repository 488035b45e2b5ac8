"""An emulator's state as escape sequences, for another to show. Needs the session's lock."""

from terax_qt.vt.emulator import Emulator

MAX_ROWS = 2000
_OFF_BY_DEFAULT = 1, 9, 66, 67, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004
_ON_BY_DEFAULT = 7, 25


def text(emulator: Emulator) -> bytes:
    """The end of the primary screen, with the cursor where it is."""
    dump = emulator.dump(MAX_ROWS)
    if emulator.alternate or not dump:
        return dump
    cursor, first = emulator.cursor(), emulator.total_rows - emulator.rows
    screen = emulator.row_texts(first, emulator.total_rows)
    last = first + max((row for row, line in enumerate(screen) if line.strip()), default=-1)
    down = cursor.row - last
    move = b"\n" * down if down >= 0 else b"\x1b[%dA" % -down
    return dump.removesuffix(b"\r\n") + move + b"\x1b[%dG" % (cursor.col + 1)


def modes(emulator: Emulator, title: str) -> bytes:
    """The title, the screen in use, and the modes that differ from a new terminal's."""
    keys = emulator.modes()
    parts = [f"]2;{title}\a"] * bool(title) + ["[?1049h"] * emulator.alternate
    parts += [f"[?{mode}h" for mode in _OFF_BY_DEFAULT if emulator.mode(mode)]
    parts += [f"[?{mode}l" for mode in _ON_BY_DEFAULT if not emulator.mode(mode)]
    parts += [f"[>{keys.kitty_flags}u"] * bool(keys.kitty_flags)
    parts += ["[>4;2m"] * keys.modify_other_keys
    return "".join(f"\x1b{part}" for part in parts).encode(errors="replace")
