"""The renderer that needs no GPU. It keeps the last picture and repaints only changed rows."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from terax_qt.features.terminal.view.pictures import Pictures
from terax_qt.features.terminal.view.row_painter import RowPainter, color
from terax_qt.features.terminal.view.scene import Scene
from terax_qt.vt.grid import Row

MIN_ROWS_TO_SHIFT = 4


class RasterSurface(QWidget):
    """The renderer that paints on the CPU."""

    name = "raster"

    def __init__(self, parent: QWidget, paint_overlays: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.rows_painted = 0
        self._paint_overlays = paint_overlays
        self._pictures = Pictures()
        self._scene: Scene | None = None
        self._image = QImage()

    def present(self, scene: Scene) -> None:
        ratio = self.devicePixelRatioF()
        size = math.ceil(self.width() * ratio), math.ceil(self.height() * ratio)
        old, self._scene = self._scene, scene
        shown: list[Row | None]
        if not old or self._image.size().toTuple() != size or _layout(old) != _layout(scene):
            self._image = QImage(*size, QImage.Format.Format_RGB32)
            self._image.fill(color(scene.palette.background))
            self._painter = RowPainter(scene.font, scene.palette, scene.cols, scene.origin[0])
            shown = [None if scene.images else ()] * len(scene.rows)
            self.update()
        elif old.images != scene.images:
            shown = [None] * len(scene.rows)
        else:
            shown = list(old.rows)
        changed = [y for y, row in enumerate(scene.rows) if row != shown[y]]
        if len(changed) >= MIN_ROWS_TO_SHIFT and not scene.images:
            self._shift(scene, shown, changed)
        if changed and not self._image.isNull():
            self._paint_rows(scene, [y for y in changed if scene.rows[y] != shown[y]])
            self.update_rows(changed)

    def update_rows(self, rows: Sequence[int]) -> None:
        if scene := self._scene:
            ratio, height = self.devicePixelRatioF(), scene.font.height
            for y in rows:
                top = math.floor((scene.origin[1] + y * height) / ratio)
                self.update(0, top, self.width(), math.ceil(height / ratio) + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._image.setDevicePixelRatio(self.devicePixelRatioF())
            painter.drawImage(QPoint(), self._image)
            self._paint_overlays(painter)

    def hideEvent(self, event: QHideEvent) -> None:
        self._scene, self._image = None, QImage()  # megabytes for each tab that nobody sees

    def _shift(self, scene: Scene, shown: list[Row | None], changed: list[int]) -> None:
        """When the text scrolled, move its pixels instead of drawing it again."""
        rows, height = scene.rows, scene.font.height
        if scene.origin[1] + len(rows) * height > self._image.height():
            return
        written = [y for y in changed if rows[y]]
        y = written[len(written) // 2] if written else 0
        if not written or rows[y] not in shown:
            return
        offset = shown.index(rows[y]) - y
        kept = [
            y
            for y in range(max(-offset, 0), min(len(rows) - offset, len(rows)))
            if rows[y] == shown[y + offset] != shown[y]
        ]
        if len(kept) < MIN_ROWS_TO_SHIFT - 1:
            return
        first, stop = kept[0], kept[-1] + 1
        changed[:] = sorted({*changed, *range(first, stop)})
        shown[first:stop] = shown[first + offset : stop + offset]
        stride = self._image.bytesPerLine()
        start, end = ((scene.origin[1] + y * height) * stride for y in (first, stop))
        pixels, distance = memoryview(self._image.bits()), offset * height * stride
        pixels[start:end] = pixels[start + distance : end + distance]

    def _paint_rows(self, scene: Scene, rows: list[int]) -> None:
        self.rows_painted += len(rows)
        self._image.setDevicePixelRatio(1)
        width, height = self._image.width(), scene.font.height
        background = color(scene.palette.background)
        with QPainter(self._image) as painter:
            for y in rows:
                row, top = scene.rows[y], scene.origin[1] + y * height
                inks = self._painter.inks(row)
                painter.setClipRect(0, top, width, height)
                painter.fillRect(0, top, width, height, background)
                self._painter.paint_backgrounds(painter, row, inks, top)
                self._pictures.paint(painter, scene, under_text=True)
                self._painter.paint_text(painter, row, inks, top)
                self._pictures.paint(painter, scene, under_text=False)


def _layout(scene: Scene) -> object:
    return scene.cols, len(scene.rows), scene.palette, scene.font, scene.origin
