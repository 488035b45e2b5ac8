"""The matches of one query in one view: kept current, highlighted, stepped through, replaced."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.features.editor.selections import select
from terax_qt.services.files.edits import Edit
from terax_qt.services.files.finding import FindQuery, Found, Haystack, Match
from terax_qt.services.files.long_lines import BrokenLines
from terax_qt.ui.code import look
from terax_qt.ui.code.view import CodeView
from terax_qt.ui.tasks import Tasks

REFRESH_MS = 150
REFRESH_MS_PER_MEGABYTE = 20
MAX_HIGHLIGHTED = 2000


class Finder(QObject):
    """Finds and replaces a query's matches in one view."""

    changed = Signal()

    def __init__(self, view: CodeView, tasks: Tasks) -> None:
        super().__init__(view)
        self.query = FindQuery("")
        self.found = Found([])
        self.problem = ""
        self.news = ""
        self._view, self._document, self._tasks = view, view.document, tasks
        self._haystack: Haystack | None = None
        self._current = False  # whether `found` is of this text and this query
        self._task = Cancel()
        self._waiting: list[Callable[[], object]] = []
        self._highlighted: list[Match] = []
        self._refresh = QTimer(self, singleShot=True)
        self._refresh.timeout.connect(self._search)
        self._document.edited.connect(self._on_edit)
        view.updateUi.connect(self._highlight)

    def set_query(self, query: FindQuery, move: bool = True) -> None:
        self.query, self.news, self._current = query, "", False
        self._waiting = [partial(self._go, 0)] if move and query.text else []
        self._search()

    def index(self) -> int | None:
        """The index of the selected match."""
        span = (self._view.selectionStart(), self._view.selectionEnd())
        index = bisect_left(self.found.matches, span)
        return index if [match[:2] for match in self.found.matches[index:][:1]] == [span] else None

    def step(self, direction: int) -> None:
        self._when_current(partial(self._go, direction))

    def select_all(self) -> None:
        self._when_current(lambda: select(self._view, [each[:2] for each in self.found.matches]))

    def replace(self, template: str, everywhere: bool) -> None:
        self._when_current(partial(self._replace, template, everywhere))

    def _when_current(self, then: Callable[[], object]) -> None:
        if self._current:
            then()
        else:
            self._waiting.append(then)
            if len(self._waiting) == 1:
                self._search()

    def _text(self) -> Haystack:
        broken = self._document.broken
        self._haystack = self._haystack or Haystack(
            broken.stored if broken else self._document.data()
        )
        return self._haystack

    def _search(self, around: int | None = None) -> None:
        self._task.cancel()
        self._refresh.stop()
        if not self.query.text:
            self._haystack = None
            self._show(Found([]))
            return
        around = self._view.selectionStart() if around is None else around
        work = partial(_find, self._text(), self._document.broken, self.query, around)
        self._task = self._tasks.run(work, self._show, self._fail, owner=self)

    def _show(self, found: Found, problem: str = "") -> None:
        self.found, self.problem, self._current = found, problem, True
        self._highlighted = [Match(0, 0, 0)]
        self._highlight()
        while self._waiting and self._current:
            self._waiting.pop(0)()
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._waiting = []
        self._show(Found([]), describe(error))

    def _go(self, direction: int, anchor: int | None = None) -> None:
        """Select the next or previous match.

        With direction 0, a match that starts where the selection does will do.
        """
        matches, more_before, more_after = self.found
        if not matches:
            return
        start = self._view.selectionStart() if anchor is None else anchor
        selected = self.index() if anchor is None else None
        if selected is not None:
            index = selected + direction
        else:
            index = bisect_left(matches, (start,)) - (direction < 0)
        beyond, behind = (more_before, more_after) if direction < 0 else (more_after, more_before)
        if not 0 <= index < len(matches) and (beyond or behind) and anchor is None:
            far_end = self._document.length() if direction < 0 else 0
            onward = self._view.selectionEnd() if direction > 0 else start
            anchor = onward if beyond else far_end
            self._current = False
            self._waiting.insert(0, partial(self._go, direction, anchor))
            self._search(anchor)
            return
        self._view.reveal(*matches[index % len(matches)][:2])
        self.changed.emit()

    def _replace(self, template: str, everywhere: bool) -> None:
        index = self.index()
        if not self.found.matches or self._document.readOnly():
            return
        if index is None and not everywhere:
            self._go(1)
            return
        only = None if everywhere or index is None else self.found.matches[index]

        def apply(result: tuple[list[Edit], int]) -> None:
            edits, count = result
            waiting, self._waiting = self._waiting, []
            self._document.replace_all(edits)
            if only:
                self._view.setEmptySelection(only.start + len(edits[0][2].encode()))
                self._waiting = [partial(self._go, 1), *waiting]
            self.news = f"Replaced {count:,}" if everywhere else ""
            self._search()

        self._current = False
        work = partial(
            self._text().replace, self.query, template, self._document.ending(), only=only
        )
        self._task = self._tasks.run(work, apply, self._fail, owner=self)

    def _on_edit(self) -> None:
        if self.query.text:
            self._task.cancel()
            self._haystack, self._current, self._waiting, self.news = None, False, [], ""
            megabytes = self._document.length() >> 20
            self._refresh.start(REFRESH_MS + REFRESH_MS_PER_MEGABYTE * megabytes)

    def _highlight(self, _updated: int = 0) -> None:
        view, matches = self._view, self.found.matches
        if not (self._current and (matches or self._highlighted)):
            return
        lines = view.visible_lines()
        first = max(0, bisect_left(matches, (view.positionFromLine(lines[0]),)) - 1)
        last = bisect_right(matches, (view.lineEndPosition(lines[-1]) + 1,))
        in_sight = matches[first : min(last, first + MAX_HIGHLIGHTED)]
        if in_sight != self._highlighted:
            self._highlighted = in_sight
            self._document.indicate(look.MATCH, [match[:2] for match in in_sight])


def _find(
    text: Haystack, broken: BrokenLines | None, query: FindQuery, around: int, cancel: Cancel
) -> Found:
    """A match may run on from one row of a broken line to the next."""
    if not broken:
        return text.find(query, around, cancel)
    found, shown = text.find(query, broken.to_stored(around), cancel), broken.to_shown
    return found._replace(
        matches=[Match(shown(start), shown(end), at) for start, end, at in found.matches]
    )
