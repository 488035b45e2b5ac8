"""The OpenGL version and profile that the GPU renderer needs."""

from PySide6.QtGui import QOpenGLContext, QSurfaceFormat


def surface_format() -> QSurfaceFormat:
    wanted = QSurfaceFormat.defaultFormat()
    if QOpenGLContext.openGLModuleType() == QOpenGLContext.OpenGLModuleType.LibGLES:
        wanted.setVersion(3, 0)
    else:
        wanted.setVersion(3, 3)
        wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setSwapInterval(0)  # waiting for the display would hold up keys; frames are paced
    return wanted
