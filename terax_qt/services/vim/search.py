"""`/`, `?`, `n`, `N`, `*` and `#`."""

from collections.abc import Iterator

import regex

from terax_qt.services.vim import text
from terax_qt.services.vim.buffer import Pos, VimError
from terax_qt.services.vim.patterns import MATCH_SECONDS, compile_pattern, spans_lines, split_at
from terax_qt.services.vim.state import SCAN_LINES, MotionTarget, Search, State, VimCommand
from terax_qt.services.vim.walker import Walker

# How far below its first line a match may reach, for a pattern that holds a line break.
REACH_LINES = 200
_OFFSET = regex.compile(r"([esb]?)([+-]?)(\d{0,6})")
Span = tuple[Pos, Pos]


def pattern_of(state: State, search: Search, case: str = "") -> regex.Pattern[str]:
    """Compile a vim pattern. `case` is a flag of `:s`: i ignores case, I does not."""
    options = state.shared.options
    ignore_case = case == "i" or (options["ignorecase"] and not case)
    smart_case = options["smartcase"] and search.smart_case and not case
    return compile_pattern(search.pattern, ignore_case, smart_case)


def remember(state: State, pattern: str, forward: bool | None = None, offset: str = "") -> Search:
    """Store the last search. An empty pattern means the previous one."""
    last = state.shared.search
    if not (pattern or last):
        raise VimError("No previous pattern")
    search = Search(pattern) if pattern or not last else last
    if forward is None:
        forward = last.forward if last else True
    state.shared.search = search = search._replace(forward=forward, offset=offset)
    state.shared.highlighting = True
    return search


def matches(
    state: State, search: Search, rows: range, case: str = "", seconds: float = MATCH_SECONDS
) -> Iterator[tuple[Span, regex.Match[str]]]:
    """List the matches that start in `rows`."""
    reach = REACH_LINES if spans_lines(search.pattern) else 0
    body = "\n".join(state.buffer.lines(rows.start, min(rows.stop + reach, state.last_line + 1)))
    number = seen = line_start = 0

    def place(offset: int) -> Pos:
        nonlocal number, seen, line_start
        if breaks := body.count("\n", seen, offset):
            number, line_start = number + breaks, body.rfind("\n", 0, offset) + 1
        seen = offset
        return Pos(rows.start + number, offset - line_start)

    try:
        pattern = pattern_of(state, search, case)
        for match in pattern.finditer(body + "\n" * bool(reach), timeout=seconds):
            start = place(min(match.start(), len(body)))
            if start.line >= rows.stop:
                return
            yield (start, place(min(match.end(), len(body)))), match
    except TimeoutError:
        raise VimError(f"The pattern takes too long: {search.pattern}") from None


def find(state: State, search: Search, origin: Pos, forward: bool, by_end: bool = False) -> Span:
    def landing(span: Span) -> Pos:
        return state.clamp(_last_character(state, span) if by_end else span[0], bool(state.visual))

    count = state.last_line + 1
    legs = [range(origin.line, count), range(origin.line + 1)][:: 1 if forward else -1]
    for wrapped, rows in enumerate(legs[: 1 + state.shared.options["wrapscan"]]):
        for batch in _batches(rows, forward):
            spans = (span for span, _ in matches(state, search, batch))
            for span in spans if forward else reversed(list(spans)):
                at = landing(span)
                if wrapped or (at > origin if forward else at < origin):
                    if wrapped:
                        state.message = f"Search went on from the {'top' if forward else 'bottom'}"
                    return span
    raise VimError(f"Pattern not found: {search.pattern}")


def _batches(rows: range, forward: bool) -> Iterator[range]:
    size = 32
    while rows:
        yield rows[:size] if forward else rows[-size:]
        rows = rows[size:] if forward else rows[:-size]
        size = min(size * 4, SCAN_LINES)


def typed(state: State, command: VimCommand) -> MotionTarget:
    pattern, offset = split_at(command.argument, command.name)
    if not command.argument and state.shared.search:
        offset = state.shared.search.offset
    search = remember(state, pattern, command.name == "/", offset or "")
    return _go(state, search, state.cursor, search.forward, command.times)


def again(state: State, command: VimCommand) -> MotionTarget:
    search = remember(state, "", offset=state.shared.search.offset if state.shared.search else "")
    return _go(state, search, state.cursor, search.forward == (command.name == "n"), command.times)


def next_match(state: State, command: VimCommand) -> MotionTarget:
    """`gn`: the match under the cursor, or else the next."""
    search, cursor = remember(state, ""), state.cursor
    spans = (span for span, _ in matches(state, search, range(cursor.line, cursor.line + 1)))
    span = next((span for span in spans if span[0] <= cursor < span[1]), None)
    span = span or find(state, search, cursor, command.name == "gn")
    return MotionTarget(_last_character(state, span), "inclusive", span[0])


def word_under_cursor(state: State, command: VimCommand) -> MotionTarget:
    line, (number, col) = state.line(), state.cursor
    kinds = [text.kind_of(character) for character in line[col:]]
    words = [at for at, kind in enumerate(kinds, col) if kind >= text.WORD]
    others = [at for at, kind in enumerate(kinds, col) if kind]
    if not others:
        raise VimError("No word under the cursor")
    walker = Walker(state, Pos(number, (words or others)[0]))
    walker.to_run_start()
    start = walker.pos
    walker.word_end(may_stay=True)
    word = line[start.col : state.past(walker.pos).col] if words else line[start.col :].split()[0]
    pattern = regex.sub(r"[\\/.*$^~[]", r"\\\g<0>", word)
    if words and command.name in "*#":
        pattern = rf"\<{pattern}\>"
    forward = command.name.endswith("*")
    state.shared.search = search = remember(state, pattern, forward)._replace(smart_case=False)
    state.shared.history["/"].append(pattern)
    return _go(state, search, start, forward, command.times)


def _go(state: State, search: Search, origin: Pos, forward: bool, times: int) -> MotionTarget:
    offset = _OFFSET.fullmatch(search.offset)
    if not offset:
        raise VimError(f"Not a search offset: {search.offset}")
    anchor, sign, digits = offset.groups()
    shift = int(sign + (digits or "1")) if sign or digits else 0
    at = _shifted(state, origin, -shift) if anchor else origin
    visited: list[Pos] = []
    while len(visited) < times:
        span = find(state, search, at, forward, by_end=anchor == "e")
        landing = _last_character(state, span) if anchor == "e" else span[0]
        at = state.clamp(landing, bool(state.visual))
        if visited and landing == visited[0]:  # once round the buffer
            landing = visited[(times - 1) % len(visited)]
            break
        visited.append(landing)
    if search.offset and not anchor:
        return MotionTarget(state.clamp(Pos(landing.line + shift, 0)), "line")
    landing = state.clamp(_shifted(state, landing, shift), bool(state.visual))
    return MotionTarget(landing, "inclusive" if anchor == "e" else "exclusive")


def _shifted(state: State, pos: Pos, shift: int) -> Pos:
    walker = Walker(state, pos)
    for _ in range(abs(shift)):
        walker.forward_over_break() if shift > 0 else walker.back_over_break()
    return walker.pos


def _last_character(state: State, span: Span) -> Pos:
    walker = Walker(state, span[1])
    if span[0] < span[1]:
        walker.back()
    return walker.pos
