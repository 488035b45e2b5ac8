"""The agent's cards, lent out for the questions of MCP clients."""

from collections.abc import Callable
from typing import Any

from terax_qt.agent.approval import ProposedChange, Request
from terax_qt.features.chat.cards import ApprovalCard, Card, ReviewCard
from terax_qt.hosts.base import Host
from terax_qt.ui.workbench import Window


def outside_card(
    window: Window,
    host: Host,
    question: Request | list[ProposedChange],
    answer: Callable[[Any], None],
) -> Card:
    if isinstance(question, Request):
        return ApprovalCard(window, host, question, answer)
    return ReviewCard(window, window.space, question, answer)
