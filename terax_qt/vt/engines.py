"""Chooses a terminal engine and starts it."""

import importlib.util
from collections.abc import Callable

from terax_qt.core.errors import TeraxError
from terax_qt.vt.emulator import Emulator
from terax_qt.vt.ghostty.library import library_path


def choose_engine(setting: str) -> str:
    """The engine for a value of `terminal.engine`."""
    if setting in ("auto", "ghostty") and library_path():
        return "ghostty"
    if setting in ("auto", "evp") and importlib.util.find_spec("evp"):
        return "evp"
    if setting in ("auto", "pyte"):
        return "pyte"
    package = "pyghostty" if setting == "ghostty" else "evp (and Python 3.13 or later)"
    raise TeraxError(
        f"The {setting} engine needs the package {package}, which is not installed. "
        "Set terminal.engine to auto."
    )


def create_emulator(
    setting: str,
    cols: int,
    rows: int,
    scrollback: int,
    reply: Callable[[bytes], None],
    bell: Callable[[], None],
) -> Emulator:
    emulator: Emulator
    engine = choose_engine(setting)
    if engine == "ghostty":
        from terax_qt.vt.ghostty.engine import GhosttyEmulator

        emulator = GhosttyEmulator(cols, rows, reply, bell)
    elif engine == "evp":
        from terax_qt.vt.evp.engine import EvpEmulator

        emulator = EvpEmulator(cols, rows, reply, bell, scrollback)
    else:
        from terax_qt.vt.portable.engine import PyteEmulator

        emulator = PyteEmulator(cols, rows, reply, bell)
    emulator.set_scrollback(scrollback)
    return emulator
