"""The renderer that needs no GPU. It keeps the last picture and repaints only changed cells."""

import math
from collections.abc import Callable
from ctypes import byref

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from terax_qt.features.terminal.view.pictures import Pictures
from terax_qt.features.terminal.view.scene import Scene
from terax_qt.vt import kernel
from terax_qt.vt.kernel import BACKGROUNDS, TEXT, Area

_OPAQUE = 0xFF000000


class RasterSurface(QWidget):
    """The renderer that paints on the CPU."""

    name = "raster"

    def __init__(self, parent: QWidget, paint_overlays: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._paint_overlays = paint_overlays
        self._pictures = Pictures()
        self._scene: Scene | None = None
        self._image = QImage()

    def present(self, scene: Scene) -> None:
        ratio = self.devicePixelRatioF()
        size = math.ceil(self.width() * ratio), math.ceil(self.height() * ratio)
        old, self._scene, shown = self._scene, scene, None
        if old and self._image.size().toTuple() == size and _layout(old) == _layout(scene):
            shown = old.quads
        else:
            self._image = QImage(*size, QImage.Format.Format_RGB32)
            self._image.fill(_OPAQUE | scene.background)
            self.update()
        if self._image.isNull() or shown == scene.quads:
            return
        if scene.images:
            changed = self._paint_with_images(scene, shown)
        else:
            shown, changed = self._scroll(scene, shown) if shown else (None, [])
            changed += self._paint(scene, shown, range(scene.rows), BACKGROUNDS | TEXT)
        for area in changed:
            rect = self._pixels_of(scene, area)
            self.update(QRectF(rect.topLeft() / ratio, rect.size() / ratio).toAlignedRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._image.setDevicePixelRatio(self.devicePixelRatioF())
            painter.drawImage(QPoint(), self._image)
            self._paint_overlays(painter)

    def hideEvent(self, event: QHideEvent) -> None:
        self._scene, self._image = None, QImage()  # megabytes for each tab that nobody sees

    def _scroll(self, scene: Scene, shown: bytes) -> tuple[bytes, list[Area]]:
        """Copy the pixels of rows that only moved. Return the quads that are shown then."""
        top, height, moved = scene.origin[1], scene.font.height, Area()
        distance = kernel.find_scroll(scene.quads, shown, scene.cols + 2, scene.rows, byref(moved))
        if not distance or top + scene.rows * height > self._image.height():
            return shown, []

        def move(memory: memoryview, row_bytes: int) -> None:
            start, stop, by = (it * row_bytes for it in (moved.first_row, moved.stop_row, distance))
            memory[start:stop] = memory[start + by : stop + by]

        quads, stride = bytearray(shown), self._image.bytesPerLine()
        move(memoryview(quads), (scene.cols + 2) * kernel.QUAD_BYTES)
        move(memoryview(self._image.bits())[top * stride :], height * stride)
        return bytes(quads), [moved]

    def _paint_with_images(self, scene: Scene, shown: bytes | None) -> list[Area]:
        """Repaint the changed rows whole, since an image may lie between their layers."""
        changed = self._paint(scene, shown, range(scene.rows), layers=0)
        self._image.setDevicePixelRatio(1)
        for area in changed:
            area.first_col, area.stop_col = 0, scene.cols + 2
            for layer in (BACKGROUNDS, TEXT):
                self._paint(scene, None, range(area.first_row, area.stop_row), layer)
                with QPainter(self._image) as painter:
                    painter.setClipRect(self._pixels_of(scene, area))
                    self._pictures.paint(painter, scene, under_text=layer == BACKGROUNDS)
        return changed

    def _paint(self, scene: Scene, shown: bytes | None, rows: range, layers: int) -> list[Area]:
        atlas, font, (left, top) = scene.atlas, scene.font, scene.origin
        scratch, areas = bytearray(atlas.slot_bytes), (Area * scene.rows)()
        canvas = kernel.Canvas(
            kernel.address(memoryview(self._image.bits())),
            *map(kernel.address, (atlas.pixels, scratch)),
            *(atlas.slots, self._image.width(), self._image.height(), left - font.width, top),
            *(font.width, font.height, scene.cols + 2, scene.rows),
        )
        count = kernel.paint(
            byref(canvas), scene.quads, shown, rows.start, rows.stop, layers, areas
        )
        return areas[:count]

    def _pixels_of(self, scene: Scene, area: Area) -> QRectF:
        (left, top), width, height = scene.origin, scene.font.width, scene.font.height
        x, y = left + (area.first_col - 1) * width, top + area.first_row * height
        cols, rows = area.stop_col - area.first_col, area.stop_row - area.first_row
        return QRectF(x, y, cols * width, rows * height)


def _layout(scene: Scene) -> Scene:
    return scene._replace(quads=b"")
