"""The environment that this machine's children get."""

import os
import sys

from terax_qt.hosts.base import EnvChanges

# The user's own value, or None, for each variable that the app changed for itself.
_originals: dict[str, str | None] = {}
# The outer terminal's identity, and what gives control of an outer Terax Qt.
_NEVER_INHERITED = (
    "TERAX_QT_SOCKET",
    "TERAX_QT_PANE",
    "TERAX_QT_MCP_TOKEN",
    "LC_TERAX_QT",
    "TERM_PROGRAM",
    "TERM_PROGRAM_VERSION",
    "TERM_SESSION_ID",
    "TMUX",
    "TMUX_PANE",
    "STY",
    "VTE_VERSION",
    "WINDOWID",
    "COLUMNS",
    "LINES",
    "DESKTOP_STARTUP_ID",
    "XDG_ACTIVATION_TOKEN",
    "__PYVENV_LAUNCHER__",
    "PYSIDE6_OPTION_PYTHON_ENUM",  # which importing PySide sets
)


def set_for_app(name: str, value: str) -> None:
    """Set a variable for this process alone: children keep the user's value."""
    _originals.setdefault(name, os.environ.get(name))
    os.environ[name] = value


def leave_bundle() -> None:
    """Keep what the frozen app's launcher set for its own libraries away from children."""
    bundle = getattr(sys, "_MEIPASS", "")
    for name, value in os.environ.items():
        if name.startswith("_PYI_") or name == "LD_LIBRARY_PATH_ORIG":
            _originals[name] = None
        elif bundle and bundle in value:
            rest = os.pathsep.join(part for part in value.split(os.pathsep) if bundle not in part)
            _originals[name] = rest or None
    if sys.platform == "linux":
        # The loader has read these, and Qt starts the browser with this process's own variables.
        for name, original in _originals.items():
            if original is None:
                del os.environ[name]
            else:
                os.environ[name] = original
    if sys.platform == "win32":
        import ctypes

        # Of the two programs, this is the one whose output a console shows.
        sys.executable = os.path.join(os.path.dirname(sys.executable), "terax-qt.exe")
        ctypes.windll.kernel32.SetDllDirectoryW(None)


def child_environment(changes: EnvChanges | None = None) -> dict[str, str]:
    merged: dict[str, str | None] = {**os.environ, **_originals}
    merged |= dict.fromkeys(_NEVER_INHERITED)
    if sys.platform != "win32" and not any(map(merged.get, ("LC_ALL", "LANG"))):
        merged["LANG"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    merged |= changes or {}
    return {name: value for name, value in merged.items() if value is not None}
