"""The colours that a program sets, resets and asks for (OSC 4, 10 to 12, 104 and 110 to 112)."""

import re
from collections.abc import Iterator

from terax_qt.vt.grid import DEFAULT_PALETTE, Palette

_NAMED = {"10": 256, "11": 257, "12": 258}  # foreground, background and cursor, after the indexed
_DIGITS = "([0-9a-fA-F]{1,4})"
_SPEC = re.compile(f"rgb:{_DIGITS}/{_DIGITS}/{_DIGITS}|#((?:[0-9a-fA-F]{{3}}){{1,4}})")
_INDEXES = {str(index): index for index in range(256)}


class Colors:
    """Holds the palette, with the program's changes over the theme's colours."""

    def __init__(self) -> None:
        self._changed: dict[int, int] = {}
        self.set_theme(DEFAULT_PALETTE)

    def set_theme(self, theme: Palette) -> None:
        self.theme = theme
        self._update()

    def command(self, number: str, words: list[str]) -> Iterator[str]:
        """Yields the payloads of its answers."""
        if number == "104":
            for index in [_INDEXES.get(word, -1) for word in words if word] or range(256):
                self._changed.pop(index, None)
        elif number[:1] == "1" and number[1:] in _NAMED:
            self._changed.pop(_NAMED[number[1:]], None)
        elif number == "4":
            for name, spec in zip(words[::2], words[1::2], strict=False):
                if name in _INDEXES:
                    yield from self._set_or_tell(_INDEXES[name], spec, f"4;{name}")
        elif number in _NAMED:
            for name, spec in zip(list(_NAMED)[int(number) - 10 :], words, strict=False):
                yield from self._set_or_tell(_NAMED[name], spec, name)
        else:
            return
        self._update()

    def _set_or_tell(self, index: int, spec: str, name: str) -> Iterator[str]:
        if spec == "?":
            channels = self._table[index].to_bytes(3)
            yield f"{name};rgb:" + "/".join(f"{channel * 257:04x}" for channel in channels)
        elif found := _SPEC.fullmatch(spec):
            packed, size = found[4], len(found[4] or "") // 3
            parts = re.findall("." * size, packed) if packed else found.groups()[:3]
            levels = (round(int(part, 16) * 255 / (16 ** len(part) - 1)) for part in parts)
            self._changed[index] = self._table[index] = int.from_bytes(bytes(levels))

    def _update(self) -> None:
        defaults = (*self.theme.completed().indexed, *self.theme[:3])
        self._table = table = [self._changed.get(*entry) for entry in enumerate(defaults)]
        self.palette = Palette(table[256], table[257], table[258], tuple(table[:256]))
