"""Ex commands: what follows `:`."""

import re
from collections.abc import Callable

from terax_qt.services.vim import operators, put, search
from terax_qt.services.vim.addresses import checked, take_address, take_range
from terax_qt.services.vim.buffer import Edit, Pos, VimError, end_of
from terax_qt.services.vim.patterns import split_at
from terax_qt.services.vim.registers import Register, is_register
from terax_qt.services.vim.state import SCAN_LINES, Region, State, VimCommand
from terax_qt.services.vim.substitute import Dialogue, substitute

# A name may be cut short anywhere after the bar.
_NAMES = (
    "s|ubstitute g|lobal v|global norm|al d|elete y|ank pu|t m|ove co|py t| j|oin sor|t se|t "
    "noh|lsearch u|ndo red|o w|rite wq| wa|ll wqa|ll x|it xa|ll up|date q|uit qa|ll clo|se "
    "bd|elete e|dit sp|lit vs|plit tabn|ext tabp|revious bn|ext bp|revious"
)
_REQUESTS = {
    **{name: name for name in ("write", "update", "quit", "edit")},
    **dict.fromkeys(("close", "bdelete"), "quit"),
    **dict.fromkeys(("wqall", "xall"), "update-quit-all"),
    **dict.fromkeys(("tabnext", "bnext"), "next-tab"),
    **dict.fromkeys(("tabprevious", "bprevious"), "previous-tab"),
    "wq": "write-quit",
    "xit": "update-quit",
    "wall": "update-all",
    "qall": "quit-all",
    "split": "window-s",
    "vsplit": "window-v",
}
_OPTIONS = {"ic": "ignorecase", "scs": "smartcase", "hls": "hlsearch", "ws": "wrapscan"}
_COMMAND = re.compile(r"\s*([a-zA-Z]+|[&<>]|)(!?)\s*(.*)", re.DOTALL)


class Ex:
    """Parses and runs ex commands."""

    def __init__(self, state: State, run_keys: Callable[[str], object]) -> None:
        self._state = state
        self._run_keys = run_keys
        self._waiting: list[_Lines] = []

    def follow(self, edit: Edit) -> None:
        for lines in self._waiting:
            lines.follow(edit)

    def run(self, source: str) -> Dialogue:
        state = self._state
        given, source = take_range(state, source)
        found = _COMMAND.fullmatch(source)
        assert found
        word, bang, argument = found.groups()
        name = _full_name(word)
        if not (word or bang or argument):
            if given:
                state.marks.note_jump(state.cursor)
                state.move(state.first_word(max(0, min(given[-1], state.last_line))))
            return
        whole = name in ("global", "vglobal", "sort")
        current = range(state.cursor.line, state.cursor.line + 1)
        rows = checked(state, given or (range(state.last_line + 1) if whole else current))
        if name in ("substitute", "&"):
            yield from substitute(state, rows, bang + argument, quiet=bool(self._waiting))
        elif name in ("global", "vglobal"):
            yield from self._global(rows, argument, inverted=name == "vglobal" or bool(bang))
        elif name == "normal":
            for number in rows:
                if given:
                    state.move(Pos(min(number, state.last_line), 0))
                self._run_keys(argument)
        elif name in _REQUESTS:
            if given:
                raise VimError(f"No range allowed for :{name}")
            state.window.perform(_REQUESTS[name] + bang, argument.strip())
        elif name in ("undo", "redo"):
            self._run_keys("u" if name == "undo" else "<C-r>")
        elif name == "nohlsearch":
            state.shared.highlighting = False
        elif name == "set":
            _set(state, argument)
        elif name == "put":
            _put(state, (given or rows)[-1] + (not bang), argument)
        elif name == "sort":
            _sort(state, rows, argument, reverse=bool(bang))
        elif name in ("move", "copy", "t"):
            _copy(state, rows, argument, moves=name == "move")
        elif name in ("delete", "yank", "join", "<", ">"):
            _on_lines(state, name, rows, bang, argument)
        else:
            raise VimError(f"Not an editor command: {source.strip()}")

    def _global(self, rows: range, argument: str, inverted: bool) -> Dialogue:
        state = self._state
        if self._waiting or not argument:
            raise VimError("Use :g/pattern/command, and not within another")
        source, command = split_at(argument[1:], argument[0])
        pattern = search.remember(state, source)
        batches = (rows[start : start + SCAN_LINES] for start in range(0, len(rows), SCAN_LINES))
        hits = {
            span[0].line for batch in batches for span, _ in search.matches(state, pattern, batch)
        }
        chosen = [number for number in rows if (number in hits) != inverted]
        state.message = f"{len(chosen)} lines"
        self._waiting.append(lines := _Lines(chosen))
        try:
            while (number := lines.take()) is not None and number <= state.last_line:
                state.move(Pos(number, 0))
                yield from self.run(command or "")
        finally:
            self._waiting.clear()


