"""The background picture.

Panes paint opaquely, for speed, so the picture is laid over them in a blend mode that tints their
background and leaves their text as it is.
"""

import os

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import theme as theme_settings
from terax_qt.ui.workbench import Window

_SMOOTH = Qt.TransformationMode.SmoothTransformation
_STRETCH = Qt.AspectRatioMode.IgnoreAspectRatio
_Blend = QPainter.CompositionMode


class Backdrop(QWidget):
    """Paints the user's picture behind a window's content."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.picture: QImage | None = None
        self._loading = Cancel()
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self._load)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        window.body.installEventFilter(self)
        window.workbench.settings_changed.connect(self._settings_changed)
        self._load()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move) and self.picture:
            self.setGeometry(self._window.body.geometry())
            self._resized.start()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        workbench = self._window.workbench
        if self.picture:
            with QPainter(self) as painter:
                dark = workbench.themes.current.dark
                painter.setCompositionMode(
                    _Blend.CompositionMode_Screen if dark else _Blend.CompositionMode_Multiply
                )
                painter.setOpacity(workbench.settings[theme_settings.BACKGROUND_OPACITY])
                painter.drawImage(self.rect(), self.picture)

    def _settings_changed(self, keys: set[str]) -> None:
        if keys & {theme_settings.BACKGROUND_IMAGE.key, theme_settings.BACKGROUND_BLUR.key}:
            self._load()
        elif theme_settings.BACKGROUND_OPACITY.key in keys:
            self.update()

    def _load(self) -> None:
        workbench = self._window.workbench
        path = workbench.settings[theme_settings.BACKGROUND_IMAGE]
        blur = round(workbench.settings[theme_settings.BACKGROUND_BLUR] * self.devicePixelRatio())
        size = self._window.body.size() * self.devicePixelRatio()
        self._loading.cancel()
        self._loading = workbench.tasks.run(
            lambda _: _prepare(path, size, blur) if path else None, self._show, owner=self
        )

    def _show(self, picture: QImage | None) -> None:
        self.picture = picture
        self.setGeometry(self._window.body.geometry())
        self.setVisible(picture is not None)
        self.update()


def _prepare(path: str, size: QSize, blur: int) -> QImage:
    reader = QImageReader(os.path.expanduser(path))
    reader.setAutoTransform(True)
    source = reader.read()
    if source.isNull():
        raise TeraxError(f"{theme_settings.BACKGROUND_IMAGE.key}: {path}: {reader.errorString()}")
    cover = source.scaled(size, Qt.AspectRatioMode.KeepAspectRatioByExpanding, _SMOOTH)
    left, top = (cover.width() - size.width()) // 2, (cover.height() - size.height()) // 2
    picture = cover.copy(left, top, size.width(), size.height())
    # Shrinking averages the pixels, and growing back in doublings hides their edges.
    while blur > 1:
        picture = picture.scaled((size / blur).expandedTo(QSize(1, 1)), _STRETCH, _SMOOTH)
        blur //= 2
    picture = picture.scaled(size, _STRETCH, _SMOOTH)
    return picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
