"""A picture, an animation or an SVG, over a chequerboard, with zoom and drag."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer, QEvent, QObject, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QMovie,
    QPainter,
    QPixmap,
    QTransform,
    QWheelEvent,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtSvgWidgets import QGraphicsSvgItem
from PySide6.QtWidgets import QFrame, QGraphicsItem, QGraphicsScene, QGraphicsView

from terax_qt.core.errors import TeraxError
from terax_qt.features.preview.viewers.view import View, stepped
from terax_qt.ui.image_reader import image_reader
from terax_qt.ui.widgets import column

_CONTROL = Qt.KeyboardModifier.ControlModifier
SHARP_FROM_ZOOM = 3  # this close, one wants to see the pixels


class Picture(View):
    """Shows a picture."""

    def __init__(self, suffix: str) -> None:
        super().__init__()
        self._suffix, self._fits = suffix, True
        self._owner = QObject(self)  # of what the shown item needs
        self._scene = QGraphicsScene(self)
        self._canvas = QGraphicsView(self._scene)
        self._canvas.setFrameShape(QFrame.Shape.NoFrame)
        self._canvas.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self._canvas.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._canvas.viewport().installEventFilter(self)
        self._pixels = self._scene.addPixmap(QPixmap())
        self._board = self._scene.addRect(0, 0, 0, 0, Qt.PenStyle.NoPen)
        self._board.setZValue(-1)
        self._drawing: QGraphicsSvgItem | None = None
        self.setLayout(column(self._canvas))
        self.setFocusProxy(self._canvas)

    def prepare(self, data: bytes) -> Callable[[], object]:
        if self._suffix == ".svg":
            return partial(self._show_drawing, data)
        with image_reader(data) as reader:
            moves = reader.supportsAnimation() and reader.imageCount() > 1
            if (image := reader.read()).isNull():
                raise TeraxError(f"This picture cannot be read: {reader.errorString()}")
        return partial(self._show_image, image, data if moves else b"")

    def zoom(self, steps: float) -> None:
        self._fits = not steps
        size, room = self._scene.sceneRect(), self._canvas.maximumViewportSize()
        if size.isEmpty():
            return
        fitting = min(1, (room.width() - 2) / size.width(), (room.height() - 2) / size.height())
        factor = stepped(fitting if self._fits else self._canvas.transform().m11(), steps)
        self._canvas.setTransform(QTransform.fromScale(factor, factor))
        self._board.setBrush(_chequers(factor))
        modes = Qt.TransformationMode
        sharp = factor >= SHARP_FROM_ZOOM
        self._pixels.setTransformationMode(
            modes.FastTransformation if sharp else modes.SmoothTransformation
        )
        self.described.emit(f"{size.width():.0f} × {size.height():.0f} · {factor:.0%}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._fits:
            self.zoom(0)
        elif isinstance(event, QWheelEvent) and event.modifiers() & _CONTROL:
            if turn := event.angleDelta().y():
                self.zoom(turn / 120)
            return True
        return False

    def _show_image(self, image: QImage, animation: bytes) -> None:
        self._replace_owner()
        self._pixels.setPixmap(QPixmap.fromImage(image))
        if animation:
            source = QBuffer(self._owner)
            source.setData(animation)
            movie = QMovie(source, b"", self._owner)
            movie.frameChanged.connect(lambda _: self._pixels.setPixmap(movie.currentPixmap()))
            movie.start()
        self._frame(self._pixels)

    def _show_drawing(self, data: bytes) -> None:
        renderer = QSvgRenderer(data)
        if not renderer.isValid():
            self.failed.emit("this is not valid SVG")
            return
        if not self._drawing:
            self._drawing = QGraphicsSvgItem()
            self._drawing.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            self._scene.addItem(self._drawing)
        self._drawing.setSharedRenderer(renderer)
        self._replace_owner()
        renderer.setParent(self._owner)
        self._frame(self._drawing)

    def _replace_owner(self) -> None:
        self._owner.deleteLater()
        self._owner = QObject(self)

    def _frame(self, item: QGraphicsItem) -> None:
        self._board.setRect(item.boundingRect())
        self._scene.setSceneRect(item.boundingRect())
        if self._fits:
            self.zoom(0)


def _chequers(zoom: float) -> QBrush:
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(QColor("white"))
    for corner in (0, 1):
        tile.setPixelColor(corner, corner, QColor("gainsboro"))
    brush = QBrush(tile)
    brush.setTransform(QTransform.fromScale(8 / zoom, 8 / zoom))
    return brush
