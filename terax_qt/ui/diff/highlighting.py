"""Highlights each side of a diff as the file that it is, and copies the result to its rows.

Highlighting the rows themselves would go wrong: with both versions of a line that opens a string,
the second would close it.
"""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from terax_qt.services.diff import Diff
from terax_qt.services.files.languages import language_for
from terax_qt.ui.code.document import CodeDocument
from terax_qt.ui.diff.layout import DiffLayout

LEXED_BYTES_A_PAINT = 500_000


class SideDocument(CodeDocument):
    """The old or the new version of the file. It is never shown."""

    def load(self, text: str, name: str) -> None:
        self.set_text(text)
        self.set_language(language_for(name, text[:200].partition("\n")[0]))

    def update_folds(self) -> None:
        """Do nothing: a diff has its own folds."""

    def styles_of(self, line: int) -> bytes | None:
        """A style for each byte of the line. None while the lexer is still far above it."""
        start, end = self.positionFromLine(line), self.lineEndPosition(line)
        self.highlight([line])
        if self.roles and self.endStyled() < end:
            first = self.positionFromLine(self.lineFromPosition(self.endStyled()))
            reached = self.lineFromPosition(min(end, first + LEXED_BYTES_A_PAINT))
            self.colourise(first, self.position_of(reached + 1, 0))
            if reached < line:
                return None
        return self.styles(start, end)


class Sides:
    """Both versions, shared by the columns of one view."""

    def __init__(self, parent: QWidget) -> None:
        self.old, self.new = SideDocument(parent), SideDocument(parent)

    def load(self, diff: Diff, name: str) -> None:
        self.old.load(diff.old, name)
        self.new.load(diff.new, name)


class RowsDocument(CodeDocument):
    """The text of one column. It has no lexer of its own."""

    unfinished = Signal()  # some rows need another `highlight`

    def __init__(self, sides: Sides, parent: QWidget) -> None:
        super().__init__(parent)
        self._sides = sides
        self._rows: DiffLayout | None = None
        self._styled: set[int] = set()
        self._tables: dict[SideDocument, bytes] = {}  # from a side's styles to ours

    def show_rows(self, rows: DiffLayout) -> None:
        self._rows = rows
        self._styled.clear()
        self.set_text(rows.text())
        sides = (self._sides.old, self._sides.new)
        # One side may be too large to parse, and so number its styles as a lexer does.
        names = sorted({role for side in sides for role in side.roles})
        roles = {role: [style] for style, role in enumerate(names, 1)}
        for side in sides:
            ours = {style: roles[role][0] for role, own in side.roles.items() for style in own}
            self._tables[side] = bytes(ours.get(style, 0) for style in range(256))
        if roles != self.roles:
            self.roles = roles
            self.highlighting_changed.emit()

    def highlight(self, lines: Iterable[int]) -> None:
        if not (self._rows and self.roles):
            return
        for row in sorted(set(lines) - self._styled):
            stretch = self._rows.at(row)
            if not stretch or stretch.kind in ("fold", "bar", "filler"):
                continue
            is_old = stretch.kind == "removed" or self._rows.column == "old"
            side = self._sides.old if is_old else self._sides.new
            styles = side.styles_of((stretch.old if is_old else stretch.new) + row - stretch.row)
            if styles is None:
                self.unfinished.emit()
                break
            self._styled.add(row)
            self.set_styles(self.positionFromLine(row), styles.translate(self._tables[side]))
        self.startStyling(self.length(), 0)
