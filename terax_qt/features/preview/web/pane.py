"""A page with an address bar. The engine loads when the page is first shown."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, Qt, QTimer, QUrl
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QSplitter

from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.records import Attachment
from terax_qt.core.schema import terminal
from terax_qt.features.preview import browser
from terax_qt.features.preview.web.console import Console
from terax_qt.hosts.base import Forward, Host
from terax_qt.services.servers.addresses import local_port, typed_address
from terax_qt.services.servers.networks import forward_port, networks_on
from terax_qt.ui import graphics
from terax_qt.ui.pane import Pane, State
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import Button, IconButton, Label, Surface, column, row, tooltip
from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from terax_qt.features.preview.web.engine import WebView

RETRY_MS = 1000
WIDTHS = {"Full": 0xFFFFFF, "Phone": 390, "Tablet": 820, "Laptop": 1280}
MAX_SCREENSHOT_WIDTH = 1568


class PreviewPane(Pane):
    """The tab that shows a web page."""

    kind = "preview"
    tab_icon = "globe"

    def __init__(self, workbench: Workbench, host: Host, state: State) -> None:
        super().__init__(host)
        self.url: str = state.get("url", "")  # as the host sees it
        self.loading, self.problem = False, ""
        self.view: WebView | None = None
        self._workbench, self._text, self._disposed = workbench, "", False
        self.ask = Button("Ask the agent", self.hand_over_errors, icon="sparkle", look="flat")
        self.console = Console(workbench, host, self.ask)
        self.console.errors_changed.connect(self._show_errors)
        self._forwards: dict[int, Forward] = {}
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self._try_again)

        self.address = QLineEdit(self.url, placeholderText="A port or an address")
        self.address.setAccessibleName("Address")
        self.address.returnPressed.connect(self._go)
        self.errors = Button("", self.toggle_console, icon="warning", look="danger")
        self.errors.setAccessibleName("Errors in the console")
        self.errors.hide()
        self.ask.setEnabled(False)
        self._width = Button(
            "", self.next_width, icon="device-mobile", look="flat", tip="Device width"
        )
        self._width.setAccessibleName("Device width")
        self._notice = Label(tone="muted", wrap=True)
        self._notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stage = row(spacing=0)
        self._stage.addWidget(self._notice, 1)
        bar = row(
            IconButton("arrow-left", "Back", self.back),
            IconButton("arrow-right", "Forward", self.forward),
            IconButton("arrow-clockwise", "Reload", self.reload),
            *(self.address, self.errors, self._width),
            IconButton("terminal", "Console", self.toggle_console),
            IconButton("bug", "Inspector", self.toggle_inspector),
            IconButton("arrow-square-out", "Open in the browser", self.open_in_browser),
            margins=4,
        )
        layout = column(Surface("panel", bar, "bottom"))
        self._parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._parts.addWidget(Surface("background", self._stage))
        self._parts.addWidget(self.console)
        layout.addWidget(self._parts, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.address)
        self._set_width(state["width"] if state.get("width") in WIDTHS else "Full")

    def title(self) -> str:
        return QUrl(self.url).authority() or "Preview"

    def badge(self) -> Tone | None:
        return "error" if self.console.errors() else None

    def text(self, everything: bool = False) -> str:
        """Return the page's text as of the last request, since a page answers in its own time."""
        self._remember_text()
        return self.problem or self._text

    def selected_text(self) -> str:
        return self.view.selectedText() if self.view else ""

    def save_state(self) -> State:
        return {"url": self.url, "width": self._device}

    def dispose(self) -> None:
        self._disposed = True
        self._retry.stop()
        if view := self.view:
            self.view = None
            self.setFocusProxy(self.address)
            view.end()
        for forward in self._forwards.values():
            forward.close()

    def showEvent(self, event: QShowEvent) -> None:
        self._workbench.tasks.post(self.start, self)

    def start(self) -> None:
        if self.url and not (self.view or self.loading):
            self.load(self.url)

    def load(self, url: str) -> None:
        self.url, self.loading = typed_address(url), True
        if not self.address.isModified():
            self.address.setText(self.url)
        self.changed.emit()
        is_direct = self.host is self._workbench.local and not networks_on(self.host)
        port = None if is_direct else local_port(self.url)
        if port is None or port in self._forwards:
            self._navigate()
            return

        def forwarded(forward: Forward) -> None:
            if self._disposed or self._forwards.setdefault(port, forward) is not forward:
                forward.close()
            self._navigate()

        self._workbench.tasks.run(
            lambda _: forward_port(self.host, port),
            forwarded,
            lambda error: None if self._disposed else self._ended(describe(error), False),
        )

    def reload(self) -> None:
        if self.view and not self.problem:
            self.view.reload()
        elif self.url:
            self.load(self.url)

    def back(self) -> None:
        if self.view:
            self.view.back()

    def forward(self) -> None:
        if self.view:
            self.view.forward()

    def edit_address(self) -> None:
        self.address.setFocus()
        self.address.selectAll()

    def next_width(self) -> None:
        names = list(WIDTHS)
        self._set_width(names[(names.index(self._device) + 1) % len(names)])

    def open_in_browser(self) -> None:
        browser.open_in_browser(self._workbench, self._reachable().toString())

    def console_text(self) -> str:
        return self.console.text()

    def toggle_console(self) -> None:
        self.console.setVisible(self.console.isHidden())
        self._parts.setSizes([2000, 1000, 2000])

    def toggle_inspector(self) -> None:
        if not self.view:
            self._workbench.toast("Open a page first.")
        elif self.view.inspector:
            self.view.close_inspector()
        else:
            self._parts.addWidget(self.view.open_inspector())
            self._parts.setSizes([2000, 1000, 2000])

    def hand_over_errors(self) -> None:
        if not self.console.errors():
            raise TeraxError("The page's console has no errors")
        console = Attachment("terminal", f"Console of {self.url}", self.console_text())
        self._workbench.requests.ask_agent.emit("Fix the errors in this page's console.", [console])

    def read_text(self, then: Callable[[str], None]) -> None:
        if self.view:
            self.view.read_text(then)

    def screenshot(self) -> bytes:
        picture, png = (self.view or self).grab(), QBuffer()
        if picture.width() > MAX_SCREENSHOT_WIDTH:
            smooth = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaledToWidth(MAX_SCREENSHOT_WIDTH, smooth)
        picture.save(png, "PNG")
        return bytes(png.data().data())

    def _go(self) -> None:
        self.address.setModified(False)
        self.load(self.address.text())
        self.setFocus()

    def _reachable(self) -> QUrl:
        url = QUrl(self.url)
        if forward := self._forwards.get(local_port(self.url) or 0):
            url.setPort(forward.port)
        return url

    def _navigate(self) -> None:
        if not self._disposed:
            (self.view or self._make_view()).load(self._reachable())

    def _make_view(self) -> WebView:
        from terax_qt.features.preview.web.engine import WebView

        had_keyboard = self.hasFocus()
        graphics.choose_for_preview(self._workbench.settings[terminal.RENDERER] == "gpu")
        with graphics.starting_gpu():
            view = self.view = WebView()
        view.urlChanged.connect(self._moved)
        view.began.connect(self._began)
        view.ended.connect(self._ended)
        view.logged.connect(self.console.add)
        view.refused.connect(self._workbench.toast)
        self._notice.hide()
        self._stage.addWidget(view, 1)
        self._set_width(self._device)
        self.setFocusProxy(view)
        if had_keyboard:
            view.setFocus()
        return view

    def _set_width(self, device: str) -> None:
        self._device = device
        self._width.set_label("" if device == "Full" else f"{device} {WIDTHS[device]}")
        if self.view:
            self.view.setMaximumWidth(WIDTHS[device])
        self.changed.emit()

    def _moved(self, url: QUrl) -> None:
        if url.scheme() not in ("http", "https"):
            return
        for port, forward in self._forwards.items():
            if local_port(url.toString()) == forward.port:
                url.setPort(port)
                break
        self.url = url.toString()
        if not self.address.isModified():
            self.address.setText(self.url)
        self.changed.emit()

    def _began(self) -> None:
        self.loading = True
        is_local = local_port(self.url) is not None
        self.console.begin_page(self._reachable().toString() if is_local else None)

    def _ended(self, problem: str, may_return: bool) -> None:
        self.loading, self.problem = False, problem
        again = may_return and local_port(self.url) is not None
        advice = "Trying again until the server is back." if again else "Reload to try again."
        self._notice.setText(f"{problem}\n{advice}")
        self._notice.setVisible(bool(problem))
        if self.view:
            self.view.setVisible(not problem)
        if again:
            self._retry.start()
        self._remember_text()

    def _try_again(self) -> None:
        if self.problem and not self.loading:
            self.load(self.url)

    def _remember_text(self) -> None:
        if not self.problem:
            self.read_text(lambda text: setattr(self, "_text", text))

    def _show_errors(self) -> None:
        lines = self.console.errors()
        self.errors.setVisible(bool(lines))
        self.ask.setEnabled(bool(lines))
        self.errors.set_label(str(len(lines)))
        self.errors.setToolTip(tooltip("\n".join([*lines[-3:], "Click to open the console"])))
        self.changed.emit()
