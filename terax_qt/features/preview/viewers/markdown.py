"""Rendered Markdown. A text document runs no scripts, and this one fetches nothing itself."""

import contextlib
import html
import re
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from terax_qt.core.errors import TeraxError
from terax_qt.features.preview import suffixes
from terax_qt.features.preview.viewers import markup
from terax_qt.features.preview.viewers.file_pane import FilePane
from terax_qt.hosts.base import Host
from terax_qt.services.files import read_text
from terax_qt.ui.image_reader import image_reader
from terax_qt.ui.pane import State
from terax_qt.ui.widgets import Surface, column
from terax_qt.ui.workbench import Workbench

MAX_BYTES = 2 << 20
MAX_PICTURES, MAX_PICTURE_BYTES = 200, 32 << 20
MARGIN = 24
_PICTURE = re.compile(r"""<img\b[^<>]*>""", re.IGNORECASE)


class _Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.pictures: dict[str, QImage] = {}
        self.document().setDocumentMargin(MARGIN)

    def loadResource(self, _kind: int, name: QUrl | str) -> QImage:
        # Given nothing, Qt would look for the file by itself.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        return self.pictures.get(QUrl(name).toString(), blank)


class MarkdownPane(FilePane):
    """The tab that shows a Markdown file."""

    kind = "markdown"
    tab_icon = "book-open"

    def __init__(self, workbench: Workbench, host: Host, state: State) -> None:
        super().__init__(workbench, host, state)
        self.page = _Page()
        self.page.anchorClicked.connect(self._follow)
        self.setLayout(column(Surface("background", column(self.problem, self.page))))
        self.setFocusProxy(self.page)
        self._room, self._zoom = 600, 0
        workbench.themes.changed.connect(self.refresh)

    def text(self, everything: bool = False) -> str:
        return self.problem.text() or self.page.toPlainText()

    def selected_text(self) -> str:
        return self.page.textCursor().selection().toPlainText()

    def zoom(self, steps: int) -> None:
        self._zoom = min(max(self._zoom + steps, -4), 20) if steps else 0
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._room = max(self.width() - 3 * MARGIN, 100)
        if self.page.pictures:
            self._file_changed(self.file)

    def prepare(self, edited: str | None) -> Callable[[], object]:
        source = read_text(self.host, self.file, limit=MAX_BYTES).text if edited is None else edited
        if len(source) > MAX_BYTES:
            raise TeraxError(f"Markdown is rendered up to {MAX_BYTES >> 20} MB")
        pictures: dict[str, QImage] = {}
        page = markup.render(source, self.workbench.themes.current)
        return partial(self._display, _PICTURE.sub(partial(self._place, pictures), page), pictures)

    def _place(self, pictures: dict[str, QImage], tag: re.Match[str]) -> str:
        """A local picture, no wider than the page. Any other gives way to its description."""
        pairs = re.findall(r"""(\w+)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", tag[0])
        given = {key.lower(): html.unescape("".join(value)) for key, *value in pairs}
        picture, path = QImage(), self._local(given.get("src", ""))
        if path and len(pictures) < MAX_PICTURES:
            with contextlib.suppress(OSError, TeraxError):
                data = self.host.read_bytes(path, MAX_PICTURE_BYTES)
                with image_reader(data) as reader:
                    picture = reader.read()
        if picture.isNull():
            return f"[{html.escape(given.get('alt') or 'picture')}]"
        wanted = given.get("width", "")
        width = min(int(wanted[:5]) if wanted.isdecimal() else picture.width(), self._room)
        pixels = max(min(round(width * self.devicePixelRatio()), picture.width()), 1)
        name = f"picture:{len(pictures)}"
        pictures[name] = picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        return f'<img src="{name}" width="{width}">'

    def _local(self, link: str) -> str | None:
        # Two slashes of either kind would name another machine on Windows.
        name, paths = unquote(re.split("[?#]", link)[0]), self.host.paths
        if not name or re.match(r"[\w+.-]+:|[/\\]{2}", name):
            return None
        return paths.normpath(paths.join(paths.dirname(self.file), name))

    def _display(self, page: str, pictures: dict[str, QImage]) -> None:
        themes, bar = self.workbench.themes, self.page.verticalScrollBar()
        position, font = bar.value(), self.font()
        font.setPixelSize(themes.px(14 + self._zoom))
        document: QTextDocument = self.page.document()
        self.page.pictures = pictures
        document.clear()
        document.setDefaultFont(font)
        style = markup.style_sheet(themes.current, themes.monospace().family(), font.pixelSize())
        document.setDefaultStyleSheet(style)
        self.page.setHtml(page)
        if position:
            document.size()  # lays it all out, so that the bar reaches that far
            bar.setValue(position)

    def _follow(self, url: QUrl) -> None:
        if path := self._local(url.toString(QUrl.ComponentFormattingOption.FullyEncoded)):
            kind = "markdown" if path.lower().endswith(suffixes.MARKDOWN) else ""
            self.workbench.open_path(path, host=self.host, kind=kind)
        elif url.scheme():
            self.workbench.requests.open_url.emit(url.toString())
        else:
            self.page.scrollToAnchor(url.fragment())
