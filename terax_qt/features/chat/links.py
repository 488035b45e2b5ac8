"""What the chat is given by the app, and what its parts in different places tell each other."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, Signal

if TYPE_CHECKING:
    from terax_qt.agent.window import CodingAgents, Preview
    from terax_qt.core.cancel import Cancel
    from terax_qt.ui.agents import AgentReport
    from terax_qt.ui.space import Space
    from terax_qt.ui.workbench import Window

    PreviewFor = Callable[[Window], Preview]
    CodingAgentsFor = Callable[[Window, Space, Cancel], CodingAgents]  # until that is cancelled

PANEL = "chat"
OPEN_CHATS = "open chats"  # a key of `Space.kept`


class AgentPanel(Protocol):
    """One window's chats, as those of another see them."""

    def reports(self) -> list[AgentReport]: ...
    def reveal_stored(self, chat_id: str) -> bool: ...


class Links(QObject):
    """The services and signals that the chat's widgets share."""

    activity_changed = Signal(object, str)  # a window, and "", "working" or "waiting"

    def __init__(
        self, parent: QObject, preview_for: PreviewFor, agents_for: CodingAgentsFor
    ) -> None:
        super().__init__(parent)
        self.panels: dict[Window, AgentPanel] = {}  # those that have been built
        self.preview_for, self.coding_agents_for = preview_for, agents_for
