"""Keeps a copy of a buffer on this machine for as long as it is unsaved."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from terax_qt.core.errors import describe
from terax_qt.features.editor.buffer import Buffer
from terax_qt.services.files.backups import Header

DELAY_MS = 300
DELAY_MS_PER_MEGABYTE = 100  # each backup is the whole text


class Backup(QObject):
    """Writes a buffer's recovery copy after edits."""

    def __init__(self, buffer: Buffer) -> None:
        super().__init__(buffer)
        self._buffer, self._backups = buffer, buffer.backups
        self._name, self._lane = buffer.name, buffer.backup_lane
        self._written: tuple[Header, int] | None = None
        self._complained = False
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self.write)
        buffer.document.edited.connect(self._soon)
        buffer.changed.connect(self._soon)
        buffer.moved.connect(self._move)

    def write(self) -> None:
        buffer = self._buffer
        if not buffer.modified:
            self.remove()
            return
        header = Header(1, buffer.host.name, buffer.name, *buffer.encoding, buffer.version.digest)
        if self._written != (state := (header, buffer.document.revision)):
            self._written = state
            self._run(partial(self._backups.write, header, buffer.document.data()))

    def remove(self) -> None:
        if self._written or self._buffer.recovered:
            self._written = None
            self._run(partial(self._backups.remove, self._buffer.host.name, self._name))

    def close(self, discard: bool) -> None:
        self._buffer.changed.disconnect(self._soon)
        self._due.stop()
        if discard:
            self.remove()
        else:
            self.write()

    def _move(self) -> None:
        self.remove()
        self._name, self._lane = self._buffer.name, self._buffer.backup_lane
        self.write()

    def _soon(self) -> None:
        buffer = self._buffer
        if not buffer.modified or (buffer.recovered and not self._written):
            self.write()
        elif not self._due.isActive():
            self._due.start(DELAY_MS + DELAY_MS_PER_MEGABYTE * (buffer.document.length() >> 20))

    def _run(self, work: Callable[[], None]) -> None:
        self._buffer.services.tasks.run(
            lambda _: work(), on_error=self._failed, lane=self._lane, must_finish=True
        )

    def _failed(self, error: Exception) -> None:
        if self._written:
            self._written = (self._written[0], -1)  # so that it is tried again
        if not self._complained:
            self._complained = True
            text = f"Unsaved changes to {self._buffer.title} would not survive a crash."
            self._buffer.services.toast(f"{text} {describe(error)}", "error")
