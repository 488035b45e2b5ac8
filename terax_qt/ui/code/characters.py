"""Makes characters visible that a font would draw as nothing, or that reorder their neighbours."""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Sequence

from pyside6_scintilla import Scintilla, ScintillaEdit

from terax_qt.services.files.encodings import STRAY_BYTES

RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
# Unicode's default ignorable code points and annotation marks, less the joiners below.
_INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0d\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"
# Emoji and many scripts need joiners. One after ASCII (but for a keycap), or a heap, joins nothing.
IDLE_JOINERS = re.compile(f"(?<![^\0-\x7f])[{_JOINERS}]+(?!\u20e3)|[{_JOINERS}]{{3,}}")
NEEDS_OVERLAY = re.compile(f"[{RIGHT_TO_LEFT}{_JOINERS}]")
_IS_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_SPECIAL = re.compile(f"[{_INVISIBLE}{RIGHT_TO_LEFT}{chr(STRAY_BYTES[0])}-{chr(STRAY_BYTES[-1])}]")
_LEFT_TO_RIGHT_MARK = "\u200e"
_PAGE = 256
_PLAIN = Scintilla.RepresentationAppearance.Plain


class Representations:
    """Tells one view what to draw for special characters, as they first come into sight."""

    def __init__(self, view: ScintillaEdit) -> None:
        self._view = view
        self._pages: set[int] = set()
        self._ligatures = True

    def cover(self, texts: Sequence[str]) -> None:
        """Register a page of code points at a time, because each change rewraps the document."""
        found = {each for text in texts for each in _SPECIAL.findall(text)}
        if pages := {ord(each) // _PAGE for each in found} - self._pages:
            self._pages |= pages
            for page in pages:
                characters = "".join(map(chr, range(page * _PAGE, (page + 1) * _PAGE)))
                for character in _SPECIAL.findall(characters):
                    self._represent(character)
            self._lay_out_again()

    def set_ligatures(self, wanted: bool) -> None:
        """Scintilla has no font features, but it draws each represented character by itself."""
        if wanted == self._ligatures:
            return
        self._ligatures = wanted
        for character in string.punctuation:
            if wanted:
                self._view.clearRepresentation(character)
            else:
                self._view.setRepresentation(character, character)
                self._view.setRepresentationAppearance(character, _PLAIN)
        self._lay_out_again()

    def _represent(self, character: str) -> None:
        view, code = self._view, ord(character)
        if code in STRAY_BYTES:
            view.setRepresentation(character, f"x{code & 0xFF:02X}")
        elif _IS_INVISIBLE.match(character):
            view.setRepresentation(character, f"U+{code:04X}")
        else:  # a transparent cell as wide as the letter, which `bidi.py` paints over
            letter = "" if unicodedata.category(character) == "Mn" else character
            view.setRepresentation(character, _LEFT_TO_RIGHT_MARK + letter + _LEFT_TO_RIGHT_MARK)
            view.setRepresentationAppearance(character, _PLAIN)
            view.setRepresentationColour(character, 0)

    def _lay_out_again(self) -> None:
        self._view.setControlCharSymbol(0)  # its value already; this drops the cached layouts
