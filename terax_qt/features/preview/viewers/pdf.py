"""A PDF, as one scrolling column of pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtWidgets import QFrame

from terax_qt.features.preview.viewers.view import View, stepped
from terax_qt.ui.theme.manager import ThemeManager
from terax_qt.ui.widgets import column

MAX_ZOOM = 8  # a page is rendered whole


class Pdf(View):
    """Shows a PDF."""

    def __init__(self, themes: ThemeManager) -> None:
        super().__init__()
        self._themes = themes
        self._pages = QPdfView(self)
        self._document, self._source = QPdfDocument(self), QBuffer(self)
        self._pages.setFrameShape(QFrame.Shape.NoFrame)
        self._pages.setPageMode(QPdfView.PageMode.MultiPage)
        self._pages.setZoomMode(QPdfView.ZoomMode.FitToWidth)
        self._pages.setDocument(self._document)
        self._pages.pageNavigator().currentPageChanged.connect(self._describe)
        self.setLayout(column(self._pages))
        self.setFocusProxy(self._pages)
        themes.changed.connect(self._recolour)
        self._recolour()

    def prepare(self, data: bytes) -> Callable[[], object]:
        return partial(self._show, data)

    def zoom(self, steps: int) -> None:
        modes, pages = QPdfView.ZoomMode, self._pages
        if not self._document.pageCount():
            return
        zoom = pages.zoomFactor()
        if pages.zoomMode() == modes.FitToWidth:
            width = self._document.pagePointSize(0).width() * self.logicalDpiX() / 72
            zoom = pages.viewport().width() / width
        pages.setZoomMode(modes.Custom if steps else modes.FitToWidth)
        pages.setZoomFactor(min(stepped(zoom, steps), MAX_ZOOM))

    def stop(self) -> None:
        self._document.close()

    def _show(self, data: bytes) -> None:
        position = self._pages.verticalScrollBar().value()
        self._document.close()
        self._source.close()
        self._source.setData(data)
        self._source.open(QBuffer.OpenModeFlag.ReadOnly)
        self._document.load(self._source)
        if self._document.error() == QPdfDocument.Error.IncorrectPassword:
            self.failed.emit("this PDF needs a password")
        elif not self._document.pageCount():
            self.failed.emit("this is not a valid PDF")
        else:
            self._pages.verticalScrollBar().setValue(position)
            self._describe()

    def _describe(self) -> None:
        page = self._pages.pageNavigator().currentPage() + 1
        self.described.emit(f"Page {page} of {self._document.pageCount()}")

    def _recolour(self) -> None:
        palette = self._pages.palette()
        palette.setColor(QPalette.ColorRole.Dark, QColor(self._themes.current.hover))
        self._pages.setPalette(palette)
