"""Runs before PyInstaller's own start-up hooks, so that only a window loads Qt.

The hook for PySide6 loads it in every process, to supply a `qt.conf` that the wheels already have.
That slows each command, and PySide's import hook then breaks pydantic's import now and then.
"""

from _pyi_rth_utils import qt

qt.create_embedded_qt_conf = lambda *_: None
