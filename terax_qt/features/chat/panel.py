"""The right-hand panel. Each space has its own chats, which go on while the space is hidden."""

from PySide6.QtWidgets import QApplication, QStackedWidget

from terax_qt.features.chat.links import OPEN_CHATS, Links
from terax_qt.features.chat.open_chats import OpenChats
from terax_qt.features.chat.view import ChatView
from terax_qt.services.store.chats import ChatInfo
from terax_qt.ui.agents import AgentReport
from terax_qt.ui.pane import Unfinished
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window


class ChatPanel(QStackedWidget):
    """Shows the chats of the space in front."""

    def __init__(self, window: Window, links: Links) -> None:
        super().__init__(window.body.right.stack)  # a later parent would restyle every child
        self._window, self._links = window, links
        self._spaces: dict[Space, OpenChats] = {}
        self._activity = ""
        window.unfinished_work.append(self._unfinished)
        window.layout_changed.connect(self._follow_space)
        window.workbench.window_closing.connect(self._window_closing)
        links.panels[window] = self
        self._follow_space()

    @property
    def chats(self) -> OpenChats:
        self._follow_space()
        return self._spaces[self._window.space]

    @property
    def view(self) -> ChatView:
        return self.chats.front

    def reports(self) -> list[AgentReport]:
        return [report for chats in self._spaces.values() for report in chats.reports()]

    def reveal_stored(self, chat_id: str) -> bool:
        """Bring that chat to the front, if it is open here."""
        for chats in self._spaces.values():
            for view in chats.views:
                if view.session.stored_id == chat_id:
                    chats.reveal(view)
                    return True
        return False

    def _show(self, stored: ChatInfo | None) -> None:
        if not (stored and any(it.reveal_stored(stored.id) for it in self._links.panels.values())):
            self.chats.open(stored)

    def _follow_space(self) -> None:
        window = self._window
        for space in window.spaces:
            if space not in self._spaces and (space is window.space or OPEN_CHATS in space.kept):
                chats = self._spaces[space] = OpenChats(self, window, space, self._links)
                chats.activity_changed.connect(self._announce)
                chats.show_requested.connect(self._show)
                self.addWidget(chats)
        if (front := self._spaces.get(window.space)) and self.focusProxy() is not front:
            self.setCurrentWidget(front)
            self.setFocusProxy(front)
        for gone in [each for each in self._spaces if each not in window.spaces]:
            chats = self._spaces.pop(gone)
            chats.end()
            chats.deleteLater()
            self._announce()

    def _unfinished(self) -> list[Unfinished]:
        return [
            Unfinished("agent", f"{space.title()}: {view.activity}")
            for space, chats in self._spaces.items()
            for view in chats.views
            if view.activity
        ]

    def _announce(self) -> None:
        states = {view.activity for chats in self._spaces.values() for view in chats.views}
        activity = next((state for state in ("waiting", "working") if state in states), "")
        if activity != self._activity:
            self._activity = activity
            self._links.activity_changed.emit(self._window, activity)
            if activity == "waiting" and not self._window.isActiveWindow():
                QApplication.alert(self._window)

    def _window_closing(self, window: Window) -> None:
        if window is self._window:
            self._links.panels.pop(window, None)
            for chats in self._spaces.values():
                chats.end()
