"""The stored chats: open, search, rename, export and delete."""

import re
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from terax_qt.core.atomic import write_atomically
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.features.chat.session import ChatController
from terax_qt.hosts.base import shorten
from terax_qt.services.store.chats import ChatInfo, Chats
from terax_qt.ui import dialogs
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window


class Library:
    """Carries out the actions on stored chats."""

    def __init__(
        self, window: Window, session: ChatController, show: Callable[[ChatInfo | None], object]
    ) -> None:
        """`show` opens a stored chat, or a new one."""
        self._window, self._session, self._show = window, session, show
        self._tasks = window.workbench.tasks
        self._chats = Chats(window.workbench.database)
        self._search = Cancel()

    def new(self) -> None:
        self._show(None)

    def pick(
        self, title: str = "Search chats", then: Callable[[ChatInfo], object] | None = None
    ) -> Picker:
        project = cache(self._session.project_finder())

        def find(query: str) -> list[Item]:
            here, wanted = project(), " ".join(query.casefold().split())

            def rank(info: ChatInfo) -> tuple[bool, bool, bool]:
                title = info.title.casefold()
                return (info.host, info.root) != here, title != wanted, wanted not in title

            return [self._item(info, here) for info in sorted(self._chats.list(query), key=rank)]

        def search(query: str) -> None:
            self._search.cancel()
            self._search = self._tasks.run(
                lambda _: find(query), picker.set_items, owner=picker, lane=self
            )

        picker = Picker(
            self._window, title, then or self._show, on_query=search, empty="No chats found"
        )
        search("")
        return picker

    def rename(self) -> None:
        id = self._id()

        def save(title: str) -> None:
            if title := " ".join(title.split()):
                self._session.title = title
                self._session.changed.emit()
                self._tasks.run(lambda _: self._chats.rename(id, title), must_finish=True)

        dialogs.prompt(
            self._window, "Rename the chat", save, initial=self._session.title, accept="Rename"
        )

    def delete(self) -> None:
        id = self._id()

        def remove() -> None:
            self._session.open(then=lambda: self._chats.delete(id))

        dialogs.ask(
            self._window,
            "Delete this chat?",
            f"“{self._session.title}” cannot be brought back. Your files stay as they are.",
            dialogs.Choice("Delete", remove, "danger"),
        )

    def export(self) -> None:
        self._id()
        name = re.sub(r"\W+", "-", self._session.title.lower()).strip("-")[:50] or "chat"
        dialog = QFileDialog(self._window, "Export the chat", str(Path.home() / f"{name}.md"))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("md")
        dialog.fileSelected.connect(self.export_to)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def export_to(self, path: str) -> None:
        chat, title = self._session.chat, self._session.title

        def write(_: Cancel) -> None:
            from terax_qt.agent.export import to_markdown

            text = to_markdown(title, list(chat.events) if chat else [])
            write_atomically(path, text.encode(errors="replace"))

        toast = self._window.workbench.toast
        self._tasks.run(write, lambda _: toast(f"Exported to {path}", "success"), must_finish=True)

    def _id(self) -> str:
        if not (self._session.chat and self._session.timeline.entries):
            raise TeraxError("This chat is empty.")
        return self._session.chat.id

    def _item(self, info: ChatInfo, here: tuple[str, str]) -> Item:
        host = self._window.host
        if info.host != host.name:
            folder = f"{info.host}: {info.root}"
        else:
            folder = "" if (info.host, info.root) == here else shorten(host, info.root)
        when = time.strftime("%d %b, %H:%M", time.localtime(info.updated))
        return Item(info.title, info, folder, when, "chat-circle")
