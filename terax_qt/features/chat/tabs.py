"""The tabs that belong to a chat: its team's graph, and replays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from terax_qt.core.errors import TeraxError
from terax_qt.features.chat.session import ChatController
from terax_qt.services.store.chats import ChatInfo
from terax_qt.ui.pane import Pane
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

if TYPE_CHECKING:
    from terax_qt.features.chat.library import Library


class Tabs(QObject):
    """Opens a chat's team graph and replays."""

    def __init__(
        self, window: Window, space: Space, session: ChatController, library: Library
    ) -> None:
        super().__init__(session)
        self._window, self._space = window, space
        self._session, self._library = session, library
        self.graph: Pane | None = None
        session.planned.connect(self._planned)
        session.replaced.connect(self._replaced)
        window.workbench.window_closing.connect(self._window_closing)

    def show_graph(self) -> None:
        if not self._session.timeline.team.run:
            raise TeraxError("This chat has no team. Start one with /team and a goal.")
        if self.graph:
            self._window.workbench.reveal(self.graph)
        else:
            self._window.add_pane(self._new_graph())

    def replay(self, turn: int = 0) -> None:
        """Open a replay.

        The run of that turn, by default the latest. An empty chat offers the stored ones.
        """
        if (chat := self._session.chat) and self._session.timeline.entries:
            self._replay(chat.id, turn)
        else:
            self.replay_stored()

    def replay_stored(self) -> None:
        def picked(info: ChatInfo) -> None:
            self._replay(info.id, 0)

        self._library.pick("Choose a chat to replay", picked)

    def _replay(self, chat_id: str, turn: int) -> None:
        from terax_qt.features.chat.replay.pane import ReplayPane

        self._window.add_pane(ReplayPane(self._window.workbench, self._space.host, chat_id, turn))

    def _planned(self) -> None:
        if not self.graph:
            self._window.add_quietly(self._new_graph(), self._space)

    def _replaced(self) -> None:
        if self.graph and not self._session.timeline.team.run:
            self.graph.close_requested.emit()

    def _window_closing(self, window: Window) -> None:
        """The tab may have been moved to another window, and cannot outlive its chat."""
        if window is self._window and self.graph and self.graph.window() is not window:
            self.graph.close_requested.emit()

    def _new_graph(self) -> Pane:
        from terax_qt.features.chat.team.pane import TeamPane

        self.graph = TeamPane(self._window, self._space.host, self._session)
        self.graph.closed.connect(self._graph_closed)
        return self.graph

    def _graph_closed(self) -> None:
        self.graph = None
