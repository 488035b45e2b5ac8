"""Which row of a column shows what. Pure, and as long as the list of hunks, not as the file."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from terax_qt.services.diff import Diff
from terax_qt.services.files.lines import ENDING

Column = Literal["unified", "old", "new"]
Kind = Literal["same", "hidden", "fold", "bar", "removed", "added", "filler"]
MIN_FOLDED_LINES = 3


class Stretch(NamedTuple):
    """Rows of one kind. A `bar` heads each hunk, and a `fold` stands for the `hidden` after it."""

    kind: Kind
    row: int
    rows: int
    old: int  # the line of each version that its first row shows
    new: int
    hunk: int  # its own, or the next one for unchanged lines


class DiffLayout:
    """Maps a column's rows to lines, folds and bars."""

    def __init__(self, diff: Diff, column: Column, context: int, unfolded: Collection[int]) -> None:
        """`unfolded` holds the hunks whose preceding lines are all shown."""
        self.diff = diff
        self.column = column
        self.stretches: list[Stretch] = []
        self.bars: list[int] = []  # the row of each hunk's bar
        self._rows = old = new = 0
        for index, hunk in enumerate(diff.hunks):
            self._add_unchanged(old, new, hunk.old_start - old, index, context, unfolded)
            self.bars.append(self._rows)
            start = (hunk.old_start, hunk.new_start, index)
            self._add("bar", 1, *start)
            if column != "new":
                self._add("removed", len(hunk.old), *start)
            if column != "old":
                self._add("added", len(hunk.new), *start)
            if column != "unified":
                surplus = len(hunk.old) - len(hunk.new)
                self._add("filler", surplus if column == "new" else -surplus, *start)
            old, new = hunk.old_end, hunk.new_end
        self._add_unchanged(old, new, len(diff.old_lines) - old, len(diff.hunks), context, unfolded)

    def at(self, row: int) -> Stretch | None:
        index = bisect_right(self.stretches, row, key=lambda stretch: stretch.row)
        return self.stretches[index - 1] if row < self._rows else None

    def after(self, stretch: Stretch) -> Stretch | None:
        return self.at(stretch.row + stretch.rows)

    def text(self) -> str:
        return "".join(self._pieces()).removesuffix("\n")

    def changed_lines(self, rows: range) -> tuple[set[int], set[int]]:
        """The removed old lines and the added new lines among `rows`."""
        removed: set[int] = set()
        added: set[int] = set()
        for kind, row, count, old, new, _ in self.stretches:
            offsets = range(max(rows.start - row, 0), min(rows.stop - row, count))
            if kind == "removed":
                removed.update(old + offset for offset in offsets)
            elif kind == "added":
                added.update(new + offset for offset in offsets)
        return removed, added

    def _pieces(self) -> Iterator[str]:
        for kind, _, rows, old, new, _ in self.stretches:
            if kind in ("fold", "bar", "filler"):
                yield "\n" * rows
                continue
            is_new = kind == "added"
            lines = (
                self.diff.new_lines[new : new + rows]
                if is_new
                else self.diff.old_lines[old : old + rows]
            )
            yield ENDING.sub("\n", "".join(lines)).removesuffix("\n") + "\n"

    def _add(self, kind: Kind, rows: int, old: int, new: int, hunk: int) -> None:
        if rows > 0:
            self.stretches.append(Stretch(kind, self._rows, rows, old, new, hunk))
            self._rows += rows

    def _add_unchanged(
        self, old: int, new: int, count: int, hunk: int, context: int, unfolded: Collection[int]
    ) -> None:
        head = context if hunk else 0
        tail = context if hunk < len(self.diff.hunks) else 0
        hidden = count - head - tail
        if hidden < MIN_FOLDED_LINES or hunk in unfolded or not self.diff.hunks:
            self._add("same", count, old, new, hunk)
            return
        self._add("same", head, old, new, hunk)
        self._add("fold", 1, old + head, new + head, hunk)
        self._add("hidden", hidden, old + head, new + head, hunk)
        self._add("same", tail, old + head + hidden, new + head + hidden, hunk)
