"""A buffer together with what keeps it in step with the disk and the language servers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from terax_qt.features.editor.backup import Backup
from terax_qt.features.editor.buffer import Buffer
from terax_qt.features.editor.following import Follower
from terax_qt.features.editor.saving import Saver
from terax_qt.ui.editors import TextPane
from terax_qt.ui.workbench import Workbench

if TYPE_CHECKING:
    from terax_qt.features.editor.language.link import ServerLink


class OpenFile:
    """Saves, backs up and reloads one buffer, for as long as any pane shows it."""

    def __init__(self, buffer: Buffer, workbench: Workbench) -> None:
        self.buffer, self.workbench = buffer, workbench
        self.backup = Backup(buffer)
        self.follower = Follower(buffer)
        self.saver = Saver(buffer, self.follower)
        self.servers: ServerLink | None = None
        self.views = 0
        self._given_up_at = -1  # the revision that the user chose not to save
        self.saver.failed.connect(self._save_failed)

    def panes(self) -> list[TextPane]:
        editors = self.workbench.editors.panes()
        return [pane for pane in editors if pane.view.document is self.buffer.document]

    def give_up_changes(self) -> None:
        """Let closing keep no backup of the text as it is now."""
        self._given_up_at = self.buffer.document.revision

    def close(self) -> None:
        self.backup.close(discard=self._given_up_at == self.buffer.document.revision)
        self.follower.close()
        self.saver.close()
        if self.servers:
            self.servers.close()
        self.buffer.document.deleteLater()
        self.buffer.deleteLater()

    def _save_failed(self, error: Exception) -> None:
        self.backup.write()
        self.workbench.tasks.fail(error, shown=any(pane.isVisible() for pane in self.panes()))


class FilePane(TextPane):
    """An editor pane as its vim keys need it: a view of an `OpenFile`."""

    file: OpenFile
