"""Decodes a picture that is held in memory."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QByteArray
from PySide6.QtGui import QImageReader


@contextmanager
def image_reader(data: bytes) -> Iterator[QImageReader]:
    source = QBuffer()
    # Plain bytes would have PySide create this class here, on a worker: see `Tasks.load`.
    source.setData(QByteArray(data))
    reader = QImageReader(source)
    reader.setAutoTransform(True)
    try:
        yield reader
    finally:
        # TIFF's decoder uses the buffer as it closes, and Python may free the buffer first.
        reader.setDevice(None)  # type: ignore[arg-type]
