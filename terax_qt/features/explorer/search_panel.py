"""The side panel that searches the text of the project's files."""

import glob
from contextlib import closing
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from terax_qt.core import wording
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import describe
from terax_qt.hosts.base import Host, shorten
from terax_qt.services.search.query import Hit, SearchQuery, split_globs
from terax_qt.ui.lists.hits import HitList
from terax_qt.ui.lists.row_painter import shown
from terax_qt.ui.theme import Tone
from terax_qt.ui.widgets import STRETCH, Button, IconButton, Label, column, restyle, row
from terax_qt.ui.workbench import Window

MAX_HITS = 10_000
TYPING_PAUSE_MS = 200
BATCH_MS = 50


class SearchPanel(QWidget):
    """The search field, its options and its results."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._workbench = window, window.workbench
        self._place = window.host, window.root  # that the results belong to
        self._task: Cancel | None = None
        self._arrived: list[Hit] = []
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing.timeout.connect(self.search)
        self._batches = QTimer(self, interval=BATCH_MS)
        self._batches.timeout.connect(self._take_hits)
        self.field = self._field("Search")
        self.include = self._field("Files to include: *.py, src")
        self.exclude = self._field("Files to leave out")
        self.case = self._toggle("codicon:case-sensitive", "Match case")
        self.word = self._toggle("codicon:whole-word", "Match whole words")
        self.regex = self._toggle("codicon:regex", "Regular expression")
        self.filters = self._toggle("funnel", "Choose files")
        self.replacing = IconButton("codicon:replace", "Replace")
        self.replacing.setCheckable(True)
        self.replacement = QLineEdit(placeholderText="Replace with")
        self.replacement.setAccessibleName("Replace with")
        self.replacement.returnPressed.connect(self.replace)
        self.replace_all = Button("Review…", self.replace, tip="Review the replacements")
        self.replace_all.hide()
        self.replacement.hide()
        self.replacing.toggled.connect(self.replacement.setVisible)
        self.replacing.toggled.connect(self.replace_all.setVisible)
        self.stop = Button("Cancel", self._stop, look="flat")
        self.status = Label(tone="muted", size="small", wrap=True)
        self.results = HitList(self._workbench.themes)
        toggles = self.case, self.word, self.regex, self.filters, self.replacing
        options = row(*toggles, STRETCH, self.stop, spacing=2)
        replacing = row(self.replacement, self.replace_all)
        form = column(
            self.field,
            replacing,
            options,
            self.include,
            self.exclude,
            self.status,
            margins=8,
            spacing=4,
        )
        self.setLayout(column(form, self.results))
        self.setFocusProxy(self.field)
        QWidget.setTabOrder(self.field, self.replacement)
        for field in (self.include, self.exclude):
            field.hide()
            self.filters.toggled.connect(field.setVisible)
        self.results.chosen.connect(self._open)
        window.root_changed.connect(self._follow_root)
        self._workbench.requests.files_edited.connect(self._search_again)
        self.search()

    def begin(self, pattern: str = "", folder: str | None = None, replacing: bool = False) -> None:
        """Searches again, since files may have changed. `folder` is relative to the root."""
        if pattern and pattern.isprintable():
            self.regex.setChecked(False)
            self.field.setText(pattern)
        if folder is not None:
            self.filters.setChecked(folder != ".")
            parts = folder.split(self._window.host.paths.sep)
            self.include.setText("./" + "/".join(map(glob.escape, parts)).replace(",", "?"))
        self.replacing.setChecked(replacing)
        self.field.selectAll()
        self.search()

    def search(self) -> None:
        self._typing.stop()
        self._end()
        self.results.clear()
        self._place = host, root = self._window.host, self._window.root
        if not self.field.text():
            self._say(f"Type to search the files in {shorten(host, root)}.")
            return
        self._arrived = []
        work = partial(_collect, host, root, self._query(), self._arrived)
        self._task = self._workbench.tasks.run(work, self._done, self._failed, owner=self)
        self._batches.start()
        self.stop.show()
        self._say("Searching…")

    def replace(self) -> None:
        """Open the replacements in a review."""
        from terax_qt.services.search.replace import plan_replacement

        host, query, workbench = self._window.host, self._query(), self._workbench
        unsaved = partial(workbench.editors.unsaved_text, host=host)

        def review(texts: dict[str, tuple[str, str]]) -> None:
            self._end()
            self._say(f"{wording.count(len(texts), 'file')} to change")
            if texts:
                workbench.requests.edit_files.emit(host, texts, f"Replaced {query.pattern}")

        self._typing.stop()
        self._end()
        template = self.replacement.text()
        work = partial(plan_replacement, host, self._window.root, query, template, unsaved)
        self._task = workbench.tasks.run(work, review, self._failed, owner=self)
        self.stop.show()
        self._say("Preparing the review…")

    def _query(self) -> SearchQuery:
        globs = [
            split_globs(field.text() * self.filters.isChecked())
            for field in (self.include, self.exclude)
        ]
        flags = self.regex.isChecked(), self.case.isChecked(), self.word.isChecked()
        return SearchQuery(self.field.text(), *flags, *globs)

    def _search_again(self) -> None:
        if self.field.text():
            self.search()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._stop() if self._task else self._window.focus_pane()
        elif event.key() == Qt.Key.Key_Down and self.results.rows and not self.results.hasFocus():
            self.results.setFocus()
            self.results.select(1)
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_root()

    def _field(self, name: str) -> QLineEdit:
        field = QLineEdit(placeholderText=name)
        field.setAccessibleName(name)
        field.textChanged.connect(lambda: self._typing.start())
        field.returnPressed.connect(self.search)
        return field

    def _toggle(self, icon: str, name: str) -> IconButton:
        button = IconButton(icon, name, self.search)
        button.setCheckable(True)
        return button

    def _follow_root(self) -> None:
        if self.isVisible() and self._place != (self._window.host, self._window.root):
            self.search()

    def _take_hits(self) -> None:
        count = len(self._arrived)  # the worker may be adding to it
        if count:
            self.results.add(self._arrived[:count])
            del self._arrived[:count]
            self._say(f"Searching… {self._tally()}")

    def _tally(self) -> str:
        files = len(self.results.files)
        lines = sum(map(len, self.results.files.values()))
        return f"{wording.count(lines, 'line')} in {wording.count(files, 'file')}"

    def _done(self, complete: bool) -> None:
        self._take_hits()
        self._end()
        if not complete:
            self._say(
                f"Showing the first {self._tally()}. Narrow the search to see the rest.", "warning"
            )
        elif self.results.files:
            self._say(self._tally())
        else:
            self._say("Nothing found. Ignored and binary files are not searched.")

    def _failed(self, error: Exception) -> None:
        self._take_hits()
        self._end()
        self._say(describe(error), "error")

    def _stop(self) -> None:
        self._take_hits()
        self._end()
        self._say(f"Cancelled after {self._tally()}")

    def _end(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
        self._batches.stop()
        self.stop.hide()

    def _say(self, text: str, tone: Tone = "muted") -> None:
        self.status.setText(shown(text))
        restyle(self.status, tone=tone)

    def _open(self, hit: Hit, preview: bool) -> None:
        host, root = self._place
        path = host.paths.join(root, *hit.path.split("/"))
        self._workbench.open_path(
            path, hit.line, hit.column, host=host, transient=preview, focus=not preview
        )


def _collect(host: Host, root: str, query: SearchQuery, into: list[Hit], cancel: Cancel) -> bool:
    """Whether it found all that there is."""
    from terax_qt.services.search.content import search_content

    room = MAX_HITS
    with closing(search_content(host, root, query, cancel)) as batches:
        for batch in batches:
            into += batch[:room]
            room -= len(batch)
            if room < 0:
                return False
    return True
