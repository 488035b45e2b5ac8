"""One change to several files. Undoing or redoing it in any of them does the same in the rest."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import shiboken6
from PySide6.QtCore import QObject, Qt

from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.wording import count
from terax_qt.features.editor.buffers import Buffers
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.hosts.base import Host
from terax_qt.services.diff.merge import Overlap, merge
from terax_qt.services.files import TextFile, read_text, save_text
from terax_qt.services.files.edits import edits_between
from terax_qt.services.files.encodings import encode
from terax_qt.ui.workbench import Workbench

KEPT = 5  # the latest edits that stay linked


class Versions(NamedTuple):
    """A file's text before and after an edit."""

    old: str
    new: str


def review_edits(
    buffers: Buffers, host: Host, texts: Mapping[str, tuple[str, str]], news: str
) -> None:
    """Show the changes in a review, and apply what the user accepts as one step."""
    from terax_qt.agent.approval import ProposedChange, Review
    from terax_qt.ui.diff.review import ReviewPane

    def apply(review: Review) -> None:
        if chosen := {path: Versions(texts[path][0], new) for path, new in review.texts.items()}:
            LinkedEdit(buffers, host, chosen).apply(f"{news} in {count(len(chosen), 'file')}")

    changes = [ProposedChange(path, old, new) for path, (old, new) in texts.items()]
    buffers.workbench.window.add_pane(ReviewPane(buffers.workbench, host, changes, apply))


def undo_last(workbench: Workbench) -> None:
    if not (edits := [each for each in workbench.findChildren(LinkedEdit) if each.is_applied]):
        raise TeraxError("There is no change across files to undo")
    edits[-1].undo()


class LinkedEdit(QObject):
    """Applies an edit to several buffers, with one undo for all."""

    def __init__(self, buffers: Buffers, host: Host, texts: Mapping[str, Versions]) -> None:
        workbench = buffers.workbench
        for earlier in workbench.findChildren(LinkedEdit)[::-1][KEPT - 1 :]:
            earlier.deleteLater()
        super().__init__(workbench)
        self._workbench, self._host = workbench, host
        self._open_files = partial(buffers.editable, host)
        self.is_applied = False
        self._texts = dict(texts)  # turned round each time that it is undone or redone
        self._saved: set[str] = set()  # the open files that it has written
        self._followed: set[OpenFile] = set()

    def undo(self) -> None:
        if self.is_applied:
            self.apply(f"Undid the change in {count(len(self._texts), 'file')}")

    def apply(self, news: str, done_in: str = "") -> None:
        """Change every file, or none. `done_in` is one that already has its new text."""
        shown = {path: it for path, it in self._open_files().items() if path in self._texts}
        texts = {path: it.buffer.document.text() for path, it in shown.items()}

        def prepare(_: object) -> dict[str, tuple[TextFile, str]]:
            files = {
                path: TextFile(texts[path]) if path in texts else read_text(self._host, path)
                for path in self._texts
            }
            return {path: (file, self._changed(path, file)) for path, file in files.items()}

        def commit(changes: dict[str, tuple[TextFile, str]]) -> None:
            now = {path: it.views and it.buffer.document.text() for path, it in shown.items()}
            if now != texts:
                self._workbench.report(TeraxError("A file changed meanwhile. Try again"))
                return
            for path, file in shown.items():
                self._edit(path, file, changes.pop(path)[1], path == done_in)
            self._texts = {path: Versions(new, old) for path, (old, new) in self._texts.items()}
            self.is_applied = not self.is_applied
            work = partial(_write, self._host, changes)
            self._workbench.tasks.run(
                lambda _: work(), lambda _: self._tell(news), lane=self, must_finish=True
            )

        self._workbench.tasks.run(prepare, commit, owner=self, lane=self)

    def _tell(self, news: str) -> None:
        undo = "Undo", lambda: self.undo() if shiboken6.isValid(self) else None
        self._workbench.toast(news, "success", undo if self.is_applied else None)
        self._workbench.requests.files_edited.emit()

    def _changed(self, path: str, file: TextFile) -> str:
        """It raises now for a file that could not be saved, before any has changed."""
        if file.lossy:
            raise TeraxError(f"Nothing was changed: {path} is not valid {file.encoding.label}")
        try:
            merged = merge(*(version.encode() for version in (*self._texts[path], file.text)))
        except Overlap:
            raise TeraxError(
                f"No other file was changed: {path} was edited in the same lines"
            ) from None
        encode(text := (merged or b"").decode(), file.encoding)
        return text

    def _edit(self, path: str, file: OpenFile, text: str, is_done: bool) -> None:
        buffer = file.buffer
        # Other files change on disk, so one with no edits of the user's own goes with them.
        is_clean = path in self._saved if is_done else not buffer.modified
        buffer.document.replace_all(edits_between(buffer.document.text(), text))
        self._saved.discard(path)
        if is_clean and len(self._texts) > 1:
            self._saved.add(path)
            file.saver.save()
        if file not in self._followed:
            self._followed.add(file)
            buffer.document.undone.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    def _follow(self) -> None:
        for path, file in self._open_files().items():
            versions, document = self._texts.get(path), file.buffer.document
            if versions and document is self.sender() and document.text() == versions.new:
                self.apply(f"Changed {count(len(self._texts), 'file')} together", path)
                return


def _write(host: Host, changes: Mapping[str, tuple[TextFile, str]]) -> None:
    problems = []
    for path, (old, text) in changes.items():
        try:
            save_text(host, path, text, old)
        except (TeraxError, OSError) as error:
            problems.append(describe(error))
    if problems:
        raise TeraxError(f"These files were not changed. {'. '.join(problems)}")
