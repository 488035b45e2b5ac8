"""The marks that the scripts in `resources/shell/` send: `ESC ] 7717 ; SECRET ; KIND ; … BEL`.

Output cannot forge one, because it does not know the secret. The marks inside a prompt carry
none, since prompts get exported and printed; they only say where the prompt is on the screen.
After `standard`, OSC 133 says that instead.
"""

import os
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

OSC = 7717
MAX_TEXT_CHARS = 100_000
GUEST_VARIABLE = "LC_TERAX_QT"  # ssh and sudo pass LC_* on by default

Sender = Literal["own", "guest", "anyone"]
# How many fields stand between the kind and the text.
_SIGNED = {"prompt": 2, "start": 1, "guess": 1, "start-once": 1, "guess-once": 1, "eol": 0}
_UNSIGNED = {"top": 0, "input": 0, "more": 0, "standard": 0}


class Secrets(NamedTuple):
    """The tokens that prove a mark came from our shell integration."""

    own: str  # the pane's shell takes it out of the environment at once
    guest: str  # stays in the environment, for shells inside ssh, sudo or tmux

    @classmethod
    def new(cls) -> "Secrets":
        return cls(os.urandom(12).hex(), os.urandom(12).hex())


class Mark(NamedTuple):
    """One parsed mark."""

    sender: Sender
    kind: str
    text: str = ""  # a prompt's folder, a start's command, or how much of a prompt is redrawn
    status: int = 0  # of the command before
    machine: str = ""
    once: bool = False  # a start that may come again for the same line


def encode(secret: str, kind: str, *fields: object, text: str = "") -> bytes:
    """Write a mark as the scripts do."""
    words = OSC, secret, kind, *fields, quote(text, errors="replace")
    return f"\x1b]{';'.join(map(str, words))}\a".encode(errors="replace")


def parse(payload: bytes, secrets: Secrets) -> Mark | None:
    secret, _, rest = payload.decode(errors="replace").partition(";")
    kind, _, rest = rest.partition(";")
    senders: dict[str, Sender] = {secrets.own: "own", secrets.guest: "guest", "": "anyone"}
    count = (_SIGNED if secret else _UNSIGNED).get(kind)
    if secret not in senders or count is None:
        return None
    *fields, text = rest.split(";", count)
    try:
        status = int(fields[0][:20]) if count else 0
        machine = fields[1][:255] if count > 1 else ""
    except (IndexError, ValueError):
        return None
    kind, once, _ = kind.partition("-once")
    return Mark(senders[secret], kind, unquote(text[:MAX_TEXT_CHARS]), status, machine, bool(once))