class _Lines:
    """The lines that `:g` has yet to visit. An edit above them all only changes one offset."""

    def __init__(self, numbers: list[int]) -> None:
        self._numbers = numbers[::-1]
        self._offset = 0

    def take(self) -> int | None:
        return self._numbers.pop() + self._offset if self._numbers else None

    def follow(self, edit: Edit) -> None:
        old_end, new_end = end_of(edit.start, edit.removed), end_of(edit.start, edit.added)
        if shift := new_end.line - old_end.line:
            whole_lines = edit.start.col == old_end.col == new_end.col == 0
            above = []
            while self._numbers and self._numbers[-1] + self._offset <= old_end.line - whole_lines:
                number = self._numbers.pop()
                if number + self._offset <= edit.start.line - whole_lines:
                    above.append(number - shift)
            self._numbers += reversed(above)
            self._offset += shift


def _full_name(word: str) -> str:
    for entry in _NAMES.split():
        shortest, name = entry.partition("|")[0], entry.replace("|", "")
        if word.startswith(shortest) and name.startswith(word):
            return name
    return word


def _set(state: State, argument: str) -> None:
    options = state.shared.options
    for word in argument.split():
        name = word.removeprefix("no").rstrip("!")
        name = _OPTIONS.get(name, name)
        if name not in options:
            raise VimError(f"Unknown option: {word}. There are {', '.join(options)}")
        options[name] = not options[name] if word.endswith("!") else not word.startswith("no")


def _put(state: State, number: int, register: str) -> None:
    value = put.register_value(state, register.strip())
    lines = value.text + "\n" * (value.shape != "line")
    put.place(state, Pos(max(number, 0), 0), Register(lines, "line"))
    state.move(state.first_word(state.cursor.line + lines.count("\n") - 1))


def _sort(state: State, rows: range, flags: str, reverse: bool) -> None:
    if set(flags) - set("inu "):
        raise VimError(f"Invalid argument: {flags}. :sort takes i, n and u")

    def key(line: str) -> tuple[float, str]:
        if "n" not in flags:
            return 0, line.lower() if "i" in flags else line
        number = re.search(r"-?[0-9]{1,300}", line)
        return int(number[0]) if number else float("-inf"), ""

    old = state.buffer.lines(rows.start, rows.stop)
    new = sorted(old, key=key)[:: -1 if reverse else 1]
    if "u" in flags:
        same = [line.lower() for line in new] if "i" in flags else new
        new = [line for at, line in enumerate(new) if not at or same[at] != same[at - 1]]
    if new != old:
        state.buffer.replace(Pos(rows.start, 0), state.line_end(rows[-1]), "\n".join(new))
    state.move(state.first_word(rows.start))


def _copy(state: State, rows: range, argument: str, moves: bool) -> None:
    above, rest = take_address(state, argument, state.cursor.line)
    if above is None or rest or not -1 <= above <= state.last_line:
        raise VimError("Invalid range")
    if moves and above in rows[:-1]:
        raise VimError("Cannot move a range of lines into itself")
    lines = "\n".join(state.buffer.lines(rows.start, rows.stop)) + "\n"
    state.insert_lines(above + 1, lines)
    upwards = above < rows.start
    if moves:
        first = rows.start + len(rows) * upwards
        state.delete_lines(first, first + len(rows) - 1)
    state.move(state.first_word(above + len(rows) * (upwards or not moves)))


def _on_lines(state: State, name: str, rows: range, bang: str, argument: str) -> None:
    steps = 1 + len(argument) - len(argument := argument.lstrip(name) if name in "<>" else argument)
    found = re.fullmatch(r"\s*([^\d\s]?)\s*(\d{0,9})\s*", argument)
    if not found or (found[1] and not is_register(found[1])):
        raise VimError(f"Trailing characters: {argument}")
    if count := int(found[2] or 0):
        rows = range(rows[-1], min(rows[-1] + count, state.last_line + 1))
    region = Region(Pos(rows.start, 0), Pos(rows[-1], 0), "line")
    command, cursor = VimCommand("", register=found[1], operator=name), state.cursor
    if name == "delete":
        operators.delete(state, command, region)
    elif name == "yank":
        operators.yank(state, command, region)
        state.move(cursor)
    elif name == "join":
        last = min(max(rows[-1], rows.start + 1), state.last_line)
        operators.join(state, rows.start, last, spaced=not bang)
        state.move(state.first_word(rows.start))
    else:
        operators.shift(state, command, region, steps)
        state.move(state.first_word(rows[-1]))
