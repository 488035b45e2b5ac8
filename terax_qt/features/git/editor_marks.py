"""Change marks in one editor's gutter, and who last changed its current line."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QPoint, QTimer

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import git as git_settings
from terax_qt.features.git.ages import age
from terax_qt.features.git.opening import show_blame_before, show_commit, show_file_changes
from terax_qt.features.git.sources import Source, Sources
from terax_qt.services import files
from terax_qt.services.diff.hunks import find_hunks
from terax_qt.services.files.lines import ENDING
from terax_qt.services.git.blame import Blame, blame_line
from terax_qt.services.git.compare import read_blob
from terax_qt.services.git.repository import Repository
from terax_qt.ui.editors import TextPane
from terax_qt.ui.menus import add_actions, add_entry, popup_menu

if TYPE_CHECKING:
    from terax_qt.features.git.editor_conflicts import EditorConflicts

MAX_BYTES = 2 << 20
MARKS_DELAY_MS, BLAME_DELAY_MS = 200, 400
T = TypeVar("T")
Mark = tuple[int, int, str]


class EditorMarks(QObject):
    """Shows git's change marks and blame note in an editor."""

    def __init__(self, sources: Sources, pane: TextPane) -> None:
        super().__init__(pane)
        self._pane, self._view = pane, pane.view
        self._workbench, self._settings = sources.workbench, sources.workbench.settings
        self._path = ""
        self._base: list[str] | None = None  # the lines in the index; None if it is not there
        self._line = -1
        self._blamed: Blame | None = None
        self._conflicts: EditorConflicts | None = None
        self._tasks: dict[str, Cancel] = {}
        self._marks_due = QTimer(self, singleShot=True, interval=MARKS_DELAY_MS)
        self._blame_due = QTimer(self, singleShot=True, interval=BLAME_DELAY_MS)
        self._marks_due.timeout.connect(self._mark)
        self._blame_due.timeout.connect(self._blame)
        self._source = Source(sources, self)
        self._source.git_changed.connect(self._read_base)
        self._source.changed.connect(self._follow_conflicts)
        self._view.note_clicked.connect(self._offer_blame)
        self._view.document.edited.connect(self._on_edit)
        self._view.caret_moved.connect(self._on_caret)
        self._view.change_mark_clicked.connect(self._show_change)
        self._workbench.settings_changed.connect(self._on_settings_changed)
        pane.changed.connect(self._follow_path)
        pane.closed.connect(self._source.close)
        self._follow_path()

    def _follow_path(self) -> None:
        path = self._pane.real_path() or self._pane.path()
        if path and path != self._path:
            self._path = path
            self._source.follow(self._pane.host, self._pane.host.paths.dirname(path))
            self._read_base()

    def _file(self) -> tuple[Repository, str] | None:
        tracker = self._source.tracker
        name = tracker.repository.name(self._path) if tracker else None
        return (
            (tracker.repository, name)
            if tracker and name and self._view.length() <= MAX_BYTES
            else None
        )

    def _read_base(self) -> None:
        wanted = self._settings[git_settings.GUTTER] or self._settings[git_settings.BLAME]
        if wanted and (file := self._file()):
            self._start("base", partial(_indexed_lines, *file), self._set_base)
        else:
            self._set_base(None)

    def _set_base(self, lines: list[str] | None) -> None:
        self._base = lines
        self._mark()
        self._blame_due.start()

    def _mark(self) -> None:
        if self._base is not None and self._settings[git_settings.GUTTER] and self._file():
            work = partial(_marks, self._base, self._view.document.text())
            self._start("marks", work, self._view.set_change_marks)
        else:
            self._stop("marks")
            self._view.set_change_marks([])

    def _blame(self) -> None:
        file = self._file()
        if not (file and self._base is not None and self._settings[git_settings.BLAME]):
            self._view.set_line_note(None)
        elif self._view.isVisible():
            self._line = self._view.caret()[0]
            unsaved = self._view.document.text() if self._pane.modified() else None
            self._start("blame", partial(blame_line, *file, self._line, unsaved), self._show_blame)

    def _show_blame(self, blame: Blame | None) -> None:
        text = f"{blame.author}, {age(blame.time)} · {blame.subject}" if blame else ""
        self._view.set_line_note(self._line, text)
        self._blamed = blame

    def _offer_blame(self, point: QPoint) -> None:
        if (tracker := self._source.tracker) and (blame := self._blamed):
            menu = popup_menu(self._pane)
            add_entry(menu, f"Show commit {blame.id[:7]}", partial(show_commit, tracker, blame.id))
            add_entry(
                menu,
                "Blame before it",
                partial(show_blame_before, tracker, blame),
                bool(blame.earlier),
            )
            add_actions(menu, self._workbench.window_of(self._pane), ["git.blame"])
            menu.popup(point)

    def _follow_conflicts(self) -> None:
        tracker, file = self._source.tracker, self._file()
        status = tracker.status if tracker else None
        change = status.find("conflicted", file[1]) if status and file else None
        sides = status.sides if status and change else None
        if self._conflicts and self._conflicts.sides != sides:
            self._conflicts.remove()
            self._conflicts = None
        if change and sides and not self._conflicts:
            from terax_qt.features.git import editor_conflicts

            self._conflicts = editor_conflicts.EditorConflicts(
                self._source, self._pane, change, sides
            )

    def _on_edit(self) -> None:
        if self._base is not None:
            self._stop("marks")
            self._marks_due.start()
            self._forget_blame()

    def _on_caret(self) -> None:
        if self._base is not None and self._view.caret()[0] != self._line:
            self._forget_blame()

    def _forget_blame(self) -> None:
        self._line = -1
        self._stop("blame")
        self._view.set_line_note(None)
        self._blame_due.start()

    def _show_change(self, line: int) -> None:
        show_file_changes(self._source.sources, self._pane, self._path, line + 1)

    def _on_settings_changed(self, keys: set[str]) -> None:
        if keys & {git_settings.GUTTER.key, git_settings.BLAME.key}:
            self._read_base()

    def _start(self, name: str, work: Callable[[Cancel], T], then: Callable[[T], object]) -> None:
        """A failure is left to the panel to show; here the marks are just missing."""
        self._stop(name)
        self._tasks[name] = self._workbench.tasks.run(work, then, lambda _: None, owner=self)

    def _stop(self, name: str) -> None:
        if task := self._tasks.pop(name, None):
            task.cancel()


def _indexed_lines(repository: Repository, name: str, _: Cancel) -> list[str] | None:
    with suppress(TeraxError):  # not in the index, or binary
        if (content := read_blob(repository, f":0:{name}", MAX_BYTES)) is not None:
            return ENDING.split(files.decode(content).text)
    return None


def _marks(base: list[str], text: str, _: Cancel) -> list[Mark]:
    return [
        (
            hunk.new_start,
            len(hunk.new),
            "removed" if not hunk.new else "modified" if hunk.old else "added",
        )
        for hunk in find_hunks(base, ENDING.split(text))
    ]
