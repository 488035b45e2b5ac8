"""Several cursors: reading them, adding to them, and editing at each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.ui.code.view import CodeView, Sci

MAX_CURSORS = 5000  # Scintilla moves every one of them for each one's keystroke
_Find = Sci.FindOption


class CursorEdit(NamedTuple):
    """One cursor's edit. The range becomes the three pieces, and the middle one is selected."""

    start: int
    end: int
    before: str
    selected: str = ""
    after: str = ""


def ranges(view: CodeView) -> list[tuple[int, int]]:
    return sorted(
        (view.selectionNStart(n), view.selectionNEnd(n)) for n in range(view.selections())
    )


def select(view: CodeView, wanted: Sequence[tuple[int, int]]) -> None:
    if len(wanted) > MAX_CURSORS:
        raise TeraxError(f"That would be more than {MAX_CURSORS:,} cursors. Use Replace all")
    for number, (anchor, caret) in enumerate(wanted):
        (view.addSelection if number else view.setSelection)(caret, anchor)
    view.chooseCaretX()


def change_each(view: CodeView, change: Callable[[int, int], CursorEdit]) -> None:
    """Make an edit at every cursor, as one step to undo."""
    edits, selected = [], []
    shift = done = 0
    for each in [change(start, end) for start, end in ranges(view)]:
        start = max(each.start, done)
        done = max(each.end, start)
        text = each.before + each.selected + each.after
        anchor = start + shift + len(each.before.encode())
        selected.append((anchor, anchor + len(each.selected.encode())))
        shift += len(text.encode()) - (done - start)
        if text or done > start:
            edits.append((start, done, text))
    view.document.replace_all(edits)
    select(view, selected)
    view.scrollCaret()


def selected_lines(view: CodeView) -> list[int]:
    """A selection that ends at the start of a line leaves that line out."""
    lines: set[int] = set()
    for start, end in ranges(view):
        first, last = view.lineFromPosition(start), view.lineFromPosition(end)
        lines.update(range(first, last + (last == first or end > view.positionFromLine(last))))
    return sorted(lines)


def add_next(view: CodeView) -> None:
    _prepare_search(view)
    view.multipleSelectAddNext()


def add_all(view: CodeView) -> None:
    if view.selectionEmpty():
        add_next(view)
    if not (text := view.selected_text()):
        return
    _prepare_search(view)
    found: list[tuple[int, int]] = []
    while len(found) <= MAX_CURSORS and view.searchInTarget(len(text.encode()), text) >= 0:
        found.append((view.targetStart(), view.targetEnd()))
        view.setTargetRange(view.targetEnd(), view.length())
    select(view, found)


def add_cursor(view: CodeView, direction: int) -> None:
    edge = ranges(view)[0 if direction < 0 else -1][1]
    line = view.lineFromPosition(edge) + direction
    if 0 <= line < view.lineCount():
        position = view.findColumn(line, view.column(view.selectionNCaret(0)))
        view.addSelection(position, position)
        view.scrollCaret()


def _prepare_search(view: CodeView) -> None:
    whole = view.selectionEmpty() or view.isRangeWord(view.selectionStart(), view.selectionEnd())
    view.setSearchFlags(int(_Find.MatchCase) | (int(_Find.WholeWord) if whole else 0))
    view.targetWholeDocument()
