"""A phrase with every meaning that the vocabulary gives to each run of its tokens."""

from collections.abc import Collection, Iterator
from functools import cached_property

from terax_qt.shell.intent.context import Context, Recent
from terax_qt.shell.intent.grammar import Library
from terax_qt.shell.intent.tokens import tokenize

_DESCRIBING = ("的", "了", "过")
_ARTICLES = ("the", "my", "a", "an", "的")


class Phrase:
    """The tokens of a request, with their possible meanings."""

    def __init__(self, text: str, library: Library, context: Context) -> None:
        self.library = library
        self.context = context
        self.tokens = tokenize(text)
        self.keys = tuple(token.key for token in self.tokens)
        self.size = len(self.tokens)
        # For each position, the ends of the words that start there, by meaning.
        self.meanings: list[dict[str, list[int]]] = [{} for _ in range(self.size + 1)]
        for start, key in enumerate(self.keys):
            for keys, meaning in library.words.get(key, ()):
                end = start + len(keys)
                describes = self.key(end) in _DESCRIBING and meaning in library.verbs
                if self.keys[start:end] == keys and not describes:
                    self.meanings[start].setdefault(meaning, []).append(end)
            if key == ",":
                self.meanings[start] |= {"filler": [start + 1], "and": [start + 1]}
        self.present = {meaning for found in self.meanings for meaning in found}

    @cached_property
    def names(self) -> Collection[str]:
        return self.context.names()

    @cached_property
    def recent(self) -> Recent:
        return self.context.recent()

    def key(self, position: int) -> str:
        return self.keys[position] if 0 <= position < self.size else ""

    def ends(self, position: int, *meanings: str) -> list[int]:
        return [end for meaning in meanings for end in self.meanings[position].get(meaning, ())]

    def family(self, position: int, prefix: str) -> Iterator[tuple[int, str]]:
        """The ends and names of meanings such as `kind:python`."""
        for meaning, ends in self.meanings[position].items():
            if meaning.startswith(prefix):
                yield from ((end, meaning[len(prefix) :]) for end in ends)

    def after_article(self, position: int) -> int:
        return position + (self.key(position) in _ARTICLES)

    def is_known(self, position: int) -> bool:
        """Whether the token is a word of the vocabulary by itself, kinds of file aside."""
        return any(
            position + 1 in ends and not meaning.startswith(("kind:", "noun:", "usual_", "="))
            for meaning, ends in self.meanings[position].items()
        )
