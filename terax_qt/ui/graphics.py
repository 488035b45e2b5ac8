"""What the terminal and the preview must agree on before either uses the GPU.

A window is composed with one graphics API. The GPU terminal needs OpenGL, while the preview's
Qt Quick would take Metal or Direct3D and then show nothing.
"""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt, QTimer
from PySide6.QtGui import QSurfaceFormat

from terax_qt.core import paths
from terax_qt.hosts import processes
from terax_qt.hosts.environment import set_for_app

# A driver that crashes does so by the first frames.
START_MS = 3000
crashed_before = False  # the last launch did, as it started the GPU; this one does without
_api = ""  # "opengl" or "native", once something has chosen
_starts = 0


def before_application() -> None:
    global crashed_before
    for marker in paths.cache_dir().glob("gpu-starting-*"):
        pid = marker.name.rpartition("-")[2]
        if not (pid.isdecimal() and processes.is_running(int(pid))):
            crashed_before = True
            marker.unlink(missing_ok=True)
    if sys.platform == "darwin":
        # A core context shares nothing with the legacy one that would compose the window.
        wanted = QSurfaceFormat.defaultFormat()
        wanted.setVersion(3, 3)
        wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
        QSurfaceFormat.setDefaultFormat(wanted)
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def may_use_opengl() -> bool:
    return not crashed_before and _api != "native"


def note_opengl_in_use() -> None:
    global _api
    _api = "opengl"


def choose_for_preview(terminal_wants_gpu: bool) -> None:
    """Set Qt Quick's API. It reads the variables as its first view is made."""
    global _api
    opengl = sys.platform == "linux" or terminal_wants_gpu
    _api = _api or ("opengl" if opengl else "native")
    native = "metal" if sys.platform == "darwin" else "d3d11"
    set_for_app("QSG_RHI_BACKEND", "opengl" if _api == "opengl" else native)
    if crashed_before:
        set_for_app("QT_QUICK_BACKEND", "software")


@contextlib.contextmanager
def starting_gpu() -> Iterator[None]:
    """Leave a marker for the next launch, until a moment after the block."""
    global _starts
    _starts += 1
    with contextlib.suppress(OSError):
        paths.cache_dir().mkdir(parents=True, exist_ok=True)
        _marker().touch()
    try:
        yield
    finally:
        QTimer.singleShot(START_MS, _started)


def forget_start() -> None:
    """Note that the process has not crashed."""
    with contextlib.suppress(OSError):
        _marker().unlink()


def _started() -> None:
    global _starts
    _starts -= 1
    if not _starts:
        forget_start()


def _marker() -> Path:
    return paths.cache_dir() / f"gpu-starting-{os.getpid()}"
