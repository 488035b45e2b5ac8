"""Shortens very long lines for showing: their changes stay, each with a little around it."""

from collections.abc import Iterator

from terax_qt.services.diff.hunks import Hunk
from terax_qt.services.files.long_lines import LONG_LINE_BYTES

CONTEXT, MAX_CHANGES, MAX_SHOWN = 40, 40, 8000
_PROBE, _REACH = 32, 8192


def abridged(
    old: list[str], new: list[str], hunks: list[Hunk]
) -> tuple[list[str], list[str]] | None:
    """None if no line is long. A long line is compared with the one at its place in the hunk."""
    if max(map(len, [*old, *new]), default=0) <= LONG_LINE_BYTES:
        return None
    short_old, short_new = (
        [
            _shortened(line, [(0, len(line))]) if len(line) > LONG_LINE_BYTES else line
            for line in lines
        ]
        for lines in (old, new)
    )
    for hunk in hunks:
        for a, b in zip(hunk.old, hunk.new, strict=False):
            if max(len(old[a]), len(new[b])) > LONG_LINE_BYTES:
                changes = list(_changes(old[a], new[b]))
                short_old[a] = _shortened(old[a], [(it.old_start, it.old_end) for it in changes])
                short_new[b] = _shortened(new[b], [(it.new_start, it.new_end) for it in changes])
    return short_old, short_new


def _changes(old: str, new: str) -> Iterator[Hunk]:
    """After each difference, look for a stretch of the old text a little further on in the new."""
    from rapidfuzz.distance import Postfix, Prefix

    a = b = 0
    for left in reversed(range(MAX_CHANGES)):
        same = Prefix.similarity(old[a:], new[b:])
        a, b = a + same, b + same
        for skip in (0, 4, 16, 64, 256, 1024, 4096) if left else ():
            probe = old[a + skip : a + skip + _PROBE]
            if (
                len(probe) == _PROBE
                and (at := new.find(probe, b, b + min(_REACH, 64 + 8 * skip))) >= 0
            ):
                yield Hunk(a, a + skip, b, at)
                a, b = a + skip, at
                break
        else:
            same = Postfix.similarity(old[a:], new[b:])
            if (a, b) != (len(old), len(new)):
                yield Hunk(a, len(old) - same, b, len(new) - same)
            return


def _shortened(line: str, changes: list[tuple[int, int]]) -> str:
    body, pieces, done, room = line.rstrip("\r\n"), list[str](), 0, MAX_SHOWN
    for start, end in [*changes, (len(body), len(body))]:
        start, end = min(start, len(body)), min(end, len(body))
        if (same := start - done) > 3 * CONTEXT:
            gap = f"⟨{same - 2 * CONTEXT:,} equal characters⟩"
            pieces += body[done : done + CONTEXT], gap, body[start - CONTEXT : start]
        else:
            pieces.append(body[done:start])
        shown = min(end - start, max(room, CONTEXT))
        pieces.append(body[start : start + shown])
        if hidden := end - start - shown:
            pieces.append(f"⟨{hidden:,} more characters are not shown⟩")
        done, room = end, room - shown
    return "".join(pieces) + line[len(body) :]
