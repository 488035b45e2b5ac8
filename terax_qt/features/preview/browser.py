"""Hands a link to the system's browser."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from terax_qt.ui.workbench import Workbench


def open_in_browser(workbench: Workbench, url: str) -> None:
    target = QUrl(url)
    if target.scheme() not in ("http", "https", "mailto"):
        workbench.toast(f"Only web and mail links are opened, not {url}", "warning")
    elif not QDesktopServices.openUrl(target):
        workbench.toast(f"No browser opened {url}", "error")
