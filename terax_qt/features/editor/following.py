"""A clean buffer follows its file; a dirty one is marked as in conflict and left as it is."""

from functools import partial

import shiboken6
from PySide6.QtCore import QObject, QTimer

from terax_qt.core.cancel import Cancel
from terax_qt.features.editor.buffer import Buffer, Conflict
from terax_qt.hosts.base import Watch
from terax_qt.services.files import BinaryFile, TooLarge
from terax_qt.services.files.edits import Edit, edits_between
from terax_qt.services.files.open_file import Content, look_again, read_content

MAX_HISTORY_BYTES = 16 << 20  # past this, a reload starts the undo history afresh
POLL_MS = 2000  # while the file or its host is away, and nothing would announce its return


class Follower(QObject):
    """Watches a buffer's file for changes on disk."""

    def __init__(self, buffer: Buffer) -> None:
        super().__init__(buffer)
        self._buffer, self._tasks = buffer, buffer.services.tasks
        self._watches: list[Watch] = []  # touched only in this object's lane
        self._watching = False
        self._task: Cancel | None = None
        self._again = False
        self._closed = False
        self._history_bytes = 0  # that reloads have added to the undo history
        self._poll = QTimer(self, singleShot=True, interval=POLL_MS)
        self._poll.timeout.connect(self.check)
        buffer.loaded.connect(self.restart)
        buffer.moved.connect(self.restart)

    def restart(self) -> None:
        self._watching = False
        self.interrupt()
        self.check()

    def interrupt(self) -> None:
        """Cancel a read in progress, whose result would be out of date."""
        if self._task:
            self._task.cancel()
            self._task = None

    def check(self) -> None:
        buffer = self._buffer
        if self._closed or not (buffer.ready and buffer.path) or buffer.saving:
            return
        self._again = self._task is not None
        if self._again:
            return
        if not self._watching:
            self._watching = True
            paths = {buffer.path, buffer.real_path or buffer.path}
            self._tasks.run(partial(self._watch, paths), None, self._retry, owner=self, lane=self)
        look = partial(look_again, buffer.host, buffer.path, buffer.version, buffer.chosen_encoding)
        self._task = self._tasks.run(
            lambda _: look(), self._found, self._failed, owner=self, lane=self
        )

    def revert(self, encoding: str | None = None) -> None:
        buffer = self._buffer
        if not buffer.path:
            return
        self.interrupt()
        read = partial(read_content, buffer.host, buffer.path, encoding or buffer.chosen_encoding)

        def take(content: Content) -> None:
            self._task = None
            if content.version.digest:
                buffer.chosen_encoding = encoding or buffer.chosen_encoding
                self._compare(content, force=True)
            else:
                self._set_conflict("deleted")

        def failed(error: Exception) -> None:
            self._task = None
            buffer.services.report(error)

        self._task = self._tasks.run(lambda _: read(), take, failed, owner=self, lane=self)

    def close(self) -> None:
        self._closed = True
        self.interrupt()
        self._tasks.run(partial(self._watch, set()), lane=self, must_finish=True)

    def _watch(self, paths: set[str], _: Cancel) -> None:
        host = self._buffer.host
        while self._watches:
            self._watches.pop().close()
        folders = set(map(host.paths.dirname, paths))

        def noticed(changed: set[str]) -> None:
            if changed & (paths | folders):
                self._tasks.post(self.check, self)

        for folder in folders:
            self._watches.append(host.watch(folder, noticed))

    def _retry(self, _: object = None) -> None:
        self._watching = False
        self._poll.start()

    def _failed(self, error: Exception) -> None:
        if isinstance(error, BinaryFile | TooLarge):
            self._set_conflict("changed")
        else:
            self._retry()
        self._done()

    def _found(self, content: Content | None) -> None:
        buffer = self._buffer
        if content and not content.version.digest:
            self._set_conflict("deleted" if buffer.version.digest else "")
            self._retry()
        elif content and content.version.digest != buffer.version.digest:
            self._compare(content)
            return
        else:
            if content:
                buffer.version = buffer.version._replace(info=content.version.info)
            self._set_conflict("")
        self._done()

    def _compare(self, content: Content, force: bool = False) -> None:
        buffer, document = self._buffer, self._buffer.document
        broken = content.broken if buffer.breaks_long_lines else None
        if document.broken or (broken and (force or not buffer.modified)):
            buffer.version, buffer.encoding = content.version, content.version.encoding
            buffer.conflict, buffer.recovered = "", False
            buffer.note_endings(content.endings)
            buffer.show_whole(content.data, broken)
            self._done()
            return
        data, revision = document.data(), document.revision

        def compared(edits: list[Edit]) -> None:
            if document.revision != revision:
                self._compare(content, force)
                return
            if edits and self._buffer.modified and not force:
                self._set_conflict("changed")
            else:
                self._take(content, edits)
            self._done()

        self._task = self._tasks.run(
            lambda _: edits_between(data.decode(errors="replace"), content.data.decode()),
            compared,
            self._failed,
            owner=self,
        )

    def _take(self, content: Content, edits: list[Edit]) -> None:
        buffer = self._buffer
        buffer.document.setReadOnly(False)
        size = sum(end - start + len(text) for start, end, text in edits)
        if (
            self._history_bytes
            and self._history_bytes + size > MAX_HISTORY_BYTES
            and not buffer.modified
        ):
            buffer.document.emptyUndoBuffer()
            self._history_bytes = 0
        self._history_bytes += size
        buffer.document.replace_all(edits)
        if buffer.version.lossy:
            buffer.document.emptyUndoBuffer()  # undo must not bring back the unreadable text
        buffer.document.setReadOnly(content.version.lossy)
        buffer.encoding, buffer.save_error = content.version.encoding, None
        buffer.note_endings(content.endings)
        buffer.mark(differs=False)
        buffer.mark_written(content.version)

    def _set_conflict(self, conflict: Conflict) -> None:
        if conflict != self._buffer.conflict:
            self._buffer.conflict = conflict
            self._buffer.changed.emit()

    def _done(self) -> None:
        self._task = None
        if self._again and shiboken6.isValid(self):
            self.check()
