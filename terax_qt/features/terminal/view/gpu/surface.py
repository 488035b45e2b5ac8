"""The widget that OpenGL draws into. Images and overlays go through QPainter, as in raster."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtOpenGL import QOpenGLPaintDevice
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget

from terax_qt.features.terminal.view.gl_format import surface_format
from terax_qt.features.terminal.view.gpu import pattern
from terax_qt.features.terminal.view.gpu import pipeline as layers
from terax_qt.features.terminal.view.gpu.pipeline import Pipeline, PipelineError
from terax_qt.features.terminal.view.pictures import Pictures
from terax_qt.features.terminal.view.scene import Scene
from terax_qt.ui import graphics

CONTEXT_WAIT_MS = 1000


class GpuSurface(QOpenGLWidget):
    """The renderer that uses OpenGL."""

    name = "gpu"
    failed = Signal(str)

    def __init__(self, parent: QWidget, paint_overlays: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self.setFormat(surface_format())
        self._paint_overlays = paint_overlays
        self._pictures = Pictures()
        self._scene: Scene | None = None
        self._uploaded: Scene | None = None
        self._pipeline: Pipeline | None = None

    def present(self, scene: Scene) -> None:
        if scene != self._scene:
            self._scene = scene
            self.update()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(CONTEXT_WAIT_MS, self, self._check_context)

    def initializeGL(self) -> None:
        """Called again, with a new context, after a move to another window."""
        self._uploaded = None
        try:
            with graphics.starting_gpu():
                self._pipeline = Pipeline(self.context())
        except PipelineError as error:
            self._fail(str(error))
        QTimer.singleShot(0, self, self._check_pixels)

    def paintGL(self) -> None:
        scene = self._scene
        if not scene or not self._upload(scene) or not (pipeline := self._pipeline):
            return
        self.makeCurrent()  # making or freeing a GL object may have bound another framebuffer
        ratio = self.devicePixelRatioF()
        viewport = self.size() * ratio
        # During a screenshot, Qt would send a painter on this widget past the framebuffer.
        device = QOpenGLPaintDevice(viewport)
        device.setDevicePixelRatio(ratio)
        with QPainter(device) as painter:
            painter.setFont(self.font())
            text = layers.UNDERLINES, layers.OTHER_LINES, layers.GLYPHS
            for drawn, under_text in (((layers.BACKGROUNDS,), True), (text, False)):
                painter.beginNativePainting()
                pipeline.draw(scene, (viewport.width(), viewport.height()), *drawn)
                painter.endNativePainting()
                painter.scale(1 / ratio, 1 / ratio)
                self._pictures.paint(painter, scene, under_text)
                painter.resetTransform()
            self._paint_overlays(painter)

    def _upload(self, scene: Scene) -> bool:
        if self._pipeline and scene is not self._uploaded:
            try:
                self._pipeline.upload(scene)
            except PipelineError as error:
                self._fail(str(error))
            self._uploaded = scene
        return self._pipeline is not None

    def _check_pixels(self) -> None:
        """Draw a known pattern once, since a driver can fail without saying so."""
        if not (self._pipeline and self.isVisible()):
            return
        if not self.context().shareContext():  # then the window cannot show what it draws
            self._fail("OpenGL shares nothing with the window.")
            return
        scene, paint_overlays = self._scene, self._paint_overlays
        self._scene, self._paint_overlays = pattern.scene(), lambda _: None
        drawn = self.grabFramebuffer()
        self._scene, self._paint_overlays = scene, paint_overlays
        self.update()
        if self._pipeline and not pattern.is_in(drawn):
            self._fail("OpenGL drew a test pattern wrongly.")

    def _check_context(self) -> None:
        window = self.window().windowHandle()
        if self.isVisible() and window and window.isExposed() and not self.isValid():
            self._fail("OpenGL gave this window no context.")

    def _fail(self, cause: str) -> None:
        self._pipeline = None
        self.failed.emit(cause)
