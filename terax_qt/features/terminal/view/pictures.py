"""Inline images: decoding files for the engines, and painting placements for both renderers."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from terax_qt.features.terminal.view.scene import Scene
from terax_qt.ui.image_reader import image_reader
from terax_qt.vt.images import MAX_IMAGE_BYTES, Pixels

_FILE_FORMATS = b"png", b"jpeg", b"gif", b"webp", b"bmp", b"tiff"
_FORMATS = {3: QImage.Format.Format_RGB888, 4: QImage.Format.Format_RGBA8888}


def decode_file(data: bytes) -> Pixels | None:
    with image_reader(data) as reader:
        if reader.format().data() not in _FILE_FORMATS:
            return None
        size = reader.size()
        if not size.isValid() or size.width() * size.height() * 4 > MAX_IMAGE_BYTES:
            return None
        image = reader.read().convertToFormat(_FORMATS[4])
    return None if image.isNull() else (image.width(), image.height(), bytes(image.constBits()))


class Pictures:
    """Paints a frame's inline images."""

    def __init__(self) -> None:
        self._images: dict[tuple[int, int], QImage] = {}

    def paint(self, painter: QPainter, scene: Scene, under_text: bool) -> None:
        """The painter works in device pixels."""
        if not scene.images and not self._images:
            return
        keys = {placement.bitmap.key for placement in scene.images}
        self._images = {key: image for key, image in self._images.items() if key in keys}
        left, top = scene.origin
        size = scene.cols * scene.font.width, scene.rows * scene.font.height
        for z, bitmap, source, (x, y, width, height) in scene.images:
            if (z < 0) != under_text:
                continue
            if bitmap.key not in self._images:
                stride, layout = bitmap.width * bitmap.channels, _FORMATS[bitmap.channels]
                borrowed = QImage(bitmap.pixels, bitmap.width, bitmap.height, stride, layout)
                self._images[bitmap.key] = borrowed.convertToFormat(
                    QImage.Format.Format_ARGB32_Premultiplied
                )
            painter.save()
            painter.setClipRect(left, top, *size, Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            target = QRectF(left + x, top + y, width, height)
            painter.drawImage(target, self._images[bitmap.key], QRectF(*source))
            painter.restore()
