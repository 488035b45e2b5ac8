"""One change to several files. Undoing or redoing it in any of them does the same in the rest."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt

from terax_qt.core.errors import TeraxError, describe
from terax_qt.features.editor.open_file import OpenFile
from terax_qt.hosts.base import Host
from terax_qt.services.diff.merge import Overlap, merge
from terax_qt.services.files import TextFile, read_text, save_text
from terax_qt.services.files.edits import edits_between
from terax_qt.ui.workbench import Workbench

KEPT = 5  # the latest edits that stay linked


class Versions(NamedTuple):
    """A file's text before and after an edit."""

    old: str
    new: str


class LinkedEdit(QObject):
    """Applies an edit to several buffers, with one undo for all."""

    def __init__(
        self,
        workbench: Workbench,
        host: Host,
        texts: Mapping[str, Versions],
        open_files: Callable[[], dict[str, OpenFile]],
    ) -> None:
        """`open_files` gives the host's buffers by path, whenever it is called."""
        for earlier in workbench.findChildren(LinkedEdit)[::-1][KEPT - 1 :]:
            earlier.deleteLater()
        super().__init__(workbench)
        self._workbench, self._host, self._open_files = workbench, host, open_files
        self._texts = dict(texts)  # turned round each time that it is undone or redone
        self._saved: set[str] = set()  # the open files that it has written
        self._followed: set[OpenFile] = set()

    def apply(self, news: str, done_in: str = "") -> None:
        """Change every file, or none. `done_in` is one that already has its new text."""
        shown = {path: it for path, it in self._open_files().items() if path in self._texts}
        texts = {path: it.buffer.document.text() for path, it in shown.items()}

        def prepare(_: object) -> dict[str, tuple[TextFile, str]]:
            files = {
                path: TextFile(texts[path]) if path in texts else read_text(self._host, path)
                for path in self._texts
            }
            return {path: (file, self._changed(path, file.text)) for path, file in files.items()}

        def commit(changes: dict[str, tuple[TextFile, str]]) -> None:
            now = {path: it.views and it.buffer.document.text() for path, it in shown.items()}
            if now != texts:
                self._workbench.report(TeraxError("A file changed meanwhile. Try again"))
                return
            for path, file in shown.items():
                self._edit(path, file, changes.pop(path)[1], path == done_in)
            self._texts = {path: Versions(new, old) for path, (old, new) in self._texts.items()}
            tell = partial(self._workbench.toast, news, "success")
            work = partial(_write, self._host, changes)
            self._workbench.tasks.run(
                lambda _: work(), lambda _: tell(), lane=self, must_finish=True
            )

        self._workbench.tasks.run(prepare, commit, owner=self, lane=self)

    def _changed(self, path: str, text: str) -> str:
        try:
            merged = merge(*(version.encode() for version in (*self._texts[path], text)))
        except Overlap:
            raise TeraxError(
                f"No other file was changed: {path} was edited in the same lines"
            ) from None
        return (merged or b"").decode()

    def _edit(self, path: str, file: OpenFile, text: str, is_done: bool) -> None:
        buffer = file.buffer
        # Other files change on disk, so one with no edits of the user's own goes with them.
        is_clean = path in self._saved if is_done else not buffer.modified
        buffer.document.replace_all(edits_between(buffer.document.text(), text))
        self._saved.discard(path)
        if is_clean and len(self._texts) > 1:
            self._saved.add(path)
            file.saver.save()
        if file not in self._followed and len(self._texts) > 1:
            self._followed.add(file)
            buffer.document.undone.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    def _follow(self) -> None:
        for path, file in self._open_files().items():
            versions, document = self._texts.get(path), file.buffer.document
            if versions and document is self.sender() and document.text() == versions.new:
                self.apply(f"Changed {len(self._texts)} files together", path)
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
