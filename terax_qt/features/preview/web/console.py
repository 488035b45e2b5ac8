"""A page's console: its messages, with positions that lead to the sources."""

import re
from collections import deque
from dataclasses import dataclass
from functools import partial
from html import escape
from urllib.parse import quote

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser, QWidget

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.services.servers.source_maps import SourceMaps
from terax_qt.ui.widgets import STRETCH, IconButton, Label, Surface, column, restyle, row
from terax_qt.ui.workbench import Workbench

MAX_MESSAGES, MAX_MESSAGE_LENGTH = 500, 2000
REDRAW_MS = 150
_POSITION = re.compile(r"(?<![^\s(])((?!https?:)[^\s()]+\.\w+:\d+(?::\d+)?)(?=[\s)]|$)")


@dataclass
class _Entry:
    """One entry of the console."""

    level: str
    text: str


class Console(Surface):
    """Keeps the latest messages, and shows them while it is open."""

    errors_changed = Signal()

    def __init__(self, workbench: Workbench, host: Host, *buttons: QWidget) -> None:
        self.view = QTextBrowser(openLinks=False)
        self.view.setAccessibleName("Console")
        self.view.setPlaceholderText("The page has logged nothing.")
        restyle(self.view, mono=True)
        own = (
            IconButton("trash", "Clear", self.clear),
            IconButton("x", "Hide the console", self.hide),
        )
        bar = row(
            Label("Console", "muted", "small"), STRETCH, *buttons, *own, margins=(10, 2, 4, 2)
        )
        super().__init__("background", column(Surface("panel", bar, "bottom"), self.view))
        self._workbench, self._host = workbench, host
        self._messages = deque[_Entry](maxlen=MAX_MESSAGES)
        self._maps: SourceMaps | None = None
        self._untranslated = 0
        self._due = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._due.timeout.connect(self._draw)
        self.view.anchorClicked.connect(self._open)
        workbench.themes.changed.connect(self._draw)
        self.hide()

    def errors(self) -> list[str]:
        return [each.text for each in self._messages if each.level == "error"]

    def text(self) -> str:
        return "\n".join(f"[{each.level}] {each.text}" for each in self._messages)

    def begin_page(self, local_url: str | None) -> None:
        """Only a server on this machine is asked for its source maps."""
        self._maps = SourceMaps(local_url) if local_url else None
        self.clear()

    def clear(self) -> None:
        self._messages.clear()
        self._changed("error")

    def add(self, level: str, text: str) -> None:
        self._messages.append(message := _Entry(level, text[:MAX_MESSAGE_LENGTH]))
        self._changed(level)
        if (maps := self._maps) and self._untranslated < MAX_MESSAGES:
            self._untranslated += 1
            then = partial(self._translated, message)
            self._workbench.tasks.run(
                lambda _: maps.translate(message.text), then, owner=self, lane=self
            )

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _translated(self, message: _Entry, text: str) -> None:
        self._untranslated -= 1
        message.text = text
        self._changed(message.level)

    def _changed(self, level: str) -> None:
        if self.isVisible() and not self._due.isActive():
            self._due.start()
        if level == "error":
            self.errors_changed.emit()

    def _draw(self) -> None:
        if not self.isVisible():
            return
        theme, bar, rows = self._workbench.themes.current, self.view.verticalScrollBar(), []
        colours = {"error": theme.error, "warning": theme.warning}
        for message in self._messages:
            parts = _POSITION.split(message.text)
            parts[::2] = map(escape, parts[::2])
            parts[1::2] = (
                f'<a href="place:{quote(it)}" style="color:{theme.accent}">{escape(it)}</a>'
                for it in parts[1::2]
            )
            colour = colours.get(message.level, theme.foreground)
            style = f"white-space:pre-wrap;margin:3px;color:{colour}"
            rows.append(f'<p style="{style}">{"".join(parts)}</p>')
        position = None if bar.value() == bar.maximum() else bar.value()
        self.view.setHtml("".join(rows))
        bar.setValue(bar.maximum() if position is None else position)

    def _open(self, link: QUrl) -> None:
        place = re.fullmatch(r"(.*?):(\d+)(?::(\d+))?", link.path())
        assert place
        host, root = self._host, self._workbench.window_of(self).root
        path = host.paths.normpath(host.paths.join(root, place[1]))

        def find(_: object) -> None:
            if not host.stat(path):
                raise TeraxError(f"There is no {place[1]} in {root}")

        line, column = int(place[2]), int(place[3] or 0)
        show = partial(self._workbench.open_path, path, line, column, host=host, kind="editor")
        self._workbench.tasks.run(find, lambda _: show(), owner=self)
