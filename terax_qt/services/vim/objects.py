"""Text objects: `iw`, `a(`, `i"`, `it` and the rest."""

import re
from collections.abc import Callable
from itertools import pairwise

from terax_qt.services.vim import prose, text
from terax_qt.services.vim.brackets import find_bracket
from terax_qt.services.vim.buffer import Pos, VimError, end_of
from terax_qt.services.vim.state import MotionTarget, State, VimCommand
from terax_qt.services.vim.walker import Walker

TAG_SEARCH_LINES = 5000
_BRACKETS = {key: keys[:2] for keys in ("()b", "[]", "{}B", "<>") for key in keys}
_TAG = re.compile(r"""<(/?)([^\s<>/!]+)(?:"[^"]*"|'[^']*'|=>|[^<>"'])*+>""")


def _word(state: State, command: VimCommand) -> MotionTarget:
    around, big = command.name[0] == "a", command.name[1] == "W"
    walker, count = Walker(state, state.cursor, big), command.times
    start, wants_blanks, inclusive = state.anchor, False, True
    if not state.visual or state.cursor == state.anchor:
        walker.to_run_start()
        start, count = walker.pos, count - 1
        if (walker.kind == text.BLANK) == around:
            _require(state, walker, walker.word_end(may_stay=True, stop_at_empty=True))
        else:
            walker.next_word(within_line=True)
            walker.back_over_break() if not walker.col else walker.left()
            wants_blanks = around
    for left in reversed(range(count)):
        inclusive = True
        if state.visual and walker.pos < start:
            _extend_back(state, walker, around)
            continue
        _require(state, walker, walker.forward_over_break())
        if (walker.kind == text.BLANK) == around:
            _require(state, walker, walker.word_end(may_stay=True, stop_at_empty=True))
        else:
            _require(state, walker, walker.next_word(within_line=True) or not left)
            inclusive = walker.left()
    if wants_blanks and (walker.kind != text.BLANK or not inclusive):
        # With no blanks after the word, those before it go, but never the indent.
        col = len(state.line(start.line)[: start.col].rstrip(text.BLANKS))
        start = Pos(start.line, col or start.col)
    return MotionTarget(walker.pos, "inclusive" if inclusive else "exclusive", start)


def _extend_back(state: State, walker: Walker, around: bool) -> None:
    _require(state, walker, walker.back_over_break())
    if (walker.kind != text.BLANK) == around:
        _require(state, walker, walker.previous_word_end(within_line=True))
        walker.forward_over_break()
    else:
        _require(state, walker, walker.previous_word(may_stay=True))


def _require(state: State, walker: Walker, moved: bool) -> None:
    if not moved:
        state.move(walker.pos)
        raise VimError


def _block(state: State, command: VimCommand) -> MotionTarget:
    pair, origin = _BRACKETS[command.name[1]], state.cursor
    low, high = sorted((origin, state.anchor if state.visual else origin))
    if low == high:
        line = state.line()
        col = max(origin.col, len(text.indent_of(line))) if pair == "{}" else origin.col
        origin = Pos(origin.line, col + (line[col : col + 1] == pair[0]))
    else:
        origin = low
    step = -1 if find_bracket(state, origin, pair, pair[0], -1, skip_strings=False) else 1
    for _ in range(command.times):
        origin = _found(find_bracket(state, origin, pair, pair[0], step, skip_strings=False))
    while True:
        closing = _found(find_bracket(state, origin, pair, pair[1], 1))
        if command.name[0] == "a":
            return MotionTarget(closing, "inclusive", origin)
        start, end, own_line = _inside(state, origin, closing)
        if not (state.visual and low <= start and end <= high and start != end):
            break
        # The selection holds all of this block already, so it grows to the next.
        earlier = Walker(state, low)
        earlier.back_over_break()
        origin = _found(find_bracket(state, min(earlier.pos, origin), pair, pair[0], -1))
    if state.visual:
        return MotionTarget(state.past(end) if own_line else end, "inclusive", start)
    if own_line:
        walker = Walker(state, end)
        walker.forward_over_break()
        return MotionTarget(walker.pos, "exclusive", start)
    return (
        MotionTarget(end, "inclusive", start)
        if start <= end
        else MotionTarget(start, "exclusive", start)
    )


