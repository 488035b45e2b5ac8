"""Lines and their endings. Only CR, LF and CRLF end a line, unlike in `str.splitlines`."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

ENDING = re.compile(r"\r\n|\r|\n")
# Past this many line pairs the differing middle is one change: comparing is quadratic.
_MAX_COMPARED = 10**10


class LineChange(NamedTuple):
    """A range of old lines, and the range of new lines that replaces it."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def split_lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def count_endings(text: str) -> dict[str, int]:
    if "\r" not in text:
        return {"\n": text.count("\n"), "\r\n": 0, "\r": 0}
    pairs = text.count("\r\n")
    return {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}


def line_ending(text: str) -> str:
    counts = count_endings(text)
    return max(counts, key=counts.__getitem__)


def keep_line_endings(original: str, edited: str, default: str | None = None) -> str:
    """`edited`, each line ending as the line of `original` that it keeps or replaces did.

    Where `original` has no line ending to go by, use `default`, or leave `edited` as it is.
    """
    used = [ending for ending, count in count_endings(original).items() if count]
    if len(used) <= 1:
        ending = used[0] if used else default
        return ENDING.sub(ending, edited) if ending else edited
    old, new = ENDING.split(original), ENDING.split(edited)
    old_endings = ENDING.findall(original)
    old_endings.append(old_endings[-1])
    endings: list[str] = []
    kept_from = 0
    for change in changed_lines(old, new):
        endings += old_endings[kept_from : change.old_start]
        last = max(change.old_end - 1, 0)
        for offset in range(change.new_end - change.new_start):
            endings.append(old_endings[min(change.old_start + offset, last)])
        kept_from = change.old_end
    endings += old_endings[kept_from:]
    endings[-1] = ""
    for index in range(1, len(new)):
        # CR, an empty line and LF would read as one CRLF, and the line would be gone.
        if not new[index] and endings[index - 1 : index + 1] == ["\r", "\n"]:
            endings[index] = "\r\n"
    return "".join(line + ending for line, ending in zip(new, endings, strict=True))


def changed_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[LineChange]:
    """The runs of lines that differ, in order."""
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[-1 - i] != new[-1 - i]), shorter - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if min(len(old), len(new)) <= 1 or len(old) * len(new) > _MAX_COMPARED:
        if old or new:
            yield LineChange(head, head + len(old), head, head + len(new))
        return
    from rapidfuzz.distance import Levenshtein

    numbers: dict[str, int] = {}
    sides = [[numbers.setdefault(line, len(numbers)) for line in side] for side in (old, new)]
    for step in Levenshtein.opcodes(sides[0], sides[1], score_hint=64):
        if step.tag != "equal":
            bounds = (step.src_start, step.src_end, step.dest_start, step.dest_end)
            yield LineChange(*(head + bound for bound in bounds))
