"""Ranks definitions by use. As a program, it reads the arguments of `draw_map`, marshalled."""

import marshal
import math
import re
import sys
import time
from collections import Counter
from collections.abc import Iterable

from terax_qt.services.search.symbols import Symbol, definitions

Source = tuple[str, str, bytes]  # name, extension, content
SIDELINE = re.compile(r"(?:^|[/_.])(?:tests?|spec|vendor|examples?|fixtures?|min)(?:[/_.]|$)")
_IDENTIFIER = re.compile(rb"[A-Za-z_]\w{2,}")
_MAX_PER_FILE = 12
ALWAYS_READ = 20


def draw_map(sources: Iterable[Source], characters: int, seconds: float) -> str:
    """Render the map of as many sources as the time limit allows."""
    deadline = time.monotonic() + seconds
    in_time = (
        each
        for count, each in enumerate(sources)
        if count < ALWAYS_READ or time.monotonic() < deadline
    )
    return Ranking(in_time).render(characters)


class Ranking:
    """Orders a repository's definitions by how much the other files use them."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.symbols: dict[str, list[Symbol]] = {}
        self._words: dict[str, set[bytes]] = {}
        for name, extension, source in sources:
            self.symbols[name] = definitions(source, extension)
            self._words[name] = set(_IDENTIFIER.findall(source))

    def render(self, characters: int) -> str:
        chosen: dict[str, set[Symbol]] = {}
        for path, symbol in self._ranked():
            shown = chosen.get(path, set())
            added = {item for item in (symbol, symbol.parent) if item} - shown
            cost = sum(len(item.signature) + 5 for item in added) + (0 if shown else len(path) + 1)
            if cost <= characters and len(shown) < _MAX_PER_FILE:
                characters -= cost
                chosen[path] = shown | added
        lines = []
        for path, shown in sorted(chosen.items()):
            lines.append(path)
            for symbol in sorted(shown, key=lambda item: item.line):
                lines.append(("    " if symbol.parent else "  ") + symbol.signature)
        return "\n".join(lines)

    def _ranked(self) -> list[tuple[str, Symbol]]:
        """Rank the definitions by use.

        A use counts in a file that also names the module or class: `get` alone says nothing.
        """
        names = {symbol.name.encode() for found in self.symbols.values() for symbol in found}
        names |= {word for path in self.symbols for word in _module_words(path)}
        users: dict[bytes, set[str]] = {name: set() for name in names}
        for path, words in self._words.items():
            for word in words & names:
                users[word].add(path)
        defined = Counter(symbol.name for found in self.symbols.values() for symbol in found)
        scores = {}
        for path, found in self.symbols.items():
            importers = set().union(*(users[word] for word in _module_words(path)))
            for symbol in found:
                near = users[symbol.parent.name.encode()] if symbol.parent else importers
                uses = len(users[symbol.name.encode()] & near - {path})
                score = (0.1 + math.log1p(uses)) / math.sqrt(defined[symbol.name])
                minor = symbol.name.startswith("_") or SIDELINE.search(path)
                scores[path, symbol] = score * (0.05 if minor else 0.6 if symbol.parent else 1)
        return sorted(scores, key=lambda key: -scores[key])


def _module_words(path: str) -> list[bytes]:
    """The file's name, or its folder's where that is what importers write."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    is_package = stem in ("__init__", "index") or name.endswith(".go")
    return _IDENTIFIER.findall((folders[-1] if folders and is_package else stem).encode())[-1:]


if __name__ == "__main__":
    sys.stdout.buffer.write(draw_map(*marshal.loads(sys.stdin.buffer.read())).encode())
