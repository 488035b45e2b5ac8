"""What is stored with a space's layout, so that its open chats come back after a restart."""

import contextlib

import msgspec

from terax_qt.agent.events import Mode
from terax_qt.features.chat.links import OPEN_CHATS
from terax_qt.ui.space import Space
from terax_qt.ui.workbench import Window

_CHAT, _DRAFT = "chat", "chat draft"  # of the one in front


class KeptChat(msgspec.Struct, omit_defaults=True):
    """One open chat. It has no `id` before its first message."""

    id: str = ""
    draft: str = ""
    model: str = ""
    mode: Mode | None = None
    busy: bool = False


def kept_chats(space: Space) -> list[KeptChat]:
    """The one in front comes first."""
    found = [KeptChat()]
    with contextlib.suppress(msgspec.MsgspecError):
        found = msgspec.json.decode(space.kept.get(OPEN_CHATS, ""), type=list[KeptChat]) or found
    found[0].id, found[0].draft = space.kept.get(_CHAT, ""), space.kept.get(_DRAFT, "")
    return found


def keep_chats(window: Window, space: Space, front: KeptChat, *others: KeptChat) -> None:
    window.keep(space, _CHAT, front.id)
    window.keep(space, _DRAFT, front.draft)
    rest = [KeptChat(model=front.model, mode=front.mode, busy=front.busy), *others]
    window.keep(space, OPEN_CHATS, msgspec.json.encode(rest).decode() * (rest != [KeptChat()]))