def _inside(state: State, opening: Pos, closing: Pos) -> tuple[Pos, Pos, bool]:
    """The first and last character inside, and whether the closing bracket starts its line."""
    start, end = Walker(state, opening), Walker(state, closing)
    start.forward_over_break()
    own_line = state.in_indent(closing)
    if own_line:
        end.col = 0
    end.back_over_break()
    return start.pos, end.pos, own_line


def _found(pos: Pos | None) -> Pos:
    if pos is None:
        raise VimError
    return pos


def _quoted(state: State, command: VimCommand) -> MotionTarget:
    quote, line, (number, col) = command.name[1], state.line(), state.cursor
    if state.visual and state.anchor.line != number:
        raise VimError
    quotes = [found.start() for found in re.finditer(rf"\\.|{quote}", line) if found[0] == quote]
    pairs = list(pairwise(quotes))
    # On a quote, only counting from the line's start tells whether it opens or closes.
    candidates = pairs[::2] if col in quotes else pairs
    start, end = next((pair for pair in candidates if pair[1] >= col), (-1, -1))
    if end < 0 or (col in quotes and start > col):
        raise VimError
    holds_inside = state.visual and state.anchor.col == start + 1 < col == end - 1
    if command.name[0] == "a":
        blanks = len(text.indent_of(line[end + 1 :]))
        start, end = start if blanks else len(line[:start].rstrip(text.BLANKS)), end + blanks
    elif command.times == 1 and not holds_inside:
        if not state.visual:
            return MotionTarget(Pos(number, end), "exclusive", Pos(number, start + 1))
        if start + 1 < end:
            start, end = start + 1, text.before(line, end)
    return MotionTarget(Pos(number, end), "inclusive", Pos(number, start))


def _tagged(state: State, command: VimCommand) -> MotionTarget:
    top = Pos(max(0, state.cursor.line - TAG_SEARCH_LINES), 0)
    bottom = state.line_end(min(state.last_line, state.cursor.line + TAG_SEARCH_LINES))
    body = state.read(top, bottom)
    here = max(state.cursor, Pos(state.cursor.line, len(text.indent_of(state.line()))))
    ends = sorted((state.anchor, state.cursor)) if state.visual else (here, here)
    low, high = (len(state.read(top, pos)) for pos in ends)
    opened: dict[str, list[re.Match[str]]] = {}
    spans = []
    for tag in _TAG.finditer(body):
        same_name = opened.setdefault(tag[2].lower(), [])
        if not tag[1] and not tag[0].endswith("/>"):
            same_name.append(tag)
        elif tag[1] and same_name and (opening := same_name.pop()).start() <= low < tag.end():
            inner = (opening.end(), tag.start())
            outer = (opening.start(), tag.end())
            choices = [outer] if command.name == "at" else [inner, outer] if low < high else [inner]
            spans += [
                span for span in choices if low == high or span[0] < low or span[1] > high + 1
            ][:1]
    if len(spans) < command.times:
        raise VimError
    start, end = spans[command.times - 1]
    if start == end or not state.visual:
        return MotionTarget(end_of(top, body[:end]), "exact", end_of(top, body[:start]))
    return MotionTarget(end_of(top, body[: end - 1]), "inclusive", end_of(top, body[:start]))


_KINDS: dict[str, Callable[[State, VimCommand], MotionTarget]] = {
    **dict.fromkeys("wW", _word),
    **dict.fromkeys(_BRACKETS, _block),
    **dict.fromkeys("\"'`", _quoted),
    "t": _tagged,
    "p": prose.paragraph_object,
    "s": prose.sentence_object,
}
OBJECTS = {scope + key: select for key, select in _KINDS.items() for scope in "ia"}
