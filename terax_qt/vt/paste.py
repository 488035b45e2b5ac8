"""Pasted text, made unable to pass for keys."""

import re

PASTE_START = b"\x1b[200~"
PASTE_END = b"\x1b[201~"
_C0_CONTROLS = bytes(code for code in (*range(32), 127) if code not in b"\t\r\n")
_C1_CONTROLS = re.compile(b"\xc2[\x80-\x9f]")


def paste_body(text: str) -> bytes:
    """Clean text for pasting.

    Without control characters, so it cannot close its bracket; line ends become Enter.
    """
    data = _C1_CONTROLS.sub(b"", text.encode(errors="replace")).translate(None, _C0_CONTROLS)
    return data.replace(b"\r\n", b"\r").replace(b"\n", b"\r")


def runs_on_paste(text: str) -> bool:
    """Whether a shell without bracketed paste would take it for Enter somewhere."""
    return "\n" in text or "\r" in text
