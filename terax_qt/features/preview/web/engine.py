"""A web view that has no way into the app or to this machine's files, and remembers nothing."""

import os
import sys
from collections.abc import Callable

import shiboken6
from PySide6.QtCore import QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEngineLoadingInfo,
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
)
from PySide6.QtWebEngineWidgets import QWebEngineView

from terax_qt.hosts.environment import set_for_app
from terax_qt.ui import graphics

_FLAGS = "QTWEBENGINE_CHROMIUM_FLAGS"
_LEVELS = ("log", "warning", "error")
_ABORTED = -3
Attribute = QWebEngineSettings.WebAttribute

# Chromium reads these when the first profile is made, and refuses to sandbox the root user.
_as_root = sys.platform == "linux" and os.geteuid() == 0
set_for_app(
    _FLAGS,
    f"{os.environ.get(_FLAGS, '')} --disable-background-networking"
    + " --no-sandbox" * _as_root
    + " --disable-gpu" * graphics.crashed_before,
)


class _Page(QWebEnginePage):
    logged = Signal(str, str)

    def acceptNavigationRequest(
        self, url: QUrl | str, _kind: QWebEnginePage.NavigationType, is_main: bool
    ) -> bool:
        inline = () if is_main else ("about", "blob", "data")
        return QUrl(url).scheme() in ("http", "https", *inline)

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, text: str, line: int, source: str
    ) -> None:
        self.logged.emit(_LEVELS[level.value], f"{text} ({source}:{line})" if source else text)


class WebView(QWebEngineView):
    """Shows a page in a private profile."""

    logged = Signal(str, str)  # level and text
    began = Signal()
    ended = Signal(str, bool)  # what went wrong, if anything, and whether to try again
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._has_crashed = False
        self._profile = QWebEngineProfile()  # without a name, it is off the record
        self._profile.downloadRequested.connect(self._refuse_download)
        page = _Page(self._profile, self)
        self.setPage(page)
        for attribute in (Attribute.ErrorPageEnabled, Attribute.FocusOnNavigationEnabled):
            page.settings().setAttribute(attribute, False)
        page.settings().setUnknownUrlSchemePolicy(
            QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes
        )
        page.logged.connect(self.logged)
        page.permissionRequested.connect(lambda request: request.deny())
        page.fileSystemAccessRequested.connect(lambda request: request.reject())
        page.newWindowRequested.connect(self._open_here)
        page.loadingChanged.connect(self._report)
        page.renderProcessTerminated.connect(self._crashed)

    def read_text(self, then: Callable[[str], None]) -> None:
        self.page().toPlainText(then)

    def end(self) -> None:
        """Destroy the page before its profile; otherwise the renderer process stays."""
        profile = self._profile
        self.page().blockSignals(True)
        self.hide()
        shiboken6.delete(self)
        shiboken6.delete(profile)

    def _open_here(self, request: QWebEngineNewWindowRequest) -> None:
        if request.isUserInitiated():
            self.load(request.requestedUrl())

    def _refuse_download(self) -> None:
        self.refused.emit("The preview saves no downloads. Open the page in the browser.")

    def _crashed(self) -> None:
        self._has_crashed = True
        self.ended.emit("The page crashed", False)

    def _report(self, info: QWebEngineLoadingInfo) -> None:
        status, domain = QWebEngineLoadingInfo.LoadStatus, QWebEngineLoadingInfo.ErrorDomain
        if info.status() == status.LoadStartedStatus:
            self._has_crashed = False
            self.began.emit()
        elif self._has_crashed:
            return  # the load that a crash cut short fails after it, and names no cause
        elif info.status() != status.LoadFailedStatus or info.errorCode() == _ABORTED:
            self.ended.emit("", False)
        elif info.errorDomain() == domain.HttpStatusCodeDomain:
            self.logged.emit("error", f"{info.url().toString()} answered {info.errorCode()}")
            self.ended.emit("", False)  # the server's own error page says more
        else:
            unreachable = info.errorDomain() == domain.ConnectionErrorDomain
            self.ended.emit(f"{info.url().authority()}: {info.errorString()}", unreachable)
