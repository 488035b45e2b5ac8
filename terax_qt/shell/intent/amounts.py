"""Numbers, sizes, ages and calendar periods, in English and Chinese."""

import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from terax_qt.shell.intent.phrase import Phrase

_ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: value for value, word in enumerate(_ENGLISH.split())}
_NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50, "hundred": 100}
_DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")} | {"两": 2}
_BYTES = {
    0: "b byte bytes 字节",
    1: "k kb kib kilobyte kilobytes",
    2: "m mb mib meg megs megabyte megabytes 兆",
    3: "g gb gib gig gigs gigabyte gigabytes",
    4: "t tb tib terabyte terabytes",
}
DAY = 24 * 60
_MINUTES = {
    1: "min mins minute minutes 分钟",
    60: "h hr hrs hour hours 小时 个小时",
    DAY: "d day days 天 日",
    7 * DAY: "week weeks 周 星期 个星期",
    30 * DAY: "month months 个月",
    365 * DAY: "year years 年",
}


class Size(NamedTuple):
    """An amount of data."""

    bytes: int

    def scaled(self) -> tuple[int, int]:
        """The count of the largest unit that divides it, and that unit's power of 1024."""
        power = next(p for p in (3, 2, 1, 0) if self.bytes % 1024**p == 0)
        return self.bytes // 1024**power, power

    def __str__(self) -> str:
        count, power = self.scaled()
        return f"{count} {('bytes', 'KB', 'MB', 'GB')[power]}"


class Age(NamedTuple):
    """A length of time."""

    minutes: int

    def __str__(self) -> str:
        length, unit = next(
            each
            for each in ((DAY, "day"), (60, "hour"), (1, "minute"))
            if self.minutes % each[0] == 0
        )
        count = self.minutes // length
        return f"{count} {unit}{'s' * (count != 1)}"


class Period(NamedTuple):
    """From one midnight to a later one or to now, each counted in days before today."""

    name: str
    start: int
    end: int | None

    def __str__(self) -> str:
        return self.name


def midnight(days_ago: int) -> str:
    """Write a day's start as find and git read it."""
    if days_ago < 2:
        return f"{('today', 'yesterday')[days_ago]} 00:00"
    year, month, day = time.localtime()[:3]
    noon = time.mktime((year, month, day - days_ago, 12, 0, 0, 0, 0, -1))
    return time.strftime("%Y-%m-%d 00:00", time.localtime(noon))


def number(phrase: Phrase, start: int) -> Iterator[tuple[int, int, int]]:
    key = phrase.key(start)
    if key.isdecimal() and len(key) < 10 and int(key):
        yield start + 1, int(key), 0
    elif _NUMBERS.get(key):
        yield start + 1, _NUMBERS[key], 0
    elif key in _DIGITS or key == "十":
        value, end = (_DIGITS[key], start + 1) if key in _DIGITS else (1, start)
        if phrase.key(end) == "十":
            units = _DIGITS.get(phrase.key(end + 1), 0)
            value, end = value * 10 + units, end + 1 + bool(units)
        # 一个 and 一次 are more often "a" than "one".
        yield from [(end, value, 6 if key == "一" else 0)] if value else []


def port(phrase: Phrase, start: int) -> Iterator[tuple[int, int, int]]:
    key = phrase.key(start).removeprefix(":")
    if key.isdecimal() and len(key) < 6 and 0 < int(key) < 65536:
        yield start + 1, int(key), 0


def mode(phrase: Phrase, start: int) -> Iterator[tuple[int, str, int]]:
    if len(key := phrase.key(start)) in (3, 4) and not key.strip("01234567"):
        yield start + 1, key, 0


def size(phrase: Phrase, start: int) -> Iterator[tuple[int, Size, int]]:
    for end, count, power in _measure(phrase, start, _BYTES):
        if count:
            yield end, Size(round(count * 1024**power)), 0


def age(phrase: Phrase, start: int) -> Iterator[tuple[int, Age, int]]:
    for end, count, minutes in _measure(phrase, start, _MINUTES):
        if count * minutes >= 1:
            yield end, Age(round(count * minutes)), 0
    # "In the last hour" and "older than a week"; a bare "last week" is the calendar's.
    if phrase.key(start - 1) in ("a", "an", "past") or phrase.key(start - 2) == "the":
        for end, minutes in _unit(phrase, start, _MINUTES):
            if not phrase.key(start).endswith("s"):
                yield end, Age(minutes), 0


def period(phrase: Phrase, start: int) -> Iterator[tuple[int, Period, int]]:
    for end, name in phrase.family(start, "period:"):
        if not (name.startswith("last") and phrase.key(start - 1) == "the"):
            yield end, _period(name), 0


def _period(name: str) -> Period:
    now = time.localtime()
    month_before = time.localtime(time.mktime((*now[:2], 0, 12, 0, 0, 0, 0, -1))).tm_mday
    spans = {
        "today": (0, None),
        "yesterday": (1, 0),
        "this_week": (now.tm_wday, None),
        "last_week": (now.tm_wday + 7, now.tm_wday),
        "this_month": (now.tm_mday - 1, None),
        "last_month": (now.tm_mday - 1 + month_before, now.tm_mday - 1),
        "this_year": (now.tm_yday - 1, None),
    }
    return Period(name.replace("_", " "), *spans[name])


def _measure(phrase: Phrase, start: int, units: dict[int, str]) -> Iterator[tuple[int, float, int]]:
    counts: list[tuple[int, float]] = [(end, value) for end, value, _ in number(phrase, start)]
    if phrase.key(start) == "半":
        counts.append((start + 1, 0.5))
    if found := re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?)([a-z]*)", phrase.key(start)):
        if not found[2]:
            counts = [(start + 1, float(found[1]))]
        for unit, names in units.items():
            if found[2] in names.split():
                yield start + 1, float(found[1]), unit
    for after, count in counts:
        yield from ((end, count, unit) for end, unit in _unit(phrase, after, units))


def _unit(phrase: Phrase, start: int, units: dict[int, str]) -> Iterator[tuple[int, int]]:
    for end in range(start + 1, min(start + 3, phrase.size) + 1):
        word = "".join(key or "\0" for key in phrase.keys[start:end])
        yield from ((end, unit) for unit, names in units.items() if word in names.split())
