"""Gives a picture a size and format that every provider takes. Run as a program, it is a filter."""

import sys

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage

from terax_qt.ui.image_reader import image_reader

# Providers scale anything larger down, and refuse an image past 5 MB.
MAX_SIDE = 1568
MAX_PNG_BYTES = 1_500_000
_FORMATS = b"png", b"jpeg", b"gif", b"webp", b"bmp", b"tiff"


def for_model(image: QImage) -> tuple[str, bytes]:
    """Returns the format and the bytes."""
    if max(image.width(), image.height()) > MAX_SIDE:
        keep, smooth = (
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image = image.scaled(MAX_SIDE, MAX_SIDE, keep, smooth)
    kind, data = "png", _encoded(image, "png")
    if len(data) > MAX_PNG_BYTES:
        kind, data = "jpeg", _encoded(image, "jpeg")
    return kind, data


def _encoded(image: QImage, kind: str) -> bytes:
    buffer = QBuffer()
    image.save(buffer, kind)  # type: ignore[call-overload]  # the stub asks for bytes, Qt for text
    return bytes(buffer.data().data())


def _filter() -> None:
    with image_reader(sys.stdin.buffer.read()) as reader:
        if reader.format().data() in _FORMATS and not (image := reader.read()).isNull():
            kind, data = for_model(image)
            sys.stdout.buffer.write(kind.encode() + b"\n" + data)


if __name__ == "__main__":
    _filter()
