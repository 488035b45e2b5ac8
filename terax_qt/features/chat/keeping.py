"""Brings back a space's open chat, and what was typed for it, after a restart."""

from terax_qt.agent.messages import MessageDraft
from terax_qt.features.chat.composer.composer import Composer
from terax_qt.features.chat.session import ChatController
from terax_qt.services.store.chats import ChatInfo, Chats
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

_CHAT, _DRAFT = "chat", "chat draft"


def keep_across_restarts(
    window: Window, space: Space, session: ChatController, composer: Composer
) -> None:
    workbench, field = window.workbench, composer.field

    def reopen(stored: ChatInfo) -> None:
        # Meanwhile, the user may have begun another chat.
        if space.kept.get(_CHAT) == stored.id and stored.host == space.host.name:
            session.open(stored)

    def keep_chat() -> None:
        window.keep(space, _CHAT, session.stored_id)

    if draft := space.kept.get(_DRAFT):
        composer.restore(MessageDraft(draft))
    if id := space.kept.get(_CHAT):
        chats = Chats(workbench.database)
        workbench.tasks.run(lambda _: chats.get(id), reopen, lambda _: keep_chat(), owner=session)
    session.changed.connect(keep_chat)
    session.replaced.connect(keep_chat)
    field.textChanged.connect(lambda: window.keep(space, _DRAFT, field.toPlainText()))
