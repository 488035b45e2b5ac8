"""Everything that vim remembers, and the few ways in which commands change the text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from terax_qt.services.vim import text
from terax_qt.services.vim.buffer import Pos, VimBuffer, VimError, VimWindow
from terax_qt.services.vim.marks import Marks
from terax_qt.services.vim.registers import Registers, Shape

LINE_END = 1 << 40
# One command adds at most this many characters, so that a mistyped count cannot fill the memory.
MAX_GROWTH = 50_000_000
SCAN_LINES = 2000


class VimCommand(NamedTuple):
    """A parsed command. `"a2dfx` is register a, count 2, operator d, name f and argument x."""

    name: str
    count: int = 0  # type: ignore[assignment]
    register: str = ""
    operator: str = ""
    argument: str = ""

    @property
    def times(self) -> int:
        return self.count or 1


class MotionTarget(NamedTuple):
    """Where a motion leads. A text object also names its `start`.

    "exact" is exclusive without vim's adjustment of a motion that ends at the start of a line.
    """

    pos: Pos
    kind: Literal["exclusive", "inclusive", "line", "exact"] = "exclusive"
    start: Pos | None = None


class Region(NamedTuple):
    """The text that an operator works on.

    `end` is exclusive, but whole lines and blocks include its line. `cells` span a block.
    """

    start: Pos
    end: Pos
    shape: Shape = "char"
    cells: range = range(0)

    @property
    def rows(self) -> range:
        return range(self.start.line, self.end.line + 1)


class Search(NamedTuple):
    """The last search, for `n` and `N`."""

    pattern: str
    forward: bool = True
    offset: str = ""
    smart_case: bool = True


@dataclass
class Shared:
    """What all editors have in common."""

    registers: Registers = field(default_factory=Registers)
    search: Search | None = None
    highlighting: bool = False
    find: tuple[str, str] | None = None
    substitution: tuple[str, str, str] | None = None
    macro: str = ""
    history: dict[str, list[str]] = field(default_factory=lambda: {":": [], "/": []})
    options: dict[str, bool] = field(
        default_factory=lambda: {
            "ignorecase": False,
            "smartcase": False,
            "hlsearch": True,
            "wrapscan": True,
        }
    )


class InsertRequest(NamedTuple):
    """Asks for insert mode after a command has ended."""

    times: int = 1
    opens_lines: bool = False
    overwrites: bool = False
    auto_indented: bool = False
    copy_to_block: Callable[[str], object] | None = None
    ends_at: Pos | None = None


class State:
    """The cursor, mode and memory of one vim window."""

    def __init__(self, buffer: VimBuffer, window: VimWindow, shared: Shared) -> None:
        self.buffer = buffer
        self.window = window
        self.shared = shared
        self.marks = Marks()
        self.cursor = self.anchor = Pos(0, 0)
        # The screen column that `j` and `k` aim for; None for the cursor's own.
        self.goal: int | None = None
        self.visual: Shape | None = None
        self.last_visual: tuple[Shape, bool, int | None] | None = None
        self.insert_request: InsertRequest | None = None
        self.message = ""

    @property
    def last_line(self) -> int:
        return self.buffer.line_count() - 1

    @property
    def tab_width(self) -> int:
        return self.buffer.indentation().tab_width

    def line(self, number: int | None = None) -> str:
        return self.buffer.line(self.cursor.line if number is None else number)

    def scan(self, first: int, step: int) -> Iterator[tuple[int, str]]:
        """Numbered lines from `first` to one end of the buffer, fetched in growing batches."""
        size, count = 16, self.buffer.line_count()
        while 0 <= first < count:
            low = first if step > 0 else max(first - size + 1, 0)
            lines = self.buffer.lines(low, min(first + size, count) if step > 0 else first + 1)
            yield from list(enumerate(lines, low))[::step]
            first, size = first + step * size, min(size * 4, SCAN_LINES)

    def line_end(self, number: int) -> Pos:
        return Pos(number, len(self.line(number)))

    def first_word(self, number: int) -> Pos:
        return Pos(number, text.first_word_col(self.line(number)))

    def past(self, pos: Pos) -> Pos:
        return Pos(pos.line, text.after(self.line(pos.line), pos.col))

    def in_indent(self, pos: Pos) -> bool:
        return pos.col <= len(text.indent_of(self.line(pos.line)))

    def clamp(self, pos: Pos, on_break: bool = False) -> Pos:
        line = self.line(number := max(0, min(pos.line, self.last_line)))
        return Pos(number, min(pos.col, len(line) if on_break else text.last_col(line)))

    def move(self, pos: Pos) -> None:
        self.cursor, self.goal = pos, None

    def cell(self, pos: Pos) -> int:
        return text.width(self.line(pos.line)[: pos.col], self.tab_width)

    def goal_cell(self) -> int:
        if self.goal is not None:
            return self.goal
        line, col = self.line(), self.cursor.col
        if line[col : col + 1] == "\t" and not (self.visual and self.cursor <= self.anchor):
            return text.width(line[: col + 1], self.tab_width) - 1
        return self.cell(self.cursor)

    def at_cell(self, number: int, cell: int) -> Pos:
        col = text.col_at(self.line(number), cell, self.tab_width)
        return self.clamp(Pos(number, col), on_break=bool(self.visual))

    def read(self, start: Pos, end: Pos) -> str:
        lines = self.buffer.lines(start.line, end.line + 1)
        lines[-1] = lines[-1][: end.col]
        lines[0] = lines[0][start.col :]
        return "\n".join(lines)

    def insert(self, pos: Pos, added: str) -> None:
        if added:
            self.buffer.replace(pos, pos, added)

    def set_line(self, number: int, new: str) -> None:
        self.set_lines(number, [self.line(number)], [new])

    def set_lines(self, first: int, old: list[str], new: list[str]) -> None:
        """Replace lines one for one, so that marks and line endings stay."""
        for number, (was, now) in enumerate(zip(old, new, strict=True), first):
            if was != now:
                self.buffer.replace(Pos(number, 0), Pos(number, len(was)), now)

    def insert_lines(self, number: int, lines: str) -> None:
        """Insert whole lines. `lines` end in a line break, and the first gets `number`."""
        if number > self.last_line:
            self.insert(self.line_end(self.last_line), "\n" + lines[:-1])
        else:
            self.insert(Pos(number, 0), lines)

    def delete_lines(self, first: int, last: int) -> None:
        if last < self.last_line:
            self.buffer.replace(Pos(first, 0), Pos(last + 1, 0), "")
            return
        for name, place in list(self.marks.places.items()):
            if name.isalpha() and place.line >= first:
                del self.marks.places[name]
        start = self.line_end(first - 1) if first else Pos(0, 0)
        self.buffer.replace(start, self.line_end(last), "")


def repeated(piece: str, times: int) -> str:
    if times > 1 and len(piece) * times > MAX_GROWTH:
        raise VimError(f"That would add more than {MAX_GROWTH:,} characters")
    return piece * times
