"""Sentences and paragraphs, as motions and as text objects."""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby, islice, takewhile

from terax_qt.services.vim import text
from terax_qt.services.vim.buffer import Pos, VimError, end_of
from terax_qt.services.vim.state import MotionTarget, State, VimCommand

_SENTENCE_GAP = re.compile(r"""[.!?][)\]"']*(\s+)(?=\S)""")


def paragraph(state: State, command: VimCommand) -> MotionTarget:
    step = 1 if command.name == "}" else -1
    number = state.cursor.line
    for left in reversed(range(command.times)):
        lines = dropwhile(lambda row: not row[1], state.scan(number, step))
        found = next((number for number, line in lines if not line), None)
        if found is None and left:
            raise VimError
        number = found if found is not None else state.last_line if step > 0 else 0
    if number == state.last_line and step > 0 and (line := state.line(number)):
        return MotionTarget(Pos(number, text.last_col(line)), "inclusive")
    return MotionTarget(Pos(number, 0))


def paragraph_object(state: State, command: VimCommand) -> MotionTarget:
    around, number = command.name == "ap", state.cursor.line
    first = next(_runs(state, number, -1))[1]
    extends = state.visual and state.anchor.line != number
    extends = extends or (state.visual == "line" and first == number)
    step = -1 if extends and number < state.anchor.line else 1
    first = number + step if extends else first
    wanted = command.times * (2 if around else 1)
    runs = list(islice(_runs(state, first, step), wanted))
    if len(runs) < wanted and not (
        around and len(runs) == wanted - 1 and (extends or not runs[-1][0])
    ):
        raise VimError
    if extends:
        return MotionTarget(Pos(runs[-1][1], 0), "line", state.anchor)
    if around and len(runs) < wanted and first and not runs[0][0]:
        first = next(_runs(state, first - 1, -1))[1]
    return MotionTarget(Pos(runs[-1][1], 0), "line", Pos(first, 0))


def _runs(state: State, first: int, step: int) -> Iterator[tuple[bool, int]]:
    """Whether each stretch of lines is blank, and its farthest line."""
    for blank, rows in groupby(state.scan(first, step), lambda row: not row[1].strip(text.BLANKS)):
        yield blank, list(rows)[-1][0]


def sentence(state: State, command: VimCommand) -> MotionTarget:
    step = 1 if command.name == ")" else -1
    pos = state.cursor
    for left in reversed(range(command.times)):
        found = next(_sentence_starts(state, pos, step), None)
        edge = state.line_end(state.last_line) if step > 0 else Pos(0, 0)
        if found is None and (left or (step > 0 and pos == edge)):
            raise VimError
        pos = found or edge
    if pos.col and pos == state.line_end(pos.line) and not state.visual:
        return MotionTarget(state.clamp(pos), "inclusive")
    return MotionTarget(pos)


def _sentence_starts(state: State, origin: Pos, step: int) -> Iterator[Pos]:
    number = origin.line
    while 0 <= number <= state.last_line:
        first, body = _paragraph_at(state, number)
        offsets = [len(body) - len(body.lstrip())]
        offsets += [gap.end() for gap in _SENTENCE_GAP.finditer(body)]
        starts = [_place(first, body, offset) for offset in offsets if body.strip()]
        if not body.strip():
            starts = [Pos(first if step > 0 else first + body.count("\n"), 0)]
            if step < 0 and not state.line(origin.line) and number == origin.line:
                starts = []
        yield from (at for at in starts[::step] if (at > origin if step > 0 else at < origin))
        number = first + body.count("\n") + 1 if step > 0 else first - 1


def sentence_object(state: State, command: VimCommand) -> MotionTarget:
    first, body = _paragraph_at(state, state.cursor.line)
    at = len(state.read(Pos(first, 0), state.cursor))
    # Sentences and the gaps between them, by turns.
    edges = {0, len(body) - len(body.lstrip()), len(body.rstrip()), len(body)}
    edges.update(edge for gap in _SENTENCE_GAP.finditer(body) for edge in gap.span(1))
    earlier = sorted(edge for edge in edges if edge <= at)
    later = sorted(edge for edge in edges if edge > at)
    if not later:
        raise VimError
    around = command.name == "as"
    start, end = earlier[-1], later[: command.times * (2 if around else 1)][-1]
    if body[start:end].endswith("\n"):
        end -= 1
    if around and not body[start].isspace() and not body[end - 1].isspace():
        start = len(body[:start].rstrip(text.BLANKS))
    last = _place(first, body, max(start, end - 1))
    whole_lines = body[end : end + 1] == "\n" or (end == len(body) and last.line < state.last_line)
    if whole_lines and not state.visual:
        return MotionTarget(Pos(last.line + 1, 0), "exclusive", _place(first, body, start))
    return MotionTarget(last, "inclusive", _place(first, body, start))


def _paragraph_at(state: State, number: int) -> tuple[int, str]:
    """The first line and the text of the lines round `number` that are, or are not, empty."""
    empty = not state.line(number)
    up, down = (
        [line for _, line in takewhile(lambda row: (not row[1]) == empty, state.scan(number, step))]
        for step in (-1, 1)
    )
    return number - len(up) + 1, "\n".join(up[:0:-1] + down)


def _place(first: int, body: str, offset: int) -> Pos:
    return end_of(Pos(first, 0), body[:offset])
