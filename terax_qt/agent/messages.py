"""A message of the user's, before the agent has taken it."""

import re
from typing import NamedTuple

from terax_qt.core.records import Attachment


class MessageDraft(NamedTuple):
    """Text and attachments, as they leave the composer."""

    text: str
    attachments: tuple[Attachment, ...] = ()

    @property
    def goal(self) -> str:
        """What follows `/team`. Empty for any other message."""
        found = re.fullmatch(r"/team\s+(.*)", self.text.strip(), re.DOTALL | re.IGNORECASE)
        return found[1] if found else ""
