"""A web view that has no way into the app or to this machine's files, and remembers nothing."""

import os
import re
import sys
from collections.abc import Callable

import shiboken6
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEngineLoadingInfo,
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineScript,
    QWebEngineSettings,
)
from PySide6.QtWebEngineWidgets import QWebEngineView

from terax_qt.hosts.environment import set_for_app
from terax_qt.ui import graphics

_FLAGS = "QTWEBENGINE_CHROMIUM_FLAGS"
_LEVELS = ("log", "warning", "error")
_ABORTED, _MAX_FRAMES = -3, 8
# Qt's console messages have no column and no stack, so the page logs each uncaught error's first.
_STACK = "terax-qt-stack "
_LOG_STACKS = f"""{{
  const log = console.debug.bind(console), tell = error => log("{_STACK}" + (error?.stack ?? ""))
  addEventListener("error", event => tell(event.error))
  addEventListener("unhandledrejection", event => tell(event.reason))
}}"""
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
    _frames = ""

    def acceptNavigationRequest(
        self, url: QUrl | str, _kind: QWebEnginePage.NavigationType, is_main: bool
    ) -> bool:
        inline = () if is_main else ("about", "blob", "data")
        return QUrl(url).scheme() in ("http", "https", *inline)

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, text: str, line: int, source: str
    ) -> None:
        if text.startswith(_STACK):
            self._frames = "".join(re.findall(r"\n +at .*", text)[:_MAX_FRAMES])
            return
        place = f" ({source}:{line})" if source else ""
        if text.startswith("Uncaught"):
            place, self._frames = self._frames or place, ""
        self.logged.emit(_LEVELS[level.value], text + place)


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
        script = QWebEngineScript()
        script.setSourceCode(_LOG_STACKS)
        script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
        script.setWorldId(QWebEngineScript.ScriptWorldId.MainWorld)
        page.scripts().insert(script)
        self.inspector: QWebEngineView | None = None
        page.logged.connect(self.logged)
        page.permissionRequested.connect(lambda request: request.deny())
        page.fileSystemAccessRequested.connect(lambda request: request.reject())
        page.newWindowRequested.connect(self._open_here)
        page.loadingChanged.connect(self._report)
        page.renderProcessTerminated.connect(self._crashed)

    def read_text(self, then: Callable[[str], None]) -> None:
        self.page().toPlainText(then)

    def open_inspector(self) -> QWebEngineView:
        view = self.inspector = QWebEngineView(self._profile)
        self.page().setDevToolsPage(view.page())
        view.page().windowCloseRequested.connect(
            self.close_inspector, Qt.ConnectionType.QueuedConnection
        )
        return view

    def close_inspector(self) -> None:
        if view := self.inspector:
            self.inspector = None
            shiboken6.delete(view)

    def end(self) -> None:
        """Destroy the page before its profile; otherwise the renderer process stays."""
        profile = self._profile
        self.close_inspector()
        self.page().blockSignals(True)
        self.hide()
        shiboken6.delete(self)
        shiboken6.delete(profile)

    def _open_here(self, request: QWebEngineNewWindowRequest) -> None:
        if request.isUserInitiated():
            self.load(request.requestedUrl())

    def _refuse_download(self) -> None:
        self.refused.emit("The preview cannot save downloads. Open the page in your browser.")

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
