"""The protocol's positions and edits, applied to plain strings."""

from collections.abc import Iterable
from itertools import accumulate

from lsprotocol.types import Position, TextEdit

from terax_qt.services.files.lines import ENDING, line_ending, split_lines
from terax_qt.services.lsp.protocol import ServerError


def column_of(line: str, utf16_units: int) -> int:
    """Convert a position's UTF-16 column to characters."""
    if line.isascii():
        return max(0, min(utf16_units, len(line)))
    return len(line.encode("utf-16-le")[: 2 * max(0, utf16_units)].decode("utf-16-le", "ignore"))


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    lines = split_lines(text)
    starts = [0, *accumulate(map(len, lines))]
    ending = line_ending(text)

    def offset(position: Position) -> int:
        if not 0 <= position.line < len(lines):
            return len(text)
        line = lines[position.line].rstrip("\r\n")
        return starts[position.line] + column_of(line, position.character)

    pieces: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda each: (each.range.start, each.range.end)):
        start, end = offset(edit.range.start), offset(edit.range.end)
        if not done <= start <= end:
            raise ServerError("The language server sent edits that overlap, so none was made")
        pieces += text[done:start], ENDING.sub(ending, edit.new_text)
        done = end
    return "".join(pieces) + text[done:]
