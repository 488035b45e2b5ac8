"""Replaces text that a model quoted loosely: other indentation, blanks or quotation marks."""

import itertools
import re
from collections.abc import Callable, Sequence

from terax_qt.services.files.lines import ENDING, changed_lines, keep_line_endings, line_ending
from terax_qt.services.files.replace import ManyMatches, NoMatch, replace_text

_ALIKE = ("'‘’", '"“”', "-–—")
_PLAIN = str.maketrans({other: group[0] for group in (*_ALIKE, " \xa0") for other in group[1:]})
_BLANKS = "[ \t\xa0]"
_TAB_WIDTH = 4
_MAX_SHOWN_LINES = 30


def replace_loosely(text: str, old: str, new: str, replace_all: bool = False) -> str:
    """Replace `old`, or else its one near match, writing `new` in the file's own style.

    Raises `NoMatch` with the nearest lines, or `ManyMatches`.
    """
    try:
        return replace_text(text, old, new, replace_all).text
    except NoMatch:
        if not old.strip():
            raise
    given, wanted = _without_shared_margins(ENDING.split(old), ENDING.split(new))
    matches = list(re.finditer(_pattern(given), text))
    if len(matches) > 1:
        raise ManyMatches(
            f"The text to replace does not match exactly, and nearly matches {len(matches)} "
            "places. Quote it exactly, with more lines around it"
        )
    if not (matches and (replaced := _replace(text, matches[0], given, wanted)) is not None):
        raise NoMatch(f"The text to replace was not found.{_nearest_lines(text, given)}")
    return replaced


def _without_shared_margins(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Drop the blank lines at both ends of `old`, and those of `new` that mirror them."""
    for end in (0, -1):
        while not old[end].strip():
            del old[end]
            if new and not new[end].strip():
                del new[end]
    return old, new


def _pattern(lines: Sequence[str]) -> str:
    def loose(found: re.Match[str]) -> str:
        alike = next((group for group in _ALIKE if found[0] in group), None)
        return f"[{alike}]" if alike else f"{_BLANKS}++" if found[1] else re.escape(found[0])

    bodies = (re.sub(f"({_BLANKS}+)|.", loose, line.strip()) for line in lines)
    return rf"{_BLANKS}*+(?:\r\n|\r|\n){_BLANKS}*+".join(bodies)


def _replace(text: str, match: re.Match[str], given: list[str], wanted: list[str]) -> str | None:
    """None if the lines are nested otherwise than the file's, which would change their meaning."""
    start, end = match.span()
    line_start = max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1
    line_end = re.compile(rf"{_BLANKS}*+(?=[\r\n]|\Z)").match(text, end)
    end = line_end.end() if line_end else end
    whole = ENDING.split(text[line_start:end])
    # Models often start a quotation at the first word, whatever stands before it.
    starts_line = not text[line_start:start].strip()
    indent = _indenter(given, whole, wanted, text) if starts_line else None
    if indent:
        start = line_start
    elif not (indent := _indenter(given[1:], whole[1:], wanted[1:], text)):
        return None
    actual = ENDING.split(text[start:end])
    lines, position = [], 0
    for change in changed_lines(given, wanted):
        lines += actual[position : change.old_start]
        position = change.old_end
        replaced = actual[change.old_start : change.old_end]
        for offset, line in enumerate(wanted[change.new_start : change.new_end]):
            body = line.lstrip()
            if offset < len(replaced):
                body = _in_the_style_of(replaced[offset].lstrip(), body)
            continues = start > line_start and not lines
            lines.append(body if continues or not body else indent(_indentation(line)) + body)
    lines += actual[position:]
    if not wanted and start == line_start and (ending := ENDING.match(text, end)):
        end = ending.end()
    fitted = keep_line_endings(text[start:end], "\n".join(lines), line_ending(text))
    return text[:start] + fitted + text[end:]


def _indenter(
    given: Sequence[str], actual: Sequence[str], wanted: Sequence[str], text: str
) -> Callable[[str], str] | None:
    """What turns the model's indentation into the file's. None if no one rule does."""
    pairs = {(_width(a), _indentation(b)) for a, b in zip(given, actual, strict=True) if a.strip()}
    known = dict(ordered := sorted(pairs))
    widths = [_width(indentation) for _, indentation in ordered]
    if len(known) < len(pairs) or widths != sorted(set(widths)):
        return None
    if not known:
        return str
    levels = sorted({_width(line) for line in (*given, *wanted) if line.strip()})
    step = min((b - a for a, b in itertools.pairwise(levels)), default=_TAB_WIDTH)
    indents = "".join(known.values())
    uses_tabs = "\t" in indents if indents else text.count("\n\t") > text.count("\n  ")
    scale = _TAB_WIDTH / step if uses_tabs else 1
    if len(known) > 1:
        scale = (widths[-1] - widths[0]) / (ordered[-1][0] - ordered[0][0])

    def indent(indentation: str) -> str:
        if (width := _width(indentation)) in known:
            return known[width]
        nearest = min(known, key=lambda other: abs(other - width))
        size = max(_width(known[nearest]) + round((width - nearest) * scale), 0)
        return "\t" * (size // _TAB_WIDTH) + " " * (size % _TAB_WIDTH) if uses_tabs else " " * size

    return indent


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _width(line: str) -> int:
    return len(_indentation(line).expandtabs(_TAB_WIDTH))


def _in_the_style_of(old: str, new: str) -> str:
    """`new`, with `old`'s own quotation marks and dashes wherever the two say the same."""
    from rapidfuzz.distance import Levenshtein

    steps = Levenshtein.opcodes(old.translate(_PLAIN), new.translate(_PLAIN))
    return "".join(
        old[it.src_start : it.src_end] if it.tag == "equal" else new[it.dest_start : it.dest_end]
        for it in steps
    )


def _nearest_lines(text: str, given: Sequence[str]) -> str:
    from rapidfuzz import fuzz, process

    lines = ENDING.split(text)
    bodies, quoted = [line.strip()[:500] for line in lines], [line.strip()[:500] for line in given]
    anchors = sorted(range(len(quoted)), key=lambda index: -len(quoted[index]))[:4]
    starts = {
        max(number - index, 0)
        for index in anchors
        for _, _, number in process.extract(quoted[index], bodies, scorer=fuzz.ratio, limit=3)
    }

    def likeness(start: int) -> float:
        return fuzz.ratio("\n".join(quoted), "\n".join(bodies[start : start + len(quoted)]))

    if likeness(best := max(sorted(starts), key=likeness)) < 50:
        return " Nothing in the file is like it. Read the file again"
    shown = range(max(best - 1, 0), min(best + min(len(given), _MAX_SHOWN_LINES) + 1, len(lines)))
    return " The nearest lines are:\n" + "\n".join(f"{at + 1}\t{lines[at]}" for at in shown)
