"""Finds out whether there is a GPU to draw with. Only `gl_renderer` loads OpenGL."""

import functools
import os
import sys
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext

from terax_qt.features.terminal.view.gl_format import surface_format
from terax_qt.ui import graphics

if TYPE_CHECKING:
    from terax_qt.features.terminal.view.gpu.surface import GpuSurface
    from terax_qt.features.terminal.view.raster import RasterSurface

Surface: TypeAlias = "RasterSurface | GpuSurface"

GL_RENDERER = 0x1F01
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render", "gdi gen")
_LINUX_GPU_DEVICES = ("/dev/dri/renderD128", "/dev/dri/renderD129", "/dev/nvidiactl", "/dev/dxg")


def has_gpu_device() -> bool:
    return sys.platform != "linux" or any(map(os.path.exists, _LINUX_GPU_DEVICES))


def is_hardware(renderer: str | None) -> bool:
    return bool(renderer and not any(name in renderer.lower() for name in _SOFTWARE))


def gl_renderer() -> str | None:
    """The name of the OpenGL driver, or None without one that may be used and draws instances."""
    has_screen = QGuiApplication.platformName() not in ("offscreen", "minimal")
    return _probe() if has_screen and graphics.may_use_opengl() else None


@functools.cache
@graphics.starting_gpu()
def _probe() -> str | None:
    wanted = surface_format()
    context, surface = QOpenGLContext(), QOffscreenSurface()
    context.setFormat(wanted)
    surface.setFormat(wanted)
    surface.create()
    if not context.create() or not context.makeCurrent(surface):
        return None
    name = str(context.functions().glGetString(GL_RENDERER))
    got = context.format()
    context.doneCurrent()
    needed = wanted.majorVersion(), wanted.minorVersion()
    return name if (got.majorVersion(), got.minorVersion()) >= needed else None
