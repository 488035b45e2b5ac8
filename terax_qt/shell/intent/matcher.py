"""Finds the templates whose patterns account for every token of a phrase.

A pattern is a set of groups. The words of a group stand in order; the groups, the template's
limits and filler words may stand in any order. A token that is left over rules the pattern out.
"""

from collections.abc import Iterator
from typing import NamedTuple

from terax_qt.shell.intent import values
from terax_qt.shell.intent.grammar import Element, Group, Pattern, Template
from terax_qt.shell.intent.phrase import Phrase

Slots = frozenset[tuple[str, object]]
Spans = dict[tuple[int, Slots], int]  # the least doubt, by end and slots
# A word that a pattern names counts for more than one that is passed over, or met by a limit.
_FILLER, _LIMIT = 2, 1
_MAX_STEPS = 50_000
_MAX_DEPTH = 8
_NO_SLOTS: Slots = frozenset()


class Match(NamedTuple):
    """A template that fits a phrase, with the values of its slots."""

    doubt: int
    template: Template
    slots: dict[str, object]


class _TooTangled(Exception):
    pass


def matches(phrase: Phrase) -> list[Match]:
    """List the matching templates, the least doubtful first, then the earlier."""
    matcher = _Matcher(phrase)
    try:
        found = [
            Match(doubt, template, dict(slots))
            for template in phrase.library.templates
            for pattern in template["say"]
            for slots, doubt in matcher.cover(pattern, template["limits"]).items()
        ]
    except _TooTangled:
        return []
    return sorted(found, key=lambda match: match.doubt)


class _Matcher:
    def __init__(self, phrase: Phrase) -> None:
        self._phrase = phrase
        self._known: dict[tuple[Group | Element, int], Spans] = {}
        self._steps = self._depth = 0

    def cover(self, pattern: Pattern, limits: str) -> dict[Slots, int]:
        phrase = self._phrase
        for group in pattern:
            for kind, _, choices, optional in group:
                if kind == "word" and not optional and phrase.present.isdisjoint(choices):
                    return {}
        needed = sum(1 << n for n, group in enumerate(pattern) if not all(e[3] for e in group))
        groups = [(group, 1 << n, 0) for n, group in enumerate(pattern)]
        groups += [(group, 0, _LIMIT) for group in phrase.library.limits.get(limits, ())]
        # For each position: the least doubt, by the groups used and the slots filled up to it.
        reached: list[Spans] = [{} for _ in range(phrase.size + 1)]
        reached[0][0, _NO_SLOTS] = 0
        for start in range(phrase.size):
            for (used, slots), doubt in reached[start].items():
                for end in phrase.ends(start, "filler"):
                    self._keep(reached[end], (used, slots), doubt + _FILLER)
                for group, bit, price in groups:
                    if used & bit and not _is_one_word(group):
                        continue
                    for (end, more), added in self._run(group, start).items():
                        if end > start and (both := _merge(slots, more)) is not None:
                            self._keep(reached[end], (used | bit, both), doubt + added + price)
        whole = sorted(reached[-1].items(), key=lambda each: -each[1])
        return {slots: doubt for (used, slots), doubt in whole if used and used & needed == needed}

    def _run(self, group: Group, start: int) -> Spans:
        if (group, start) not in self._known:
            spans: Spans = {(start, _NO_SLOTS): 0}
            for element in group:
                spans = self._extend(spans, element, start)
                if not spans:
                    break
            self._known[group, start] = spans
        return self._known[group, start]

    def _extend(self, spans: Spans, element: Element, start: int) -> Spans:
        longer = dict(spans) if element[3] else {}
        for (position, slots), doubt in spans.items():
            for begin, skipped in (
                self._past_fillers(position) if position > start else [(start, 0)]
            ):
                for (end, more), added in self._read(element, begin).items():
                    if (both := _merge(slots, more)) is not None:
                        self._keep(longer, (end, both), doubt + skipped + added)
        return longer

    def _past_fillers(self, start: int) -> list[tuple[int, int]]:
        doubts = {start: 0}
        for position in range(start, self._phrase.size):
            for end in self._phrase.ends(position, "filler") if position in doubts else ():
                doubts.setdefault(end, doubts[position] + _FILLER)
        return list(doubts.items())

    def _read(self, element: Element, start: int) -> Spans:
        if (element, start) not in self._known:
            spans: Spans = {}
            for end, slots, doubt in self._readings(element, start):
                self._keep(spans, (end, slots), doubt)
            self._known[element, start] = spans
        return self._known[element, start]

    def _readings(self, element: Element, start: int) -> Iterator[tuple[int, Slots, int]]:
        phrase = self._phrase
        kind, slot, choices, _ = element
        if kind == "end" and start == phrase.size:
            yield start, _NO_SLOTS, 0
        elif kind == "word":
            for choice in choices:
                slots = frozenset({(slot, values.Meaning(choice))}) if slot else _NO_SLOTS
                yield from ((end, slots, 0) for end in phrase.ends(start, choice))
        elif kind == "part" and self._depth < _MAX_DEPTH:
            self._depth += 1
            runs = [self._run(group, start) for group in phrase.library.parts[choices[0]]]
            self._depth -= 1
            yield from ((*key, doubt) for run in runs for key, doubt in run.items())
        elif kind == "value":
            if choices[0].startswith("*"):
                readings = iter(values.with_ending(phrase, start, choices))
            else:
                readings = iter(values.READERS[choices[0]](phrase, start))
            yield from ((end, frozenset({(slot, value)}), doubt) for end, value, doubt in readings)

    def _keep(self, spans: Spans, key: tuple[int, Slots], doubt: int) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise _TooTangled
        spans[key] = min(doubt, spans.get(key, doubt))


def _is_one_word(group: Group) -> bool:
    """It may be said twice: "show me which", 查看…有哪些."""
    return len(group) == 1 and group[0][0] == "word"


def _merge(slots: Slots, more: Slots) -> Slots | None:
    """Join two sets of slots, or return None when both fill the same one."""
    if not (slots and more):
        return slots or more
    return slots | more if dict(slots).keys().isdisjoint(dict(more)) else None
