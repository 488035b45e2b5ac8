"""Writes a buffer, one save at a time. After a failure the buffer is still unsaved."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import editor as editor_settings
from terax_qt.features.editor.buffer import Buffer
from terax_qt.features.editor.following import Follower
from terax_qt.hosts.base import FileChanged
from terax_qt.services.files.languages import language_for, plain_text
from terax_qt.services.files.open_file import Version, save_over

AUTOSAVE_DELAY_MS = 1000


class _Request(NamedTuple):
    then: Callable[[], object] | None
    overwrite: bool
    new_path: str | None


class Saver(QObject):
    """Saves a buffer, on request or after a pause."""

    failed = Signal(object)

    def __init__(self, buffer: Buffer, follower: Follower) -> None:
        super().__init__(buffer)
        self._follower = follower
        self._buffer, self._services = buffer, buffer.services
        self._requests: deque[_Request] = deque()  # the first is being written
        self._closed = False
        self._interrupted_at: int | None = None  # the revision that a lost link left unsaved
        self._pause = QTimer(self, singleShot=True, interval=AUTOSAVE_DELAY_MS)
        self._pause.timeout.connect(partial(self.autosave, "delay"))
        buffer.document.edited.connect(self._on_edit)

    def save(
        self,
        then: Callable[[], object] | None = None,
        *,
        overwrite: bool = False,
        new_path: str | None = None,
    ) -> None:
        self._buffer.require_savable()
        self._requests.append(_Request(then, overwrite, new_path))
        if len(self._requests) == 1:
            self._write()

    def autosave(self, mode: str) -> None:
        buffer = self._buffer
        wanted = self._services.settings[editor_settings.AUTOSAVE] == mode and not self._closed
        # Recovered text may be days old, so the user looks at it before it is written.
        if wanted and buffer.path and buffer.modified and not (buffer.conflict or buffer.recovered):
            self.save()

    def resume(self) -> None:
        """Retry a save now that the host is back, unless more text has been typed since."""
        revision, self._interrupted_at = self._interrupted_at, None
        if self._buffer.save_error and revision == self._buffer.document.revision:
            self.save()

    def close(self) -> None:
        self._closed = True

    def _on_edit(self) -> None:
        if self._services.settings[editor_settings.AUTOSAVE] == "delay":
            self._pause.start()

    def _write(self) -> None:
        self._services.note_user_action()
        buffer, request = self._buffer, self._requests[0]
        host, path = buffer.host, request.new_path or buffer.path
        assert path
        data, encoding = buffer.document.data(), buffer.encoding
        known = None if request.overwrite else Version() if request.new_path else buffer.version
        was_modified = buffer.modified

        def write(_: Cancel) -> tuple[Version, str]:
            return save_over(host, path, data, encoding, known), host.resolve(path)

        buffer.saving = True
        self._follower.interrupt()
        buffer.mark(differs=was_modified)
        self._services.tasks.run(
            write, partial(self._written, path), self._failed, owner=self, must_finish=True
        )

    def _written(self, path: str, result: tuple[Version, str]) -> None:
        if self._closed:
            return
        buffer, (version, real_path) = self._buffer, result
        self._buffer.save_error = None
        buffer.mark_written(version)
        if (path, real_path) != (buffer.path, buffer.real_path):
            buffer.move_to(path, real_path)
            language = language_for(path, buffer.document.slice(0, 200).partition("\n")[0])
            if language != plain_text():
                buffer.set_language(language)
        self._services.requests.file_saved.emit(buffer.host, path)
        request, buffer.saving = self._requests.popleft(), False
        if self._requests:
            self._write()
        self._follower.check()
        if request.then:
            request.then()

    def _failed(self, error: Exception) -> None:
        if self._closed:
            self._services.report(error)
            return
        buffer = self._buffer
        elsewhere = self._requests[0].new_path
        as_marked = not buffer.document.modify()
        self._requests.clear()
        buffer.saving = False
        if isinstance(error, FileChanged) and not elsewhere:
            buffer.conflict = "changed"
        else:
            self._buffer.save_error = error
            if isinstance(error, ConnectionError) and not elsewhere and as_marked:
                self._interrupted_at = buffer.document.revision
        buffer.changed.emit()
        self._follower.check()
        self.failed.emit(error)
