"""Fuzzy matching over a project's paths.

Scoring a path in Python is slow, so regular expressions first find the paths that match at all,
then the most promising few hundred of them. Only those are scored.
"""

import heapq
import re
import threading
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

from terax_qt.core.cancel import Cancel
from terax_qt.services.search.fuzzy_score import align, fold

MAX_QUERY = 300
# One call into `re` holds the interpreter lock; this many paths keep that near a millisecond.
CHUNK = 4096
PER_TIER = 80


class FuzzyMatch(NamedTuple):
    """A path, and the positions of the letters that matched."""

    path: str
    positions: tuple[int, ...]


class FuzzyIndex:
    """Searches a list of paths.

    Words of a query match in any order, each as a subsequence. Any thread may call.
    """

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._lock = threading.Lock()
        self._paths: list[str] = []
        self._folded: list[str] = []
        self._names: list[str] = []
        self._by_length: list[int] = []
        self._last_query = ""
        self._last_matching: Sequence[int] = ()
        self.add(paths)

    def __len__(self) -> int:
        return len(self._paths)

    def add(self, paths: Iterable[str]) -> None:
        added = list(paths)
        folded = [fold(path) for path in added]
        names = [path[path.rfind("/") + 1 :] for path in folded]
        with self._lock:
            self._paths += added
            self._folded += folded
            self._names += names

    def search(self, query: str, limit: int = 50, cancel: Cancel | None = None) -> list[FuzzyMatch]:
        cancel = cancel or Cancel()
        query = fold(unicodedata.normalize("NFC", query[:MAX_QUERY])).replace("\\", "/")
        terms = [term.removeprefix("./") or term for term in query.split()]
        with self._lock:
            matching = self._matching(terms, cancel)
            if not terms:
                return [FuzzyMatch(self._paths[index], ()) for index in matching[:limit]]
            candidates = self._promising(matching, terms, max(limit, PER_TIER), cancel)
            scored = [self._score(index, terms) for index in candidates]
        return [match for *_, match in heapq.nsmallest(limit, scored)]

    def _matching(self, terms: list[str], cancel: Cancel) -> Sequence[int]:
        """List the paths that match.

        Shortest first. A query that only grew looks at the last one's matches alone.
        """
        if len(self._by_length) < len(self._paths):
            self._by_length += range(len(self._by_length), len(self._paths))
            self._by_length.sort(key=list(map(len, self._paths)).__getitem__)
            self._last_query = ""
        query = " ".join(terms)
        narrows = self._last_query and query.startswith(self._last_query)
        matching = self._last_matching if narrows else self._by_length
        for term in terms:
            matching = list(_select(matching, self._folded, _subsequence(term), cancel))
        self._last_query, self._last_matching = query, matching
        return matching

    def _promising(
        self, matching: Sequence[int], terms: list[str], count: int, cancel: Cancel
    ) -> Iterable[int]:
        if len(matching) <= 3 * count:
            return matching
        found = set(matching[:count])
        last = terms[-1].rpartition("/")[2]
        named = list(islice(_select(matching, self._names, _subsequence(last), cancel), 50_000))
        found.update(named[:count])
        literal = re.escape(last)
        initials = "(?:.*?[^a-z0-9])??".join(map(re.escape, last[:6]))
        whole_terms = "".join(f"(?=.*{re.escape(term)})" for term in terms)
        for pool, texts, pattern in (
            (named, self._names, rf"{literal}(?:\.|$)"),
            (named, self._names, literal),
            (named, self._names, f".*{literal}"),
            (named, self._names, initials),
            (matching, self._folded, whole_terms),
        ):
            found.update(islice(_select(pool, texts, pattern, cancel), count))
        return found

    def _score(self, index: int, terms: list[str]) -> tuple[float, int, FuzzyMatch]:
        path, total = self._paths[index], 0.0
        positions: set[int] = set()
        for term in terms:
            score, places = align(path, self._folded[index], term)
            total += score
            positions.update(places)
        return -total, len(path), FuzzyMatch(path, tuple(sorted(positions)))


def _subsequence(term: str) -> str:
    return "".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, term))


def _select(pool: Sequence[int], texts: list[str], pattern: str, cancel: Cancel) -> Iterator[int]:
    matches = re.compile(pattern).match
    for start in range(0, len(pool), CHUNK):
        cancel.check()
        chunk = pool[start : start + CHUNK]
        yield from compress(chunk, map(matches, map(texts.__getitem__, chunk)))
