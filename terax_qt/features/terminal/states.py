"""How each state of a terminal's program is shown, the most pressing first."""

from typing import NamedTuple

from terax_qt.ui.theme import Tone


class Look(NamedTuple):
    """The words, icon and colour of one state."""

    words: str
    icon: str
    tone: Tone


LOOKS = {
    "attention": Look("needs attention", "hand-waving", "warning"),
    "failed": Look("failed", "x-circle", "error"),
    "finished": Look("finished", "check-circle", "success"),
    "message": Look("has a message", "bell-ringing", "accent"),
    "working": Look("working", "spinner-gap", "accent"),
    "idle": Look("", "robot", "muted"),
}
