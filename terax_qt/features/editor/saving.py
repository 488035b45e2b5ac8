"""Writes a buffer, one save at a time. After a failure the buffer is still unsaved."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer

from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import editor as editor_settings
from terax_qt.hosts.base import FileChanged
from terax_qt.services.files.languages import language_for, plain_text
from terax_qt.services.files.open_file import Version, save_over

if TYPE_CHECKING:
    from terax_qt.features.editor.buffer import Buffer

AUTOSAVE_DELAY_MS = 1000


class _Request(NamedTuple):
    then: Callable[[], object] | None
    overwrite: bool
    new_path: str | None


class Saver(QObject):
    def __init__(self, buffer: Buffer) -> None:
        super().__init__(buffer)
        self.problem: Exception | None = None
        self._buffer, self._workbench = buffer, buffer.workbench
        self._requests: deque[_Request] = deque()  # the first is being written
        self._closed = False
        self._interrupted_at: int | None = None  # the revision that a lost link left unsaved
        self._pause = QTimer(self, singleShot=True, interval=AUTOSAVE_DELAY_MS)
        self._pause.timeout.connect(partial(self.autosave, "delay"))
        buffer.document.edited.connect(self._on_edit)

    @property
    def busy(self) -> bool:
        return bool(self._requests)

    def require_savable(self) -> None:
        buffer = self._buffer
        if not buffer.ready:
            raise TeraxError(f"{buffer.title} is not open, so there is nothing to save")
        if buffer.version.lossy:
            raise TeraxError(
                f"{buffer.title} is not valid {buffer.version.encoding.label}, so saving would "
                "destroy the bytes that could not be read. Reopen it in another encoding"
            )

    def save(
        self,
        then: Callable[[], object] | None = None,
        *,
        overwrite: bool = False,
        new_path: str | None = None,
    ) -> None:
        self.require_savable()
        self._requests.append(_Request(then, overwrite, new_path))
        if len(self._requests) == 1:
            self._write()

    def autosave(self, mode: str) -> None:
        buffer = self._buffer
        wanted = self._workbench.settings[editor_settings.AUTOSAVE] == mode and not self._closed
        # Recovered text may be days old, so the user looks at it before it is written.
        if wanted and buffer.path and buffer.modified and not (buffer.conflict or buffer.recovered):
            self.save()

    def resume(self) -> None:
        """The host is back. Text that was typed after the save is not saved unasked."""
        revision, self._interrupted_at = self._interrupted_at, None
        if self.problem and revision == self._buffer.document.revision:
            self.save()

    def close(self) -> None:
        self._closed = True

    def _on_edit(self) -> None:
        if self._workbench.settings[editor_settings.AUTOSAVE] == "delay":
            self._pause.start()

    def _write(self) -> None:
        self._workbench.note_user_action()
        buffer, request = self._buffer, self._requests[0]
        host, path = buffer.host, request.new_path or buffer.path
        assert path
        data, encoding = buffer.document.data(), buffer.encoding
        known = None if request.overwrite else Version() if request.new_path else buffer.version
        was_modified = buffer.modified

        def write(_: Cancel) -> tuple[Version, str]:
            return save_over(host, path, data, encoding, known), host.resolve(path)

        buffer.follower.interrupt()
        buffer.mark(differs=was_modified)
        self._workbench.tasks.run(
            write, partial(self._written, path), self._failed, owner=self, must_finish=True
        )

    def _written(self, path: str, result: tuple[Version, str]) -> None:
        if self._closed:
            return
        buffer, (version, real_path) = self._buffer, result
        self.problem = None
        buffer.mark_written(version)
        if (path, real_path) != (buffer.path, buffer.real_path):
            buffer.move_to(path, real_path)
            language = language_for(path, buffer.document.slice(0, 200).partition("\n")[0])
            if language != plain_text():
                buffer.set_language(language)
        self._workbench.requests.file_saved.emit(buffer.host, path)
        request = self._requests.popleft()
        if self._requests:
            self._write()
        buffer.follower.check()
        if request.then:
            request.then()

    def _failed(self, error: Exception) -> None:
        if self._closed:
            self._workbench.report(error)
            return
        buffer = self._buffer
        elsewhere = self._requests[0].new_path
        as_marked = not buffer.document.modify()
        self._requests.clear()
        if isinstance(error, FileChanged) and not elsewhere:
            buffer.conflict = "changed"
        else:
            self.problem = error
            if isinstance(error, ConnectionError) and not elsewhere and as_marked:
                self._interrupted_at = buffer.document.revision
        buffer.changed.emit()
        buffer.backup.write()
        buffer.follower.check()
        self._workbench.tasks.fail(error, shown=any(pane.isVisible() for pane in buffer.panes))
